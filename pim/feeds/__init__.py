"""Feeds without the store: fetch, discover, parse, identity, clean and schedule."""
