import pytest

from pim.library.importing import import_items
from pim.settings import Settings
from pim.space.keeper import SpaceKeeper
from pim.space.source import EncoderSource


@pytest.fixture(scope="session")
def encoder():
    """The default encoder's name, once it has been downloaded."""
    source = EncoderSource(Settings().encoder)
    if not source.fetch(lambda *_: None):
        pytest.skip(source.problem)
    return source.name


@pytest.fixture
def new_keeper(library):
    """Each keeper stands for a process of its own on the same library."""
    return lambda encoder="none": SpaceKeeper(
        library.cache / "space", library.index, library.store.reader, str(encoder)
    )


@pytest.fixture
def add(library):
    def add(items):
        import_items(library, items)
        library.index.sync()

    return add
