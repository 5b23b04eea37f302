"""The strip under an item: the plugins' panels, and the notes that link here. Only the open one works."""

from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from pim.api.widgets import ItemList, Notice, column, row, tool
from pim.api.widgets.basics import menu_text
from pim.model import Item
from pim.ui.desk import Desk, later
from pim.ui.plugin_host import PluginHost, PluginSlot

HEIGHT = 150
SETTLE_MS = 60
"""Skimming down a list asks the panels for nothing."""


class Backlinks(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.list, notice = ItemList(desk.workspace, "Notes that link here", compact=True), Notice()
        notice.say("", "No note links here yet. Type [[ in a note, or select a passage and press Q.")
        self.list.picked.connect(desk.item_wanted)
        self.addWidget(notice)
        self.addWidget(self.list)
        self._desk = desk

    def notes(self, item: Item) -> list[int]:
        return list(dict.fromkeys(note for note, _ in self._desk.library.store.notes.backlinks(item.id)))

    def show_item(self, item: Item) -> None:
        self.list.show_items(notes := self.notes(item))
        self.setCurrentIndex(bool(notes))


class Context(QFrame):
    def __init__(self, desk: Desk, host: PluginHost) -> None:
        super().__init__()
        self._host, self._item = host, Item()
        self._plugins = sorted(host.contributions("panel"), key=lambda each: each.title != "Related")
        self.backlinks, self.tabs, self._stack = Backlinks(desk), QTabBar(expanding=False), QStackedWidget()
        self._made: dict[int, PluginSlot | Backlinks] = {len(self._plugins): self.backlinks}
        self._stack.addWidget(self.backlinks)
        self._stack.setFixedHeight(HEIGHT)
        for title in (*(each.title for each in self._plugins), "Backlinks"):
            self.tabs.addTab(menu_text(title))
        self.tabs.setAccessibleName("About this item")
        self._toggle = tool(
            "ph.caret-down", "Show or hide this strip", lambda: self.set_open(not self.is_open())
        )
        self.setObjectName("foot")
        self.setLayout(
            column(row(self.tabs, None, self._toggle, margins=(4, 0, 8, 0)), self._stack, spacing=2)
        )
        self._soon = later(self, SETTLE_MS, self._update)
        self.tabs.currentChanged.connect(lambda: self._soon.start())
        self.tabs.tabBarClicked.connect(lambda: self.set_open(True))
        desk.learned.connect(lambda: self._item.kind == "note" and self._soon.start())

    def show_item(self, item: Item) -> None:
        self._item = item
        self._soon.start()

    def is_open(self) -> bool:
        return not self._stack.isHidden()

    def set_open(self, is_open: bool) -> None:
        self._stack.setVisible(is_open)
        self._toggle.set_icon("ph.caret-down" if is_open else "ph.caret-up")
        self._soon.start()

    def _update(self) -> None:
        if not (self._item.id and self.isVisible()):
            return
        count, tab = len(self.backlinks.notes(self._item)), self.tabs.currentIndex()
        self.tabs.setTabText(len(self._plugins), f"Backlinks ({count})" if count else "Backlinks")
        if not self.is_open():
            return
        if tab not in self._made:
            self._made[tab] = self._host.slot(self._plugins[tab])
            self._stack.addWidget(self._made[tab])
        self._stack.setCurrentWidget(self._made[tab])
        self._made[tab].show_item(self._item)
