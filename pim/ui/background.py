"""Keeps the worker busy with what nobody asks for: indexing, learning, encoding and the daily clean-up."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from pim.errors import CancelledError, PimError
from pim.jobs.messages import Lane
from pim.library import learning, upkeep
from pim.ui.desk import Desk, later

QUIET_MS = 600
"""Learning waits until changes pause for this long."""
WANTED_MS = 100
"""Gathers the requests for a missing index, and brakes them if it stays unreadable."""
HOUR_MS = 3_600_000
FIRST_SLICE, LONGEST_SLICE = 2.0, 60.0
"""Seconds of encoding between trainings. They double, so that the first suggestions improve soonest."""


class Background(QObject):
    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk = desk
        self._again: set[str] = set()
        self._complaints: set[str] = set()
        self._slice = FIRST_SLICE
        self._encoder: str | None = None
        """The encoder that was last asked for."""
        self._paused = False
        self._indexed: str | None = None
        """The index's cursor when the window last heard of it. Other jobs and processes move it too."""
        self._wanted = later(self, WANTED_MS, self._index_afresh)
        self._quiet = later(self, QUIET_MS, self._learn)
        self._hourly = later(self, HOUR_MS, self._each_hour)

    def start(self) -> None:
        self._desk.changed.connect(self._index)
        self._desk.changed.connect(self._quiet.start)
        self._desk.index_wanted.connect(lambda: self._wanted.isActive() or self._wanted.start())
        self._desk.plugin_failed.connect(self._quiet.start)
        self._index()
        self._learn()
        self._each_hour()

    def is_idle(self) -> bool:
        return not (self._quiet.isActive() or self._wanted.isActive() or self._desk.jobs.running)

    def _index(self) -> None:
        def done(cursor: str | None) -> None:
            if cursor != self._indexed:
                self._indexed = cursor
                self._desk.indexed.emit()

        self._run("index", Lane.INDEX, self._index, done, upkeep.index, shown="Indexing")

    def _index_afresh(self) -> None:
        self._indexed = None
        self._index()

    def _learn(self) -> None:
        def done(changed: bool) -> None:
            if changed:
                self._desk.learned.emit()
            self._encode()

        self._run("learn", Lane.LEARN, self._learn, done, upkeep.learn, shown="Learning your tags")

    def _encode(self) -> None:
        def done(progress: tuple[int, int]) -> None:
            encoded, remaining = progress
            self._slice = min(2 * self._slice, LONGEST_SLICE) if remaining else FIRST_SLICE
            if encoded:
                self._learn()

        library = self._desk.library
        if self._paused or library.settings.encoder == "none" or library.store.reader.is_empty():
            return
        if self._encoder != library.settings.encoder:
            self._fetch_encoder()
        elif not self._desk.jobs.is_running("encoder"):
            self._run("encode", Lane.ENCODE, self._encode, done, upkeep.encode, self._slice, shown="Encoding")

    def _fetch_encoder(self) -> None:
        told = False

        def tell(*_: object) -> None:
            nonlocal told
            if not told:
                told = True
                self._desk.say("Downloading the tagger's sentence encoder, once. None of your text is sent.")

        def done(problem: str | None) -> None:
            if problem:
                self._complain(PimError(f"{problem} Tagging works without it, and will try again later."))
            else:
                self._encode()

        self._encoder = self._desk.library.settings.encoder
        self._desk.jobs.run(
            "encoder", Lane.ENCODE, learning.fetch_encoder,
            done=done, failed=self._complain, progress=tell, shown="Getting the encoder",
        )  # fmt: skip

    def _each_hour(self) -> None:
        self._hourly.start()
        if self._encoder is not None:
            self._encoder, self._paused = None, False
            self._encode()
        self._desk.jobs.run("daily", Lane.LONG, upkeep.daily, failed=self._complain)

    def _run(
        self,
        key: str,
        lane: Lane,
        again: Callable[[], None],
        done: Callable[[Any], None],
        *call: Any,
        shown: str,
    ) -> None:
        """Run a job or, if it is running, once more after it: it may have looked before the change."""

        def finished(result: Any) -> None:
            done(result)
            if key in self._again:
                again()

        if self._desk.jobs.is_running(key):
            self._again.add(key)
        else:
            self._again.discard(key)
            self._desk.jobs.run(key, lane, *call, done=finished, failed=self._complain, shown=shown)

    def _complain(self, error: PimError) -> None:
        """Each problem is told once, since the same work is tried after every change."""
        if isinstance(error, CancelledError):
            self._paused = True
        elif str(error) not in self._complaints:
            self._complaints.add(str(error))
            self._desk.report(error)
