import pytest

from pim.library import sample


@pytest.fixture
def demo(library, open_window):
    """The window on the sample library, with the tagger trained."""
    sample.fill(library)
    driver = open_window()
    driver.settle()
    return driver
