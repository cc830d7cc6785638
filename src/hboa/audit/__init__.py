"""Checking, comparing, tracing and publishing results. Only a replay runs code that a folder names."""
