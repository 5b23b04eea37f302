"""The tagger's current view of the items on screen, asked of the worker as they appear."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from pim.jobs.messages import Lane
from pim.library import learning
from pim.model import Mode, Suggestion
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
        self._tags = desk.workspace.tags()
        desk.learned.connect(self._relearned)
        desk.changed.connect(self._follow_tags)

    def want(self, items: Iterable[int]) -> None:
        for item in items:
            self._wanted.pop(item, None)
            self._wanted[item] = None
            if item not in self.known:
                self._soon.start()

    def _follow_tags(self) -> None:
        before, self._tags = self._tags, self._desk.workspace.tags()
        if before != self._tags:
            names = {tag.name for tag in self._tags if tag.mode != Mode.OFF}
            self._got({item: [s for s in best if s.tag in names] for item, best in self.known.items()})
            self._ask()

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
