"""What every part of the window shares: the library, the worker, and word of what happened."""

import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from pim.api.session import Session
from pim.api.workspace import Workspace
from pim.errors import DamagedLibraryError, PimError, PluginError
from pim.library.library import Library
from pim.ui.jobs import Jobs

P = ParamSpec("P")
SETTLE_MS = 120
REPEAT_SECONDS = 3


def later(parent: QObject, milliseconds: int, call: Callable[[], object]) -> QTimer:
    """A timer that calls once each time it is started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(call)
    return timer


class Desk(QObject):
    changed = Signal()
    """The library changed, here or in another process."""
    indexed = Signal()
    learned = Signal()
    restyled = Signal()
    undone = Signal()
    renamed = Signal(str, str)
    """The old and the new name of a tag or folder that the user is renaming."""
    plugin_failed = Signal()
    damaged = Signal()
    index_wanted = Signal()
    said = Signal(str, str, object)
    """A message for the user, and perhaps a button's name and what it does."""

    item_wanted = Signal(int)
    scope_wanted = Signal(object)
    search_wanted = Signal(str)
    card_wanted = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.library: Library = session.library
        self.workspace = Workspace(self.library)
        self.jobs = Jobs(session, self)
        self.jobs.problem.connect(self.report)
        self._styled = self.library.settings
        self._failed: set[str] = set()
        self._uncaught: dict[str, float] = {}
        self._is_damaged = False
        self._settle = later(self, SETTLE_MS, self.look)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self._settle.isActive() or self._settle.start())
        self._watch()

    def act(
        self, service: Callable[Concatenate[Library, P], object], *args: P.args, **named: P.kwargs
    ) -> bool:
        """Do something for the user and show its effect at once. False, with a message, if it failed."""
        try:
            service(self.library, *args, **named)
        except PimError as error:
            self.report(error)
            return False
        self.look()
        return True

    def act_aloud(
        self, service: Callable[Concatenate[Library, P], object], *args: P.args, **named: P.kwargs
    ) -> bool:
        """As `act`, then say what was done and offer to undo it."""
        before = self.library.store.undo.latest()
        done = self.act(service, *args, **named)
        if done and (latest := self.library.store.undo.latest()) and latest != before:
            self.said.emit(latest[1], "Undo", self.undo)
        return done

    def undo(self) -> None:
        labels: list[str | None] = []
        if self.act(lambda library: labels.append(library.store.undo.revert())):
            self.say(f"Undone: {labels[0]}" if labels[0] else "There is nothing to undo.")
            self.undone.emit()

    def say(self, message: str) -> None:
        self.said.emit(message, "", None)

    def report(self, error: BaseException) -> None:
        explained = self.session.explained(error)
        if isinstance(explained, PluginError):
            if (plugin := explained.args[0]) in self._failed:
                return
            self._failed.add(plugin)
            self.session.switch_off([plugin])
            self.jobs.client.plugins_off.add(plugin)
            self.plugin_failed.emit()
        if isinstance(explained, DamagedLibraryError) and not self._is_damaged:
            self._is_damaged = True
            self.damaged.emit()
        self.say(str(explained))

    def report_uncaught(self, error: BaseException) -> None:
        """Showing a message paints the window, so an error in painting would come round for ever."""
        if time.monotonic() >= self._uncaught.get(repr(error), 0):
            self._uncaught[repr(error)] = time.monotonic() + REPEAT_SECONDS
            self.report(error)

    def close(self) -> None:
        self._settle.stop()
        self._watcher.blockSignals(True)
        self.jobs.close()

    def _watch(self) -> None:
        bell = self.library.store.db.bell
        if not self._watcher.files():
            self.library.store.db.ring()
            if bell.exists():
                self._watcher.addPath(str(bell))

    def look(self) -> None:
        self._watch()
        try:
            self.library.reload_settings()
        except PimError as error:
            self.report_uncaught(error)
        if self.library.settings != self._styled:
            self._styled = self.library.settings
            self.restyled.emit()
        self.changed.emit()
