"""Figures draw finished tables, and fit nothing."""
