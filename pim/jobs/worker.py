"""The worker's side: run requests in their lanes until the window goes away."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from types import FrameType
from typing import Protocol

from pim.errors import CancelledError, PimError, PluginError
from pim.jobs.messages import Advance, Cancel, Done, Failed, Lane, Reply, Request
from pim.library.library import Library

REPORT_SECONDS = 0.1
WATCH_SECONDS = 1.0


class Application(Protocol):
    @property
    def library(self) -> Library: ...

    def switch_off(self, plugins: Collection[str]) -> None: ...

    def holding_up(self, frame: FrameType | None) -> str | None:
        """The plugin in which a thread at this frame is stuck, if it is in any."""

    def explained(self, error: BaseException) -> PimError: ...


def serve(connection: Connection, start: Callable[[], Application]) -> None:
    """The process's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    _die_with_parent()
    try:
        _Worker(connection, start()).listen()
    finally:
        os._exit(0)  # A hung thread must not keep us.


def _die_with_parent() -> None:
    """The closing of its pipe ends the worker anyway, but not while native code holds the interpreter."""
    if sys.platform == "linux" and (parent := multiprocessing.parent_process()):
        import fcntl

        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)  # Its closing now sends the fatal SIGIO.
        if not parent.is_alive():
            os._exit(0)


class _Worker:
    def __init__(self, connection: Connection, application: Application) -> None:
        self._connection = connection
        self._application = application
        self._lanes = {lane: ThreadPoolExecutor(lane.value[1], lane.value[0]) for lane in Lane}
        self._sending = threading.Lock()
        self._wanted: set[int] = set()
        self._running: dict[int, tuple[int, float, float]] = {}
        """Each job's thread, when it last gave a sign of life, and how long it may go without."""

    def listen(self) -> None:
        while not self._has_hung():
            if self._connection.poll(WATCH_SECONDS if self._wanted or self._running else None):
                message = self._connection.recv()
                if isinstance(message, Cancel):
                    self._wanted.discard(message.job)
                else:
                    self._wanted.add(message.job)
                    self._lanes[message.lane].submit(self._run, message)

    def _has_hung(self) -> bool:
        for job, (thread, alive, patience) in self._running.copy().items():
            frame = sys._current_frames().get(thread) if time.monotonic() - alive > patience else None
            if frame and (plugin := self._application.holding_up(frame)):
                self._send(Failed(job, PluginError(plugin, f"it hung for {patience:.0f} seconds.")))
                return True
        return False

    def _run(self, request: Request) -> None:
        job, thread, reported = request.job, threading.get_ident(), 0.0

        def progress(step: str, done: int = 0, total: int = 0) -> None:
            nonlocal reported
            if job not in self._wanted:
                raise CancelledError
            now = time.monotonic()
            self._running[job] = (thread, now, request.patience)
            if step and now - reported > REPORT_SECONDS:
                reported = now
                self._send(Advance(job, step, done, total))

        try:
            progress("")
            library = self._application.library
            library.reload_settings()
            self._application.switch_off(request.plugins_off)
            function, arguments = pickle.loads(request.call)
            watched = {"progress": progress} if request.reports else {}
            self._send(Done(job, function(library, *arguments, **watched)))
        except BaseException as error:
            explained = self._application.explained(error)
            # An error class with arguments of its own might not survive the pipe.
            plain = type(explained).__module__ == "pim.errors"
            self._send(Failed(job, explained if plain else PimError(str(explained))))
        finally:
            self._wanted.discard(job)
            self._running.pop(job, None)

    def _send(self, reply: Reply) -> None:
        packed = pickle.dumps(reply)
        with self._sending, suppress(OSError):
            self._connection.send((reply.job, packed))
