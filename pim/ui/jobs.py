"""Runs jobs in the worker, delivers their results on the window's thread, and drops stale ones."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from pim.api.session import Session
from pim.errors import CancelledError, PimError, PluginError
from pim.jobs.client import Client
from pim.jobs.messages import Advance, Done, Lane, Reply


@dataclass
class Running:
    key: str
    lane: Lane
    done: Callable[[Any], object] | None
    failed: Callable[[PimError], object] | None
    progress: Callable[[str, int, int], object] | None
    advance: Advance | None
    """The latest word from a job that the activity strip shows, else None."""
    started: float = field(default_factory=time.monotonic)


class Jobs(QObject):
    problem = Signal(object)
    """A `PimError` that no caller took, and every `PluginError`."""
    activity = Signal()
    _replied = Signal(object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._replied.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.client = Client(partial(Session, session.folder), self._replied.emit)
        self.client.plugins_off.update(session.plugins.off)
        session.closing.callback(self.client.close)
        self.running: dict[int, Running] = {}

    def run(
        self,
        key: str,
        lane: Lane,
        function: Callable[..., Any],
        *arguments: Any,
        done: Callable[[Any], object] | None = None,
        failed: Callable[[PimError], object] | None = None,
        progress: Callable[[str, int, int], object] | None = None,
        shown: str = "",
    ) -> None:
        """Call `function(library, *arguments)` in place of any job with this key.

        With `shown`, the activity strip says so while it runs, and offers to cancel.
        """
        self.cancel(key)
        job = self.client.submit(lane, function, *arguments)
        self.running[job] = Running(
            key, lane, done, failed, progress, Advance(job, shown, 0, 0) if shown else None
        )
        if shown:
            self.activity.emit()

    def is_running(self, key: str) -> bool:
        return any(each.key == key for each in self.running.values())

    def cancel(self, key: str) -> None:
        """None of the job's callbacks runs after this."""
        for job in [job for job, each in self.running.items() if each.key == key]:
            self.client.cancel(job)
            if self.running.pop(job).advance:
                self.activity.emit()

    def stop(self, job: int) -> None:
        """Cancel at the user's wish. The job's `failed` hears of it."""
        if running := self.running.get(job):
            self.cancel(running.key)
            if running.failed:
                running.failed(CancelledError())

    def close(self) -> None:
        self.running.clear()
        self.client.close()

    def _receive(self, reply: Reply) -> None:
        running = self.running.get(reply.job)
        if isinstance(reply, Advance):
            if running and running.progress:
                running.progress(reply.step, reply.done, reply.total)
            if running and running.advance:
                running.advance = reply
                self.activity.emit()
            return
        if self.running.pop(reply.job, None) and running and running.advance:
            self.activity.emit()
        if isinstance(reply, Done):
            if running and running.done:
                running.done(reply.result)
            return
        if isinstance(reply.error, PluginError) or (running and not running.failed):
            self.problem.emit(reply.error)
        if running and running.failed:
            running.failed(reply.error)
