"""The reader: a list beside, or above, its current item."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSplitter

from pim.api.widgets import button
from pim.errors import LibraryError
from pim.library import marks
from pim.library.browse import Scope
from pim.library.words import counted
from pim.model import Ids
from pim.ui.commands import Commands
from pim.ui.desk import Desk
from pim.ui.plugin_host import PluginHost
from pim.ui.reader.detail import Detail
from pim.ui.reader.listing import Listing
from pim.ui.suggestions import Suggestions

LIST_WIDTH, LIST_HEIGHT = 370, 280


class Reader(QSplitter):
    def __init__(self, desk: Desk, host: PluginHost, commands: Commands) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._desk, self._commands = desk, commands
        suggestions = Suggestions(desk, self)
        self.listing = Listing(desk, host, suggestions, commands)
        self.detail = Detail(desk, host, suggestions, commands)
        self.list = self.listing.list
        self.addWidget(self.listing)
        self.addWidget(self.detail)
        self.setStretchFactor(1, 1)
        self.list.moved.connect(self.open)
        self.list.selectionModel().selectionChanged.connect(self._show_selection)
        self.detail.tags.entry.left.connect(self.list.setFocus)
        self.detail.editor.left.connect(self.list.setFocus)
        desk.restyled.connect(self._arrange)
        self._arrange()

    def show_scope(self, scope: Scope) -> None:
        self.listing.show_scope(scope)
        self._show_selection()

    def share_room(self) -> None:
        wide = self.orientation() == Qt.Orientation.Horizontal
        first = LIST_WIDTH if wide else LIST_HEIGHT
        self.setSizes([first, max(first, (self.width() if wide else self.height()) - first)])

    def offer_in_list(self, actions: list[QAction]) -> None:
        """On a right click."""
        menu = QMenu(self)
        menu.addActions(actions)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda at: menu.popup(self.list.viewport().mapToGlobal(at))
        )

    def listed(self) -> tuple[str, Ids]:
        query = self.listing.query
        return f"Search: {query}" if query else self.listing.scope.title, self.listing.ids

    def chosen(self) -> Ids:
        """What a command acts on: several selected rows, or else the open item."""
        selected = self.list.selected()
        if len(selected) > 1 or self.detail.item is None:
            return selected
        return np.array([self.detail.item.id])

    def open(self, id: int) -> None:
        """Show an item, whether or not it is in the list."""
        if not self.detail.show_item(id, self.list.painter.highlighter):
            return
        item = self.detail.item
        if item and item.is_unread:
            try:
                marks.opened(self._desk.library, id)
            except LibraryError as error:
                self._desk.report(error)
            self.list.reread()

    def reveal(self, id: int) -> None:
        row = self.list.rows.row_of(id)
        if row is None:
            self.list.selectionModel().clear()
        else:
            self.list.go_to_row(row)
        self.open(id)

    def step(self, rows: int) -> None:
        self.list.go_to_row(self._row() + rows if self._row() >= 0 else 0)

    def next_unread(self) -> bool:
        """The next unread row, going round to the top. False if the list has none."""
        unread = np.flatnonzero(self._desk.library.catalog().mask("is", "unread")[self.listing.ids])
        unread = unread[unread != self._row()]
        if len(unread):
            below = unread[unread > self._row()]
            self.list.go_to_row(int((below if len(below) else unread)[0]))
        return bool(len(unread))

    def _row(self) -> int:
        # Qt makes the first row current, without selecting it, when the list gets the focus.
        return -1 if self.list.current() is None else self.list.currentIndex().row()

    def _show_selection(self) -> None:
        count, trigger = len(self.list.selected()), self._commands.trigger
        if count > 1 and self.detail.show_item(None):
            self.detail.notice.say(
                f"{counted(count)} selected",
                "",
                button("Tag…", lambda: trigger("tag"), "primary"),
                button("Mark read", lambda: trigger("read")),
                button("Star", lambda: trigger("star")),
            )
        elif not count and self.detail.show_item(None):
            self.detail.notice.say("", "Pick an item, or press J to start reading. Press ? for all the keys.")

    def _arrange(self) -> None:
        wide = self._desk.library.settings.layout == "wide"
        orientation = Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical
        if orientation != self.orientation():
            self.setOrientation(orientation)
            self.detail.context.set_open(wide)
            self.share_room()
