"""Limits that the commands name, without loading the analysis."""

FEWEST_ITEMS = 20
MOST_TOPICS = 100
