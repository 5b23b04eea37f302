"""The window's side: start the worker, feed it requests, and start another if it dies."""

import itertools
import multiprocessing
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, cast

from pim.errors import PimError
from pim.jobs.messages import Advance, Cancel, Failed, Lane, Reply, Request
from pim.jobs.worker import Application, serve

PATIENCE = 180.0
TRIES = 2
"""A job is run again after a worker's death, unless it has seen this many."""


class Client:
    """`deliver` is called on a thread of the client's own, once with each job's `Done` or `Failed`."""

    def __init__(
        self, start: Callable[[], Application], deliver: Callable[[Reply], None], patience: float = PATIENCE
    ) -> None:
        self.start = start
        self._deliver = deliver
        self._patience = patience
        self._numbers = itertools.count(1)
        self._lock = threading.RLock()
        self._open: dict[int, tuple[Request, int]] = {}
        self._outbox: queue.SimpleQueue[Request | Cancel | None] | None = None
        self._listener: threading.Thread | None = None
        self._closed = False
        self.process: BaseProcess | None = None

    def submit(self, lane: Lane, function: Callable[..., Any], *arguments: Any) -> int:
        request = Request(next(self._numbers), lane, function, arguments)
        self._post(request, 0)
        return request.job

    def cancel(self, job: int) -> None:
        with self._lock:
            if job in self._open and self._outbox is not None:
                self._open[job] = (self._open[job][0], TRIES)
                self._outbox.put(Cancel(job))

    def restart(self) -> None:
        """Go on with a new worker, made by the current `start`."""
        with self._lock:
            if self.process is not None:
                self.process.kill()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.restart()
        if self._listener is not None:
            self._listener.join()

    def _post(self, request: Request, deaths: int) -> None:
        with self._lock:
            if not self._closed:
                self._open[request.job] = (request, deaths)
                self._outbox = self._outbox or self._launch()
                self._outbox.put(request)

    def _launch(self) -> "queue.SimpleQueue[Request | Cancel | None]":
        context, outbox = multiprocessing.get_context("spawn"), queue.SimpleQueue[Request | Cancel | None]()
        ours, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, self.start, self._patience), name="worker")
        self.process.start()
        theirs.close()
        # A full pipe blocks its writer, which must not be the window's thread.
        writer = threading.Thread(target=self._write, args=(ours, outbox), daemon=True)
        self._listener = threading.Thread(target=self._listen, args=(ours, writer), daemon=True)
        writer.start()
        self._listener.start()
        return outbox

    def _write(self, connection: Connection, outbox: "queue.SimpleQueue[Request | Cancel | None]") -> None:
        while message := outbox.get():
            try:
                connection.send(message)
            except OSError:
                return
            except Exception as error:  # Pickling raises several kinds.
                self._pass_on(
                    Failed(message.job, PimError(f"A job could not be sent to the worker: {error}"))
                )

    def _listen(self, connection: Connection, writer: threading.Thread) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._pass_on(connection.recv())
        with self._lock:
            process, outbox = cast(BaseProcess, self.process), self._outbox
            orphans, self._open, self._outbox, self.process = self._open, {}, None, None
        process.kill()
        if outbox is not None:
            outbox.put(None)
        writer.join()
        process.join()
        connection.close()
        for request, deaths in orphans.values():
            if deaths + 1 < TRIES:
                self._post(request, deaths + 1)
            elif not self._closed:
                self._deliver(
                    Failed(request.job, PimError("The background worker stopped. Nothing was lost."))
                )

    def _pass_on(self, reply: Reply) -> None:
        if not isinstance(reply, Advance):
            with self._lock:
                self._open.pop(reply.job, None)
        self._deliver(reply)
