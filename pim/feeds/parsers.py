"""Parsing on several cores, once there is enough to parse.

The helpers are plain child processes rather than a `multiprocessing` pool: they load nothing but the
parser, one that dies costs one feed, and each ends when its pipe closes, however the parent went.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from queue import LifoQueue, SimpleQueue
from typing import Any, Self

from pim.errors import CancelledError, FeedError
from pim.feeds.parsed import ParsedFeed

ALONE_BYTES = 1_000_000
"""Up to here, parsing takes less time than starting a helper."""
MOST_HELPERS = 4

Helper = subprocess.Popen[bytes]


class Parsers:
    """Threads may share it. When much is `expected`, the helpers start while the first requests are out."""

    def __init__(self, expected: bool = False) -> None:
        self._bytes = ALONE_BYTES if expected else 0
        self._lock = threading.Lock()
        self._closed = False
        self._started: list[Helper] = []
        self._idle: LifoQueue[Helper | None] = LifoQueue()
        for _ in range(min(os.cpu_count() or 1, MOST_HELPERS)):
            self._idle.put(self._start() if expected else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        for helper in self._started:
            helper.kill()
        for helper in self._started:
            with suppress(OSError), helper:
                pass

    def parse(self, data: bytes, url: str, content_type: str | None) -> ParsedFeed:
        self._bytes += len(data)
        answer = (_answer if self._bytes <= ALONE_BYTES else self._ask)(data, url, content_type)
        if isinstance(answer, str):
            raise FeedError(answer)
        return answer

    def _ask(self, *job: Any) -> ParsedFeed | str:
        helper = self._idle.get()
        try:
            helper = helper or self._start()
            assert helper.stdin
            assert helper.stdout
            pickle.dump(job, helper.stdin)
            helper.stdin.flush()
            answer: ParsedFeed | str = pickle.load(helper.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            helper, answer = None, "Reading the feed was broken off, perhaps for lack of memory."
        finally:
            self._idle.put(helper)
        return answer

    def _start(self) -> Helper:
        variables = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        with self._lock:
            if self._closed:
                raise CancelledError
            helper = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | variables,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._started.append(helper)
        return helper


def _answer(data: bytes, url: str, content_type: str | None) -> ParsedFeed | str:
    from pim.feeds.parse import parse_feed

    try:
        return parse_feed(data, url, content_type)
    except FeedError as error:
        return str(error)
    except Exception as error:  # A fault in a parser must cost no more than this feed.
        return f"The feed could not be read ({type(error).__name__})."


def _serve() -> None:
    gc.set_threshold(100_000)  # Looking for cycles among a feed's many small objects finds none.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    import_module("pim.feeds.parse")
    try:
        while True:
            pickle.dump(_answer(*jobs.get()), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
