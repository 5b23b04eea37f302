"""The window's side: start the worker, feed it requests, and start another if it dies."""

import inspect
import itertools
import multiprocessing
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from pim.errors import PimError, PluginError
from pim.jobs.messages import PATIENCE, Advance, Cancel, Failed, Lane, Reply, Request
from pim.jobs.worker import Application, serve

TRIES = 2
"""A job is run again after a worker's death, unless it has seen this many."""
QUICK_PATIENCE = 1 / 6
"""Of the usual, since the user is waiting for the quick lane."""

Outbox = SimpleQueue[Request | Cancel | None]


class Client:
    """A worker starts only for a job. `deliver` is called on a thread of the client's own."""

    def __init__(self, start: Callable[[], Application], deliver: Callable[[Reply], None]) -> None:
        self.process: BaseProcess | None = None
        self.patience = PATIENCE
        self.plugins_off: set[str] = set()
        self._start = start
        self._deliver = deliver
        self._numbers = itertools.count(1)
        self._lock = threading.RLock()
        self._open: dict[int, tuple[Request, int]] = {}
        """Each unanswered request, and how many deaths it has seen."""
        self._outbox: Outbox | None = None
        self._listener: threading.Thread | None = None
        self._closed = False

    def submit(self, lane: Lane, function: Callable[..., Any], *arguments: Any) -> int:
        """The job ends in one `Done` or `Failed`, unless the client is closed first."""
        reports = "progress" in inspect.signature(function).parameters
        patience = self.patience * (QUICK_PATIENCE if reports and lane is Lane.QUICK else 1)
        request = Request(next(self._numbers), lane, pickle.dumps((function, arguments)), reports, patience)
        self._post(request, 0)
        return request.job

    def cancel(self, job: int) -> None:
        with self._lock:
            if job in self._open and self._outbox is not None:
                self._open[job] = (self._open[job][0], TRIES)
                self._outbox.put(Cancel(job))

    def close(self) -> None:
        """Every write is a transaction, so the worker has nothing to finish."""
        with self._lock:
            self._closed = True
            if self.process is not None:
                self.process.kill()
        if self._listener is not None:
            self._listener.join()

    def _post(self, request: Request, deaths: int) -> None:
        with self._lock:
            if not self._closed:
                self._outbox = self._outbox or self._launch()
                self._open[request.job] = (request, deaths)
                self._outbox.put(replace(request, plugins_off=frozenset(self.plugins_off)))

    def _launch(self) -> Outbox:
        context, outbox = multiprocessing.get_context("spawn"), Outbox()
        ours, theirs = context.Pipe()
        process = context.Process(target=serve, args=(theirs, self._start), name="worker")
        with theirs, _interrupts_held():
            process.start()
        self.process = process
        self._listener = threading.Thread(target=self._attend, args=(process, ours, outbox), daemon=True)
        self._listener.start()
        return outbox

    def _attend(self, process: BaseProcess, connection: Connection, outbox: Outbox) -> None:
        """One worker, from its start until its jobs have been passed to the next."""
        # A full pipe blocks its writer, which must not be the window's thread.
        writer = threading.Thread(target=_write, args=(connection, outbox), daemon=True)
        writer.start()
        with suppress(EOFError, OSError):
            while True:
                self._pass_on(_unpacked(*connection.recv()))
        with self._lock:
            orphans, self._open, self._outbox, self.process = self._open, {}, None, None
        process.kill()
        outbox.put(None)
        writer.join()
        process.join()
        connection.close()
        for request, deaths in orphans.values():
            if deaths + 1 < TRIES:
                self._post(request, deaths + 1)
            else:
                self._pass_on(
                    Failed(request.job, PimError("The background worker stopped. Nothing was lost."))
                )

    def _pass_on(self, reply: Reply) -> None:
        with self._lock:
            if not isinstance(reply, Advance):
                self._open.pop(reply.job, None)
            if isinstance(reply, Failed) and isinstance(reply.error, PluginError):
                self.plugins_off.add(reply.error.args[0])
            if not self._closed:
                self._deliver(reply)


def _write(connection: Connection, outbox: Outbox) -> None:
    with suppress(OSError):
        while message := outbox.get():
            connection.send(message)


def _unpacked(job: int, packed: bytes) -> Reply:
    try:
        reply: Reply = pickle.loads(packed)
    except Exception as error:  # A plugin's classes may raise anything.
        return Failed(job, PimError(f"A job's result could not be read: {error}"))
    return reply


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A terminal's Ctrl+C also reaches the worker, which inherits this deafness from its first moment."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would let them in again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
