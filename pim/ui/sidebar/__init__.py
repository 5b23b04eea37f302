"""The first pane: views, searches, tags and feeds, with their counts."""
