"""The second and third panes: the item list and the item."""
