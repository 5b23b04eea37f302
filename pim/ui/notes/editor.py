"""The note editor, which saves as the user types and never lets go of unsaved text."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from pim.api.widgets import column, label
from pim.errors import NotFoundError, PimError
from pim.library import notes
from pim.model import Item
from pim.ui.desk import Desk, later
from pim.ui.measure import side_margin, text_font
from pim.ui.notes.body import NoteBody
from pim.ui.notes.title import NoteTitle

SAVE_MS = 250
"""The longest that a keystroke waits to be on disk."""
CHARACTERS_A_MS = 200
"""A very long note takes longer to save, and so waits longer."""
RETRY_MS = 5000


class NoteEditor(QWidget):
    followed = Signal(str)
    left = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._id, self._base, self._dirty, self._renamed = 0, ("", ""), False, False
        self.title, self.body = NoteTitle(), NoteBody(desk)
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self._column = column(self.problem, self.title, self.body, spacing=12)
        self.setLayout(self._column)
        self._timer = later(self, SAVE_MS, self.save)
        self.title.textChanged.connect(self._edited)
        self.title.finished.connect(self._finish_title)
        self.title.entered.connect(self.body.setFocus)
        self.body.textChanged.connect(self._body_changed)
        self.body.attached.connect(self._attach)
        self.body.followed.connect(self._follow)
        desk.restyled.connect(self._restyle)
        self._restyle()

    def show_note(self, note: Item) -> None:
        """Another note, or this one as it was changed elsewhere. Unsaved typing wins over that."""
        if note.id == self._id and (self._dirty or (note.title, note.text) == self._base):
            return
        place = self.body.textCursor().position() if note.id == self._id else 0
        self._id, self._base = 0, (note.title, note.text)
        self.title.setPlainText(note.title)
        self.body.show_text(note.text)
        cursor = self.body.textCursor()
        cursor.setPosition(min(place, self.body.document().characterCount() - 1))
        self.body.setTextCursor(cursor)
        self.body.document().setModified(False)
        self._id = note.id

    def go_to_end(self) -> None:
        self.body.moveCursor(QTextCursor.MoveOperation.End)
        self.body.setFocus()

    def save(self) -> bool:
        if not self._dirty:
            return True
        # `toPlainText` would turn no-break spaces into plain ones.
        title, text = self.title.text(), self.body.document().toRawText().replace("\u2029", "\n")
        try:
            try:
                # What the user has not touched may have been changed by a command meanwhile.
                edits = (title if title != self._base[0] else None, text if text != self._base[1] else None)
                self._renamed |= notes.autosave(self._desk.library, self._id, *edits, self._base[1])
            except NotFoundError:
                self._id = notes.create(self._desk.library, title, text)
        except PimError as error:
            self.problem.setText(f"Not saved. {error} Your text stays here, and saving is tried again.")
            self.problem.show()
            self._timer.start(RETRY_MS)
            return False
        self._base, self._dirty = (title, text), False
        self.body.document().setModified(False)
        self.problem.hide()
        return True

    def leave(self) -> bool:
        """Save and let go of the note. False if it could not be saved."""
        if not self._finish_title():
            return False
        if self._id and self._base == ("", ""):
            notes.discard_if_blank(self._desk.library, self._id)
        self._id = 0
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = side_margin(self.width(), self._desk.library.settings)
        self._column.setContentsMargins(side, 20, side, 8)

    def _finish_title(self) -> bool:
        if not self.save():
            return False
        if self._renamed:
            self._renamed = False
            self._desk.act(notes.relink, self._id)
        return True

    def _body_changed(self) -> None:
        if self.body.document().isModified():  # Highlighting counts as a change too.
            self._edited()

    def _edited(self) -> None:
        if self._id:
            self._dirty = True
            if not self._timer.isActive():
                self._timer.start(SAVE_MS + self.body.document().characterCount() // CHARACTERS_A_MS)

    def _attach(self, name: str, data: bytes) -> None:
        self.body.insertPlainText(notes.attach(self._desk.library, self._id, name, data))

    def _follow(self, address: str) -> None:
        if self.save():
            self.followed.emit(address)

    def _restyle(self) -> None:
        points = text_font(self.font(), self._desk.library.settings).pointSizeF()
        self.body.setStyleSheet(f"QTextEdit {{ font-size: {points:.1f}pt; }}")
        self.body.highlighter.rehighlight()
