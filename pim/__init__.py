"""Eigentag: a feed reader and notebook that learns your tags."""

__version__ = "0.1.0"
