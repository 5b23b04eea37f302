"""All that touches Whoosh: its query tree here, and its internals in the modules beside this one."""

import warnings

# Whoosh's source draws warnings when it is compiled, and it imports some of its modules late.
with warnings.catch_warnings():
    warnings.simplefilter("ignore", SyntaxWarning)
    warnings.simplefilter("ignore", DeprecationWarning)
    import whoosh.codec.base
    import whoosh.filedb.filestore
    import whoosh.filedb.filetables
    import whoosh.index
    import whoosh.reading  # noqa: F401
    from whoosh.query import And, AndMaybe, Not, Or, Prefix, Query, Sequence, Term, Variations
    from whoosh.support.levenshtein import damerau_levenshtein

__all__ = [
    "And",
    "AndMaybe",
    "Not",
    "Or",
    "Prefix",
    "Query",
    "Sequence",
    "Term",
    "Variations",
    "damerau_levenshtein",
]
