"""SQLite: the schema, its migrations, queries and the change log. All SQL lives here."""
