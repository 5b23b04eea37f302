"""The text area of a note: completion of links and tags, lists that go on, and pasted files."""

import re
from pathlib import Path
from urllib.parse import quote

from PySide6.QtCore import QBuffer, QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QImage, QImageWriter, QKeyEvent, QMouseEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QTextEdit

from pim.api.widgets.item_row import qt_length
from pim.errors import PimError
from pim.formats import note_syntax
from pim.library import browse, notes
from pim.ui.desk import Desk
from pim.ui.links import TAG, WIKI
from pim.ui.notes.highlighter import MarkdownHighlighter
from pim.ui.tag_entry import completions, popup

OFFERS = 7
LINE_PERCENT = 120
_UNFINISHED = re.compile(r"(\[\[)([^\[\]]{0,80})$|(?<!\S)(#)([^\s#]{1,40})$")
_BULLET = re.compile(r"\s*(?:[-*+] (?:\[[ xX]\] )?|(\d{1,6})\. )")


class NoteBody(QTextEdit):
    attached = Signal(str, bytes)
    followed = Signal(str)

    def __init__(self, desk: Desk) -> None:
        super().__init__(placeholderText="Write in Markdown. #tag makes a tag, and [[ links to any item.")
        self._desk = desk
        self.setAccessibleName("Note")
        self.setTabStopDistance(32)
        self.setAcceptRichText(False)
        self.document().setDocumentMargin(0)
        self.highlighter = MarkdownHighlighter(self.document())
        self._offers = QStringListModel(self)
        self.completer = QCompleter(self._offers, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self._popup = popup(self.completer)

    def show_text(self, text: str) -> None:
        """With lines as far apart as an article's, which a plain text edit can't do."""
        spaced, cursor = QTextBlockFormat(), QTextCursor(self.document())
        spaced.setLineHeight(LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        self.setUndoRedoEnabled(False)
        self.clear()
        cursor.setBlockFormat(spaced)
        cursor.insertText(text)
        self.setUndoRedoEnabled(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        picked = self._popup.isVisible() and self._popup.currentIndex().isValid()
        if (picked and (enter or event.key() == Qt.Key.Key_Tab)) or event.key() == Qt.Key.Key_Escape:
            event.ignore()  # For the completer, or else the editor.
            return
        if not (enter and not event.modifiers() and self._continue_list()):
            super().keyPressEvent(event)
        if event.text():
            self._offer()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            cursor = self.cursorForPosition(event.position().toPoint())
            line = cursor.block().text().lstrip()
            at = cursor.positionInBlock() - (len(cursor.block().text()) - len(line))
            for mark in note_syntax.marks(line):
                if qt_length(line[: mark.start]) <= at <= qt_length(line[: mark.end]):
                    self.followed.emit((WIKI if mark.kind == "link" else TAG) + quote(mark.target, safe=""))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        files = [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]
        for file in files:
            self.attached.emit(file.name, file.read_bytes())
        if not files and source.hasImage() and not source.hasText():
            buffer = QBuffer()
            QImageWriter(buffer, b"png").write(QImage(source.imageData()))
            self.attached.emit("picture.png", bytes(buffer.data().data()))
        elif not files:
            super().insertFromMimeData(source)

    def _line_so_far(self) -> str:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _replace_last(self, old: str, new: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - qt_length(old), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(new)

    def _continue_list(self) -> bool:
        line, cursor = self._line_so_far(), self.textCursor()
        if not (bullet := _BULLET.match(line)) or cursor.hasSelection() or not cursor.atBlockEnd():
            return False
        if bullet[0] == line:
            self._replace_last(line, "")
        else:
            counted = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), bullet[0])
            self.insertPlainText("\n" + re.sub(r"\[[xX]\]", "[ ]", counted))
        self.ensureCursorVisible()
        return True

    def _offer(self) -> None:
        match = _UNFINISHED.search(self._line_so_far()[-100:])
        offers = (self._titles(match[2]) if match[1] else self._tags(match[4])) if match else []
        self._offers.setStringList(offers[:OFFERS])
        if not (match and offers):
            self._popup.hide()
            return
        place = self.cursorRect().translated(self.viewport().pos())
        place.setWidth(360 if match[1] else 220)
        self.completer.complete(place)
        if match[1]:  # After a hashtag, Enter must still start a new line.
            self._popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _titles(self, typed: str) -> list[str]:
        try:
            ids = browse.titled(self._desk.library, typed, OFFERS)
        except PimError:  # The index is being built.
            return []
        return list(
            dict.fromkeys(notes.link_text(it.title) for it in self._desk.workspace.items(ids) if it.title)
        )

    def _tags(self, typed: str) -> list[str]:
        names = ("".join(tag.name.split()) for tag in self._desk.workspace.tags())
        return [name for name in completions(names, typed) if name != typed]

    def _complete(self, offer: str) -> None:
        if match := _UNFINISHED.search(self._line_so_far()[-100:]):
            self._replace_last(match[0], f"[[{offer}]]" if match[1] else f"#{offer} ")
