class InputError(ValueError):
    """The user's input cannot be used. The message is one line that names the cause and the fix."""
