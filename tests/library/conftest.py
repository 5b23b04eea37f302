import pytest

from pim.library.importing import import_items


@pytest.fixture
def add(library):
    """Put items into the library, and return their ids in order."""

    def add(*items):
        before = library.catalog().everything().nonzero()[0].max(initial=0)
        import_items(library, items)
        return [id for id in library.catalog().everything().nonzero()[0].tolist() if id > before]

    return add
