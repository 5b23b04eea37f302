"""The main window: puts the panes and pages together, and moves between them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QStackedWidget, QWidget

from pim.api.session import Session
from pim.api.widgets import theme
from pim.library import subscriptions
from pim.library.browse import Scope
from pim.ui import menus, placement
from pim.ui.background import Background
from pim.ui.broken import BrokenFeeds
from pim.ui.commands import Commands
from pim.ui.desk import Desk
from pim.ui.dialogs.add_feed import AddFeed
from pim.ui.dialogs.prompts import confirm
from pim.ui.dialogs.restore import RestoreDialog
from pim.ui.explore import Explore
from pim.ui.feeds import Feeds
from pim.ui.plugin_host import PluginHost
from pim.ui.reader.page import Reader
from pim.ui.review.page import ReviewPage
from pim.ui.sidebar import context_menu
from pim.ui.sidebar.entries import EVERYTHING, UNREAD, Entry
from pim.ui.sidebar.pane import Sidebar
from pim.ui.tags.page import TagsPage
from pim.ui.toast import Toast
from pim.ui.transfer import Transfer
from pim.ui.welcome import Welcome


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.desk = desk = Desk(session, self)
        self.commands, self.feeds = Commands(self), Feeds(desk, self)
        self.transfer, self.background = Transfer(desk, self), Background(desk, self)
        self.host = host = PluginHost(desk, self, lambda: self.reader.listed())
        desk.restyled.connect(self._restyle)  # First, since the others read the new colours.
        self._restyle()
        self.sidebar = Sidebar(desk, self.commands, placement.folded(session.folder))
        self.reader, self.review = Reader(desk, host, self.commands), ReviewPage(desk, host, self.commands)
        self.cards, self.explore = TagsPage(desk), Explore(host)
        self.broken, self.welcome = BrokenFeeds(desk, self.feeds), Welcome(self.commands)
        self.named = {
            "review": self.review,
            "cards": self.cards,
            "explore": self.explore,
            "broken": self.broken,
        }
        self.pages, self.panes = QStackedWidget(), QSplitter(childrenCollapsible=False, handleWidth=1)
        for page in (self.reader, self.welcome, *self.named.values()):
            self.pages.addWidget(page)
        self.panes.addWidget(self.sidebar)
        self.panes.addWidget(self.pages)
        self.panes.setStretchFactor(1, 1)
        self.setCentralWidget(self.panes)
        self.toast, self._context_menu, self._closing = Toast(self, desk), QMenu(self), False
        self.chosen_backup: Path | None = None
        self.setWindowTitle("Eigentag")
        self.setAcceptDrops(True)
        menus.build(self)
        self._connect()
        self._restyle()
        placement.restore(self)
        catalog = desk.library.catalog()
        self.show_scope(UNREAD if catalog.count(catalog.mask("is", "unread")) else EVERYTHING)

    def start(self) -> None:
        """All that can wait until the window is on the screen."""
        self.background.start()
        self.feeds.start()
        self.sidebar.count_searches()
        for failure in self.desk.session.plugins.failures:
            self.desk.report(failure)

    def show_scope(self, scope: Scope) -> None:
        self.reader.show_scope(scope)
        self.sidebar.point_at(scope)
        self._enter(self.welcome if self.desk.library.store.reader.is_empty() else self.reader)
        if not self.sidebar.tree.hasFocus():
            self.reader.list.setFocus()

    def show_page(self, name: str) -> None:
        self.sidebar.tree.pick([("page", name)])
        self._enter(self.named[name])
        if not self.sidebar.tree.hasFocus():
            self.named[name].setFocus()

    def show_item(self, id: int) -> None:
        self._back_to_reader()
        self.reader.reveal(id)

    def show_card(self, name: str) -> None:
        self.show_page("cards")
        self.cards.show_tag(name)

    def search(self, query: str | None = None) -> None:
        self._back_to_reader()
        box = self.reader.listing.search
        if query is not None:
            box.setText(query)
        box.setFocus()
        box.selectAll()

    def go(self, entry: Entry) -> None:
        kind, name = entry.key
        if entry.scope:
            self.show_scope(entry.scope)
        elif kind == "page":
            self.show_page(name)
        for source in [
            each for each in self.host.contributions("source") if ("source", each.title) == entry.key
        ]:
            self.host.ask("source", source, done=partial(self._show_source, entry))

    def offer_backups(self, damaged: bool = False) -> None:
        """The window closes, and whoever opened it restores `chosen_backup`."""

        def choose(backup: Path) -> None:
            self.chosen_backup = backup
            QTimer.singleShot(0, self, self.close)

        if not self.findChild(RestoreDialog):
            RestoreDialog(self, self.desk.library.folder, choose, damaged).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() and event.source() is None:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.transfer.bring([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])
        if urls and not urls[0].isLocalFile():
            AddFeed(self, self.desk, urls[0].toString()).open()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closing or self.reader.detail.editor.leave():
            placement.save(self)
            self.desk.close()
            return
        event.ignore()
        backup, self.chosen_backup = self.chosen_backup, None
        text = "The open note could not be saved. Copy its text somewhere before you quit."
        confirm(self, "A note is not saved", text, "Quit and lose it", partial(self._quit_anyway, backup))

    def _connect(self) -> None:
        desk, tree = self.desk, self.sidebar.tree
        desk.damaged.connect(lambda: self.offer_backups(damaged=True))
        desk.changed.connect(self._leave_welcome)
        desk.scope_wanted.connect(self.show_scope)
        desk.item_wanted.connect(self.show_item)
        desk.search_wanted.connect(self.search)
        desk.card_wanted.connect(self.show_card)
        self.sidebar.scope_changed.connect(self._follow_scope)
        tree.chosen.connect(self.go)
        tree.feed_dropped.connect(
            lambda feed, folder: desk.act_aloud(subscriptions.move, feed, folder or None)
        )
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._offer_menu)
        self._context_menu.aboutToHide.connect(tree.outline)

    def _enter(self, page: QWidget) -> None:
        # A note that can't be saved stays in view.
        page = page if self.reader.detail.editor.save() else self.reader
        self.desk.jobs.cancel("source")
        self.pages.setCurrentWidget(page)
        self.commands.enter(page)

    def _back_to_reader(self) -> None:
        if self.pages.currentWidget() is not self.reader:
            self.sidebar.point_at(self.reader.listing.scope)
            self._enter(self.reader)
            self.reader.list.setFocus()

    def _leave_welcome(self) -> None:
        if self.pages.currentWidget() is self.welcome and not self.desk.library.store.reader.is_empty():
            self._back_to_reader()

    def _follow_scope(self, scope: Scope) -> None:
        """The list's own tag, feed or search was changed or is gone. An open item stays open."""
        if self.pages.currentWidget() is not self.reader:
            self.reader.show_scope(scope)
        elif self.reader.detail.item is None and not self.reader.listing.query:
            self.show_scope(scope)
        elif scope != EVERYTHING:
            self.reader.listing.scope = scope
            self.reader.listing.reload()
            self.sidebar.point_at(scope)

    def _show_source(self, entry: Entry, items: list[int]) -> None:
        self.host.show_items(entry.title, items)
        self.sidebar.tree.pick([entry.key])

    def _offer_menu(self, point: QPoint) -> None:
        tree = self.sidebar.tree
        if entry := tree.entry_at(tree.indexAt(point)):
            context_menu.fill(self._context_menu, self, self.desk, self.feeds, entry)
            if not self._context_menu.isEmpty():
                tree.outline(entry.key)
                self._context_menu.popup(tree.viewport().mapToGlobal(point))

    def _restyle(self) -> None:
        theme.apply(self.desk.library.settings.theme)
        self.commands.bind(self.desk.library.settings.keys)

    def _quit_anyway(self, backup: Path | None) -> None:
        self._closing, self.chosen_backup = True, backup
        self.close()
