"""Report cards, and reviewing by tag."""
