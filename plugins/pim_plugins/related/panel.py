"""The items most like the one being read or written."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from pim.api import Item, Workspace
from pim.api.widgets import Host, ItemList, button, label, row, tool
from pim_plugins.related.comparison_card import ComparisonCard
from pim_plugins.related.similar import Matches, beside

SHOWN = 12
SHOWN_FROM = 0.2
BUTTON_WIDTH = 32


class RelatedPanel(QStackedWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._item = host, 0
        self.message, self.items = label(role="muted", wrap=True), _Neighbours(host.workspace)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._other = label(role="muted")
        self.card = ComparisonCard(
            host, "related comparison", (self._other, 1), button("Back", self._back, "link")
        )
        for page in (self.message, self.items, self.card):
            self.addWidget(page)
        self.items.list.picked.connect(host.open_item)
        self.items.compare.clicked.connect(lambda: self.compare(self.items.pointed()))

    def show_item(self, item: Item) -> None:
        if item.id != self._item:
            self._say("")
        self._item = item.id
        self._host.run(
            "related", beside, item.id, SHOWN, done=self._show, failed=lambda error: self._say(str(error))
        )

    def compare(self, other: int) -> None:
        self._other.setText("".join(item.heading for item in self._host.workspace.items([other])))
        self.card.compare(self._item, other)
        self.setCurrentWidget(self.card)

    def _back(self) -> None:
        self.setCurrentWidget(self.items)

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self.setCurrentWidget(self.message)

    def _show(self, found: Matches) -> None:
        found = found[found.scores >= SHOWN_FROM]
        self.items.list.show_items(found.ids, found.captions)
        self.items.point_at(0)
        if not len(found.ids):
            self._say("Nothing in the library is like this yet.")
        elif self.currentWidget() is self.message:
            self._back()


class _Neighbours(QWidget):
    """A click opens a row, so comparing has a button beside the list, which follows pointer and keys."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.list, self._row = ItemList(workspace, "Related items", compact=True), 0
        self.setLayout(row(self.list, margins=(BUTTON_WIDTH, 0, 0, 0)))
        self.compare = tool("ph.arrows-left-right", "Compare with this item")
        self.compare.setParent(self)
        self.list.setMouseTracking(True)
        self.list.entered.connect(lambda index: self.point_at(index.row()))
        self.list.moved.connect(lambda: self.point_at(self.list.currentIndex().row()))
        self.list.verticalScrollBar().valueChanged.connect(lambda: self.point_at(self._row))

    def pointed(self) -> int:
        return int(self.list.rows.ids[self._row])

    def point_at(self, number: int) -> None:
        self._row = number
        self.compare.setGeometry(
            6, self.list.rowViewportPosition(number), BUTTON_WIDTH - 4, self.list.rowHeight(number)
        )
