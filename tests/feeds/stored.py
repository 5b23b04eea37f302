"""Looking at what a library holds."""

from pim.library import browse


def items(library):
    """Newest first."""
    return list(library.store.reader.load(browse.find(library, "")))


def titles(library):
    return sorted(item.title for item in items(library))


def titled(library, title):
    (found,) = [item for item in items(library) if item.title == title]
    return found
