"""Breaking off an outside plugin that hangs in the main thread, where no other thread can stop it."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from pim.api.plugins import Plugins
from pim.errors import PluginError


@contextmanager
def watchdog(plugins: Plugins, seconds: float) -> Iterator[Callable[[], None]]:
    """Yields a function that gives a sign of life. Only the main thread may enter.

    A `PluginError` is raised inside a plugin that two looks, `seconds` apart, find with no sign between.
    """
    suspect: str | None = None

    def alive() -> None:
        nonlocal suspect
        suspect = None

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal suspect
        if found := plugins.holding_up(frame):
            if found == suspect:
                raise PluginError(found, f"it hung for {seconds:.0f} seconds.")
            suspect = found

    if sys.platform == "win32" or not plugins.outside.keys() - plugins.off:
        yield alive
        return
    handler = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield alive
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
