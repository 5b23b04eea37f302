"""Who has a library open: every process shares a lock on its folder, and a restore needs it alone.

Windows has no such lock and needs none, since it refuses to move a file that is open.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pim.errors import LibraryError

WAIT_SECONDS = 3.0


@contextmanager
def claim(folder: Path, alone: bool = False) -> Iterator[None]:
    """A shared claim waits for a restore to end. The system drops a claim when its holder dies."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + WAIT_SECONDS
    try:
        with suppress(OSError):  # Some network file systems can't lock a folder.
            while True:
                with suppress(BlockingIOError):
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
                    break
                if time.monotonic() > deadline:
                    raise LibraryError("The library is in use. Close its window and let its commands end.")
                time.sleep(0.02)
        yield
    finally:
        os.close(handle)
