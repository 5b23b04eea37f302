"""A module a file format. Readers give items and named failures, and know nothing of the store."""
