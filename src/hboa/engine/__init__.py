"""The generation loop and its parts. BOA and hBOA are presets of it."""
