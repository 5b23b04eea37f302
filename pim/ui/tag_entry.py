"""A field for a tag's name, with completion."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from pim.api.workspace import Workspace
from pim.model import tag_name

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def completions(names: Iterable[str], typed: str) -> list[str]:
    """The names that hold what was typed, first those that begin with it."""
    typed = typed.casefold()
    found = [name for name in names if typed in name.casefold()]
    return sorted(found, key=lambda name: not name.casefold().startswith(typed))


def popup(completer: QCompleter) -> QListView:
    made = QListView()
    completer.setPopup(made)
    made.setObjectName("popup")
    made.setMinimumWidth(200)
    made.ensurePolished()  # Or it is sized for rows without their padding.
    return made


class TagEntry(QLineEdit):
    """Enter takes the name as typed or as picked from the list; Tab completes it; Escape leaves."""

    entered = Signal(str)
    left = Signal()

    def __init__(self, workspace: Workspace, placeholder: str = "Add a tag") -> None:
        super().__init__(placeholderText=placeholder)
        self._workspace = workspace
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(self._completer)
        self._popup = popup(self._completer)
        self.setAccessibleName(placeholder)
        self.textEdited.connect(self._offer)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.key() in (*ENTER, Qt.Key.Key_Escape):
                event.accept()
                return True
        elif (
            isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._press(event.key())
        ):
            event.accept()
            return True
        return super().event(event)

    def _offer(self, typed: str) -> None:
        self._names.setStringList(completions((tag.name for tag in self._workspace.tags()), typed))

    def _press(self, key: int) -> bool:
        if key == Qt.Key.Key_Tab and self._popup.isVisible() and self._completer.completionCount():
            self.setText(self._popup.currentIndex().data() or self._completer.currentCompletion())
            self._popup.hide()
        elif key in (*ENTER, Qt.Key.Key_Escape):
            name = tag_name(self.text().strip().removeprefix("#"))
            self._popup.hide()
            self.clear()
            if key in ENTER and name:
                self.entered.emit(name)
            self.left.emit()
        else:
            return False
        return True
