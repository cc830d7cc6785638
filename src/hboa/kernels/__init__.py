"""Compiled loops over packed bits. They check nothing: their callers do."""
