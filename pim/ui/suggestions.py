"""The tagger's current view of the items on screen, asked of the worker as they appear."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from pim.jobs.messages import Lane
from pim.library import learning
from pim.model import Suggestion
from pim.ui.desk import Desk, later

KEPT = 200


class Suggestions(QObject):
    updated = Signal()

    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk = desk
        self.known: dict[int, list[Suggestion]] = {}
        self._wanted: dict[int, None] = {}
        self._soon = later(self, 0, self._ask)
        self._ready = False
        desk.learned.connect(self._relearned)

    def want(self, items: Iterable[int]) -> None:
        for item in items:
            self._wanted.pop(item, None)
            self._wanted[item] = None
            if item not in self.known:
                self._soon.start()

    def _relearned(self) -> None:
        self._ready = True
        self._ask()

    def _ask(self) -> None:
        self._wanted = dict.fromkeys(list(self._wanted)[-KEPT:])
        if self._ready and self._wanted:
            self._desk.jobs.run(
                "suggestions",
                Lane.QUICK,
                learning.suggest,
                list(self._wanted),
                done=self._got,
                failed=_ignore,
            )

    def _got(self, found: dict[int, list[Suggestion]]) -> None:
        self.known.clear()
        self.known.update(found)
        self.updated.emit()


def _ignore(error: object) -> None:
    """Background learning meets the same error, and reports it once."""
