"""Fixtures for tests that fetch. A test module names this one in `pytest_plugins`."""

from dataclasses import replace

import pytest

from tests.feeds.network import Network
from tests.server import Server


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def other_site():
    with Server() as server:
        yield server


@pytest.fixture
def network(monkeypatch, library):
    """The stand-in network, with the library allowed to use it."""
    stand_in = Network(monkeypatch)
    library.settings = replace(library.settings, loopback_only=False)
    return stand_in
