"""What an empty list says to do next."""

from functools import partial

from pim.api.widgets import Notice, button
from pim.library.browse import Scope
from pim.ui.commands import Commands
from pim.ui.desk import Desk

BY_STATE = {
    "unread": ("All caught up", "New articles will appear here.", "Refresh", "refresh"),
    "today": ("Nothing today", "Articles and notes from today will appear here.", "Refresh", "refresh"),
    "starred": ("No stars yet", "Press S on an item to keep it here.", "", ""),
    "note": ("No notes yet", "Notes are searched and tagged like articles.", "New note", "new_note"),
    "bookmark": ("No bookmarks yet", "Save any web page with its text.", "Add a bookmark…", "new_bookmark"),
}


def explain(notice: Notice, scope: Scope, query: str, indexing: bool, commands: Commands, desk: Desk) -> None:
    heading, text, title, command = _words(scope, query, indexing)
    card = command == "cards"
    press = partial(desk.card_wanted.emit, scope.tags[-1]) if card else partial(commands.trigger, command)
    notice.say(heading, text, *([button(title, press)] if command else []))


def _words(scope: Scope, query: str, indexing: bool) -> tuple[str, str, str, str]:
    if indexing:
        return "Building the index", "Results will appear here in a moment.", "", ""
    if query or scope.query:
        return "No matches", "All the words must match. Try fewer, or put OR between them.", "", ""
    if scope.trash:
        return "The trash is empty", "Deleted items wait here until you empty it.", "", ""
    if scope.tags:
        return "Nothing tagged yet", "The report card lists the likeliest items.", "Report card", "cards"
    if scope.feed or scope.folder:
        return "No articles yet", "They arrive with the next refresh.", "Refresh", "refresh"
    if scope.ids is not None:
        return "Nothing here yet", "Star and tag what you like, and this list has more to go on.", "", ""
    return BY_STATE.get(
        scope.state or "", ("Nothing here yet", "Start with a feed.", "Add a feed…", "new_feed")
    )
