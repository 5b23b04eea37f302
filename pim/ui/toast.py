"""A message that floats over the foot of the window for a while, perhaps with one button."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QWidget

from pim.api.widgets import button, label, row
from pim.api.widgets.basics import menu_text
from pim.ui.desk import Desk, later

WIDEST = 520
LONGEST = 600


class Toast(QFrame):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._over, self._desk = parent, desk
        self._undoes: tuple[int, str] | None = None
        self.message = label(wrap=True)
        self.button = button("Close", self._press)
        self._action: Callable[[], object] | None = None
        self._timer = later(self, 0, self._fade)
        self.setLayout(row(self.message, self.button, margins=(16, 8, 12, 8)))
        self.hide()
        parent.installEventFilter(self)
        desk.said.connect(self.say)
        desk.changed.connect(self._withdraw_undo)

    def say(self, message: str, action_name: str, action: Callable[[], object] | None) -> None:
        message = message if len(message) <= LONGEST else f"{message[:LONGEST]}…"
        self.message.setText(message)
        width = min(WIDEST, self.message.fontMetrics().horizontalAdvance(message) + 4)
        self.message.setFixedSize(width, max(24, self.message.fontMetrics().height()))
        self.message.setFixedHeight(max(24, self.message.heightForWidth(width)))
        self._action = action
        self._undoes = self._desk.library.store.undo.latest() if action == self._desk.undo else None
        self.button.setText(menu_text(action_name or "Close"))
        self.show()
        self._place()
        self._timer.start(4000 + 50 * len(message) + (3000 if action else 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _withdraw_undo(self) -> None:
        """After another action, the button would undo something other than it says."""
        if self._undoes and self._undoes != self._desk.library.store.undo.latest():
            self._undoes = None
            self.hide()

    def _place(self) -> None:
        self.adjustSize()
        self.move((self._over.width() - self.width()) // 2, self._over.height() - self.height() - 64)
        self.raise_()

    def _fade(self) -> None:
        if self.underMouse():
            self._timer.start(1000)
        else:
            self.hide()

    def _press(self) -> None:
        self.hide()
        if self._action:
            self._action()
