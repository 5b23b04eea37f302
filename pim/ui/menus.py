"""The menus: every command of the window, with its default key."""

from functools import partial
from typing import TYPE_CHECKING

from pim import __version__
from pim.ui.dialogs.add_feed import AddFeed
from pim.ui.dialogs.jump import Jump, Target
from pim.ui.dialogs.keys import KeyList
from pim.ui.dialogs.prompts import ask_text, notice
from pim.ui.dialogs.settings import SettingsDialog
from pim.ui.dialogs.starter import StarterFeeds
from pim.ui.measure import zoom
from pim.ui.reader.actions import ReaderActions
from pim.ui.sidebar import context_menu
from pim.ui.sidebar.entries import PAGES, VIEWS
from pim.ui.tags.actions import new_tag
from pim.ui.welcome import PITCH, open_sample

if TYPE_CHECKING:
    from pim.ui.window import Window


def build(window: "Window") -> None:
    reading = ReaderActions(window.desk, window.reader)
    _file(window, reading)
    _edit(window, reading)
    _view(window)
    _go(window, reading)
    _item(window, reading)
    _review(window)
    _help(window)
    for name in ("new_feed", "new_note", "new_bookmark", "new_tag", "import"):
        window.sidebar.add_menu.addAction(window.commands.all[name].action)
    in_list = ("read", "star", "tag", "original", "copy_link", "trash")
    window.reader.offer_in_list([window.commands.all[name].action for name in in_list])


def _file(window: "Window", reading: ReaderActions) -> None:
    c, desk, transfer = window.commands, window.desk, window.transfer
    hint = "The page's text is saved with it, to search and tag."
    c.menu("File")
    c.add("new_feed", "Add a feed…", "Ctrl+L", lambda: AddFeed(window, desk).open())
    c.add("new_note", "New note", "Ctrl+N", reading.new_note)
    bookmark = partial(ask_text, window, "Add a bookmark", hint, "", "Save", window.feeds.save_bookmark)
    c.add("new_bookmark", "Add a bookmark…", "Ctrl+D", bookmark)
    c.add("new_tag", "New tag…", "Ctrl+T", lambda: new_tag(window, desk))
    c.add("starter", "Pick from starter feeds…", "", lambda: StarterFeeds(window, desk).open())
    c.separator()
    c.add("refresh", "Refresh feeds", "R", window.feeds.refresh)
    c.separator()
    c.add("import", "Import files…", "Ctrl+I", transfer.choose_files)
    c.add("import_folder", "Import a folder of notes…", "", transfer.choose_folder)
    c.add("export_jsonl", "Export everything…", "", partial(transfer.choose_export, "jsonl"))
    c.add("export_markdown", "Export as Markdown…", "", partial(transfer.choose_export, "markdown"))
    c.add("export_opml", "Export subscriptions…", "", partial(transfer.choose_export, "opml"))
    c.separator()
    c.add("backup", "Back up now", "", transfer.back_up)
    c.add("restore", "Restore a backup…", "", window.offer_backups)
    c.add("empty_trash", "Empty the trash…", "", reading.empty_trash)
    c.separator()
    c.add("quit", "Quit", "Ctrl+Q", window.close)


def _edit(window: "Window", reading: ReaderActions) -> None:
    c, tree = window.commands, window.sidebar.tree

    def fill_selected() -> None:
        selected.clear()
        for key in tree.picked()[:1]:
            context_menu.fill(selected, window, window.desk, window.feeds, tree.entries[key])
        selected.setEnabled(not selected.isEmpty())

    menu = c.menu("Edit")
    c.add("undo", "Undo", "Ctrl+Z", window.desk.undo)
    c.separator()
    c.add("search", "Search", "/", window.search)
    c.add("save_search", "Save this search or rule…", "Ctrl+S", reading.save_search)
    selected = menu.addMenu("Selected feed, folder, tag or search")
    menu.aboutToShow.connect(fill_selected)
    c.separator()
    c.add("settings", "Settings…", "Ctrl+,", lambda: SettingsDialog(window, window.desk, c).open())


def _view(window: "Window") -> None:
    c, desk, strip = window.commands, window.desk, window.reader.detail.context

    def change(**values: str) -> None:
        desk.act(lambda library: library.change_settings(**values))

    c.menu("View")
    c.add("zoom_in", "Larger text", "Ctrl++", partial(zoom, desk, 1))
    c.add("zoom_out", "Smaller text", "Ctrl+-", partial(zoom, desk, -1))
    c.add("zoom_normal", "Normal text", "Ctrl+0", partial(zoom, desk, 0))
    c.separator()
    c.add("wide", "Wide layout", "", partial(change, layout="wide"))
    c.add("stacked", "Stacked layout", "", partial(change, layout="stacked"))
    c.add("strip", "Show or hide related", "I", lambda: strip.set_open(not strip.is_open()), window.reader)
    c.separator()
    for name, title in (("system", "Follow the system's colours"), ("light", "Light"), ("dark", "Dark")):
        c.add(name, title, "", partial(change, theme=name))


