"""Full-text search on Whoosh: analysis, queries and the term matrix."""
