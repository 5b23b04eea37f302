"""What a right click offers on a feed, folder, tag or saved search."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from pim.library import browse, marks, rules, subscriptions
from pim.library.browse import Scope
from pim.ui.desk import Desk
from pim.ui.dialogs.feed_settings import FeedSettings
from pim.ui.dialogs.prompts import ask_text
from pim.ui.dialogs.saved_search import SavedSearchDialog
from pim.ui.feeds import Feeds
from pim.ui.sidebar.entries import Entry
from pim.ui.tags.actions import tag_actions

Actions = dict[str, Callable[[], object]]


def fill(menu: QMenu, window: QWidget, desk: Desk, feeds: Feeds, entry: Entry) -> None:
    kind, name = entry.key
    actions: Actions = {}
    if entry.scope and not entry.scope.trash:
        scope: Scope = entry.scope
        actions["Mark all read"] = lambda: desk.act_aloud(marks.mark_read, browse.rows(desk.library, scope))
    if kind == "feed":
        actions |= _feed(window, desk, feeds, int(name))
    elif kind == "folder":
        actions |= _folder(window, desk, name)
    elif kind == "tag":
        actions |= {"Report card": lambda: desk.card_wanted.emit(name), **tag_actions(window, desk, name)}
    elif kind == "search":
        search = next(each for each in desk.library.store.searches.all() if each.name == name)
        actions["Edit…"] = lambda: SavedSearchDialog(window, desk, search).open()
        actions["Delete"] = lambda: desk.act_aloud(rules.delete, name)
    menu.clear()
    for title, run in actions.items():
        menu.addAction(title).triggered.connect(lambda _=False, run=run: run())


def _feed(window: QWidget, desk: Desk, feeds: Feeds, id: int) -> Actions:
    feed = desk.library.store.feeds.get(id)
    return {
        "Refresh": lambda: feeds.refresh([id]),
        "Resume" if feed.paused else "Pause": lambda: desk.act_aloud(
            subscriptions.pause, id, not feed.paused
        ),
        "Rename, move and options…": lambda: FeedSettings(window, desk, feed).open(),
        "Unsubscribe": lambda: desk.act_aloud(subscriptions.unsubscribe, id),
    }


def _folder(window: QWidget, desk: Desk, path: str) -> Actions:
    def rename(new: str) -> bool:
        desk.renamed.emit(path, new)
        return desk.act_aloud(subscriptions.rename_folder, path, new)

    return {
        "Rename…": lambda: ask_text(
            window, "Rename folder", "A slash nests it: Work/News.", path, "Rename", rename
        ),
        "Remove folder, keep its feeds": lambda: desk.act_aloud(subscriptions.remove_folder, path),
    }