def _go(window: "Window", reading: ReaderActions) -> None:
    c, reader = window.commands, window.reader
    c.menu("Go")
    c.add("jump", "Jump to anything…", "Ctrl+P", lambda: Jump(window, window.desk, _targets(window)).open())
    c.separator()
    c.add("next", "Next item", "J", partial(reader.step, 1), reader)
    c.add("previous", "Previous item", "K", partial(reader.step, -1), reader)
    c.add("next_unread", "Next unread", "N", reading.next_unread, reader)
    c.add("scroll", "Scroll, then next unread", "Space", reading.scroll_on, reader)
    c.separator()
    for number, (name, (_, scope)) in enumerate(VIEWS.items(), 1):
        c.add(name, scope.title, f"Ctrl+{number}", partial(window.show_scope, scope))
    c.separator()
    for number, (name, (_, title)) in enumerate(PAGES.items(), len(VIEWS) + 1):
        c.add(name, title, f"Ctrl+{number}", partial(window.show_page, name))
    c.add("broken", "Broken feeds", "", partial(window.show_page, "broken"))


def _item(window: "Window", reading: ReaderActions) -> None:
    c, reader = window.commands, window.reader
    c.menu("Item")
    c.add("read", "Mark read or unread", "M", reading.toggle_read, reader)
    c.add("star", "Star or unstar", "S", reading.toggle_star, reader)
    c.add("all_read", "Mark all read", "Shift+A", reading.mark_all_read, reader)
    c.separator()
    c.add("tag", "Add a tag", "T", reading.tag, reader)
    c.add_numbered("take", "Take suggestion", reading.take_suggestion, reader)
    c.separator()
    c.add("original", "Open the original", "V", reading.open_original, reader)
    c.add("full_article", "Fetch the full article", "D", reading.fetch_article, reader)
    c.add("copy_link", "Copy the link", "C", reading.copy_link, reader)
    c.separator()
    c.add("quote", "Quote in a note", "Q", reading.quote, reader)
    c.add("preview", "Write or preview a note", "Ctrl+E", reading.toggle_preview, reader)
    c.add("versions", "Earlier versions…", "Ctrl+H", reading.show_versions, reader)
    c.separator()
    c.add("trash", "Trash or restore", "Del", reading.trash, reader)


def _review(window: "Window") -> None:
    c, page = window.commands, window.review
    c.menu("Review")
    c.add("accept", "Accept what is ticked", "Return", page.accept, page)
    c.add_numbered("tick", "Tick suggestion", page.verdict.toggle, page)
    c.add("other_tag", "Add another tag", "T", page.verdict.entry.setFocus, page)
    c.add("none_fit", "None of these fit", "X", page.none_fit, page)
    c.add("skip", "Skip, teaching nothing", "J", partial(page.step, 1), page)
    c.add("back", "Go back", "K", partial(page.step, -1), page)
    c.add("read_on", "Scroll the item", "Space", page.scroll_on, page)


def _help(window: "Window") -> None:
    c = window.commands
    about = f"{PITCH}\n\nVersion {__version__}. This library is in {window.desk.library.folder}."
    c.menu("Help")
    c.add("keys", "Keys", "?", lambda: KeyList(window, c).open())
    c.add("sample", "Open the sample library", "", open_sample)
    c.add("about", "About Eigentag", "", lambda: notice(window, "Eigentag", about).open())


def _targets(window: "Window") -> list[Target]:
    def explore(title: str) -> None:
        window.explore.pick(title)
        window.show_page("explore")

    entries = [entry for entry in window.sidebar.tree.entries.values() if entry.key[0] != "section"]
    places = [
        Target(
            entry.key[1] if entry.key[0] == "tag" else entry.title,
            entry.icon,
            entry.key[0].title(),
            partial(window.go, entry),
        )
        for entry in entries
    ]
    views = [
        Target(view.title, view.icon, "Explore", partial(explore, view.title))
        for view in window.explore.views
    ]
    commands = [
        Target(command.title, "ph.caret-right", command.key, command.action.trigger)
        for name, command in window.commands.all.items()
        if command.action.isEnabled() and command.listed and name not in (*VIEWS, *PAGES, "jump")
    ]
    return places + views + commands
