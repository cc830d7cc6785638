"""Objectives, their optima and the readers of instance files."""
