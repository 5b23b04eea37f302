"""A note's title: one line of text, which wraps instead of scrolling out of sight."""

from PySide6.QtCore import QMimeData, QSizeF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QTextEdit

MOST_LINES = 3


class NoteTitle(QTextEdit):
    entered = Signal()
    finished = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Title", tabChangesFocus=True)
        self.setObjectName("title")
        self.setAccessibleName("Note's title")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def text(self) -> str:
        return self.document().toRawText().replace("\u2029", " ")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.document().isModified():
            self.finished.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def _fit(self, size: QSizeF) -> None:
        line = self.fontMetrics().lineSpacing() + 1
        self.setFixedHeight(min(max(round(size.height()), line), MOST_LINES * line))
