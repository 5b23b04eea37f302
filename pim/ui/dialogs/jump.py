"""Jump to any view, feed, tag, note or command by typing part of its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from pim.api.widgets import colours, column, icon
from pim.errors import PimError
from pim.library import browse
from pim.ui.desk import Desk

SHOWN = 30
ITEMS = 8


@dataclass(frozen=True)
class Target:
    title: str
    icon: str
    aside: str
    go: Callable[[], object]


class Jump(QDialog):
    def __init__(self, parent: QWidget, desk: Desk, targets: Sequence[Target]) -> None:
        super().__init__(parent)
        self._desk, self._targets, self.found = desk, targets, list[Target]()
        self.setWindowTitle("Jump to")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.field = QLineEdit(placeholderText="Jump to a feed, tag, note or command")
        self.field.setAccessibleName("Jump to")
        self._list = QTreeWidget(columnCount=2)
        self._list.setHeaderHidden(True)
        self._list.setIndentation(0)
        self._list.setAccessibleName("Matches")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.field, self._list, margins=12))
        self.resize(560, 400)
        self.field.textChanged.connect(self._filter)
        self._list.clicked.connect(self._go)
        self._filter("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._list.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go()
        else:
            super().keyPressEvent(event)

    def _filter(self, typed: str) -> None:
        typed = typed.casefold().strip()
        named = [
            each for each in self._targets if all(word in each.title.casefold() for word in typed.split())
        ]
        named.sort(
            key=lambda each: (each.title.casefold() != typed, not each.title.casefold().startswith(typed))
        )
        self.found = named[:SHOWN] + self._items(typed)
        self._list.clear()
        for target in self.found:
            row = QTreeWidgetItem(self._list, [target.title, target.aside])
            row.setIcon(0, icon(target.icon))
            row.setForeground(1, QColor(colours().muted))
            row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._list.setCurrentIndex(self._list.model().index(0, 0))

    def _items(self, typed: str) -> list[Target]:
        try:
            items = self._desk.workspace.items(browse.titled(self._desk.library, typed, ITEMS))
        except PimError:  # The index is being built.
            return []
        icons = {"note": "ph.note-pencil", "bookmark": "ph.bookmark-simple", "article": "ph.article"}
        return [
            Target(
                item.heading,
                icons[item.kind],
                item.kind.title(),
                partial(self._desk.item_wanted.emit, item.id),
            )
            for item in items
        ]

    def _go(self) -> None:
        if self.found:
            target = self.found[max(0, self._list.currentIndex().row())]
            self.accept()
            target.go()
