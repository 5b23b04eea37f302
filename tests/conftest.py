import json
import os

import pytest
from click.testing import CliRunner
from hypothesis import settings

from pim.__main__ import tune
from pim.api.session import Session
from pim.app import pim

os.environ["PIM_LOOPBACK_ONLY"] = "1"
os.environ["PIM_ENCODER"] = "none"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
tune()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def session(tmp_path):
    session = Session(tmp_path / "library")
    yield session
    session.close()


@pytest.fixture
def library(session):
    return session.library


@pytest.fixture
def run(session):
    """Run a command on the test's library: run("search", "x", input=..., status=0) -> click's Result."""

    def run(*arguments, input=None, status=0):
        result = CliRunner().invoke(pim, ["--library", str(session.folder), *map(str, arguments)], input)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def rows(run):
    """The objects that a command prints with --json."""
    return lambda *arguments, **options: [
        json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()
    ]


@pytest.fixture
def open_window(qapp, session):
    """Open the real window on the test's library. With background=False no worker starts unasked."""
    from tests.ui.driver import Driver

    opened = []

    def open_window(background=True):
        if opened:
            opened.pop().close()
        opened.append(Driver(session, background))
        return opened[-1]

    yield open_window
    for driver in opened:
        driver.close()
