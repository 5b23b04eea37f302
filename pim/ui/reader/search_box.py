"""The one search box."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from pim.api.widgets import icon, tooltip

SYNTAX = '"a phrase"  -word  a OR b  pre*  title:word\ntag:name  feed:name  is:unread  after:2024-06-01'


class SearchBox(QLineEdit):
    finished = Signal()
    """The user wants to go on in the list."""

    def __init__(self) -> None:
        super().__init__(placeholderText="Search everything", clearButtonEnabled=True)
        self.setAccessibleName("Search")
        self.setToolTip(tooltip(SYNTAX))
        self.addAction(icon("ph.magnifying-glass", "#858b96"), self.ActionPosition.LeadingPosition)

    def is_typing(self) -> bool:
        """Whether the last word may be unfinished: it was typed, and no space followed."""
        return self.isModified() and not self.text().endswith(" ")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.finished.emit()
        else:
            super().keyPressEvent(event)
