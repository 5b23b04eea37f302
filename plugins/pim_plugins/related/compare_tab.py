"""Choosing two items, to see what they have in common."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from pim.api import Ids, Progress, Workspace
from pim.api.widgets import Host, ItemList, column, frame, row
from pim_plugins.related.comparison_card import ComparisonCard
from pim_plugins.related.results import after_typing

CARD_HEIGHT = 170


def find(workspace: Workspace, query: str, progress: Progress) -> Ids:
    return workspace.folded(workspace.find(query))


class CompareTab(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.one, self.other = _Picker(host, "first"), _Picker(host, "second")
        self.card = ComparisonCard(host, "comparison", margin=16)
        self.card.setFixedHeight(CARD_HEIGHT)
        pickers = row(self.one, self.other, margins=(16, 16, 16, 0), spacing=16)
        self.setLayout(
            column((pickers, 1), frame(column(self.card, margins=(0, 8, 0, 0)), "foot"), spacing=0)
        )
        for picker in (self.one, self.other):
            picker.chosen.connect(self._compare)
        self._compare()

    def _compare(self) -> None:
        one, other = self.one.items.current(), self.other.items.current()
        if one is None or other is None:
            self.card.say("Choose an item on each side.")
        else:
            self.card.compare(one, other)


class _Picker(QWidget):
    chosen = Signal()

    def __init__(self, host: Host, place: str) -> None:
        super().__init__()
        self._host, self._key = host, f"compare {place}"
        self.query = QLineEdit(placeholderText=f"Search for the {place} item", clearButtonEnabled=True)
        self.query.setAccessibleName(self.query.placeholderText())
        self.items = ItemList(host.workspace, f"The {place} item")
        self.items.setSelectionMode(self.items.SelectionMode.SingleSelection)
        self.items.selectionModel().selectionChanged.connect(self.chosen)
        self.items.doubleClicked.connect(lambda index: host.open_item(self.items.rows.ids[index.row()]))
        self.setLayout(column(self.query, self.items))
        after_typing(self, self.query.textChanged, self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        if self.items.current() is None:
            self._ask()

    def _ask(self) -> None:
        self._host.run(self._key, find, self.query.text(), done=self._show)

    def _show(self, ids: Ids) -> None:
        self.items.show_items(ids)
        if self.query.text().strip():
            self.items.go_to_row(0)
        self.chosen.emit()
