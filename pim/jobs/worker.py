"""The worker's side: run requests in their lanes until the window goes away."""

import inspect
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from types import FrameType
from typing import Protocol

from pim.errors import CancelledError, PimError, PluginError
from pim.jobs.messages import Advance, Cancel, Done, Failed, Lane, Reply, Request
from pim.library.library import Library

REPORT_SECONDS = 0.1


class Application(Protocol):
    @property
    def library(self) -> Library: ...

    def culprit(self, frames: Iterable[FrameType]) -> str | None:
        """The plugin whose code these frames run, if any."""

    def explained(self, error: Exception) -> PimError: ...


def serve(connection: Connection, start: Callable[[], Application], patience: float) -> None:
    """The process's whole life. A plugin that is silent for `patience` seconds has hung."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    worker = _Worker(connection, start(), patience)
    with suppress(EOFError, OSError):
        worker.listen()
    # Every write is a transaction, so there is nothing to finish, and a hung thread must not keep us.
    os._exit(0)


class _Worker:
    def __init__(self, connection: Connection, application: Application, patience: float) -> None:
        self._connection = connection
        self._application = application
        self._patience = patience
        self._lanes = {lane: ThreadPoolExecutor(lane.value[1], lane.value[0]) for lane in Lane}
        self._sending = threading.Lock()
        self._wanted: set[int] = set()
        self._running: dict[int, tuple[int, float]] = {}
        """Each job's thread, and when it last gave a sign of life."""

    def listen(self) -> None:
        while not self._has_hung():
            if self._connection.poll(self._patience / 4 if self._wanted or self._running else None):
                message = self._connection.recv()
                if isinstance(message, Cancel):
                    self._wanted.discard(message.job)
                else:
                    self._wanted.add(message.job)
                    self._lanes[message.lane].submit(self._run, message)

    def _has_hung(self) -> bool:
        for job, (thread, alive) in self._running.copy().items():
            frame = sys._current_frames().get(thread) if time.monotonic() - alive > self._patience else None
            if frame and (plugin := self._application.culprit(f for f, _ in traceback.walk_stack(frame))):
                self._send(Failed(job, PluginError(plugin, f"it hung for {self._patience:.0f} seconds.")))
                return True
        return False

    def _run(self, request: Request) -> None:
        job, reported = request.job, 0.0

        def progress(step: str, done: int = 0, total: int = 0) -> None:
            nonlocal reported
            if job not in self._wanted:
                raise CancelledError
            now = time.monotonic()
            self._running[job] = (thread, now)
            if step and now - reported > REPORT_SECONDS:
                reported = now
                self._send(Advance(job, step, done, total))

        thread = threading.get_ident()
        try:
            progress("")
            library = self._application.library
            library.reload_settings()
            watched = (
                {"progress": progress} if "progress" in inspect.signature(request.function).parameters else {}
            )
            self._send(Done(job, request.function(library, *request.arguments, **watched)))
        except Exception as error:
            explained = self._application.explained(error)
            # An error class with arguments of its own might not survive the pipe.
            plain = type(explained).__module__ == "pim.errors"
            self._send(Failed(job, explained if plain else PimError(str(explained))))
        finally:
            self._wanted.discard(job)
            self._running.pop(job, None)

    def _send(self, reply: Reply) -> None:
        with self._sending, suppress(OSError):
            self._connection.send(reply)
