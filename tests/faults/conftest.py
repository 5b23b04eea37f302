import signal
import sys

import pytest

from pim.library.importing import import_items
from tests.faults.processes import Process, Remote
from tests.stories import stories

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture
def folder(session):
    """A closed library with enough to learn from."""
    import_items(session.library, stories(tagged=8, untagged=12))
    session.close()
    return session.folder


@pytest.fixture
def started(request):
    def started(process):
        request.addfinalizer(process.close)
        return process

    return started


@pytest.fixture
def command(started, session):
    """Start `pim` on the test's library, as a process."""
    return lambda *arguments, library=session.folder, **options: started(
        Process("-m", "pim", "--library", library, *arguments, **options)
    )


@pytest.fixture
def window(started, session, tmp_path_factory):
    """Start the window on the test's library, as a process."""
    temporary = str(tmp_path_factory.mktemp("t"))
    return lambda library=session.folder, **options: started(
        Remote("--library", library, TMPDIR=temporary, **options)
    )


@pytest.fixture(autouse=True)
def _signals_reach_children():
    """A background job or nohup ignores these, and the processes that a test starts would inherit that."""
    ignored = [each for each in (signal.SIGINT, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_IGN]
    for each in ignored:
        signal.signal(each, lambda *_: None)
    yield
    for each in ignored:
        signal.signal(each, signal.SIG_IGN)
