"""What the user does to the items in the reader."""

from collections.abc import Callable

from PySide6.QtWidgets import QAbstractButton, QApplication

from pim.jobs.messages import Lane
from pim.library import browse, marks, notes
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Ids, SavedSearch
from pim.ui.desk import Desk
from pim.ui.dialogs.prompts import ask_tag, confirm
from pim.ui.dialogs.saved_search import SavedSearchDialog
from pim.ui.links import open_outside
from pim.ui.notes.versions import VersionsDialog
from pim.ui.reader.page import Reader
from pim.ui.sidebar.entries import NOTES, UNREAD


class ReaderActions:
    def __init__(self, desk: Desk, reader: Reader) -> None:
        self._desk, self._reader, self._detail = desk, reader, reader.detail

    def next_unread(self) -> None:
        if self._reader.next_unread():
            return
        catalog = self._desk.library.catalog()
        if catalog.count(catalog.mask("is", "unread")):
            self._desk.scope_wanted.emit(UNREAD)
            self._reader.next_unread()
        else:
            self._desk.say("Everything is read.")

    def scroll_on(self) -> None:
        if isinstance(focused := QApplication.focusWidget(), QAbstractButton):
            focused.click()
        elif self._detail.item is None or self._detail.is_editing() or not self._detail.article.scroll_on():
            self.next_unread()

    def toggle_read(self) -> None:
        self._toggle("read", marks.mark_read)

    def toggle_star(self) -> None:
        self._toggle("starred", marks.star)

    def mark_all_read(self) -> None:
        ids = self._reader.listing.ids
        unread = ids[self._desk.library.catalog().mask("is", "unread")[ids]]
        if self._desk.act_aloud(marks.mark_read, unread):
            self._reader.listing.reload()

    def trash(self) -> None:
        items, row = self._reader.chosen(), self._reader.list.currentIndex().row()
        if len(items) and self._detail.editor.save():
            catalog = self._desk.library.catalog()
            restore = catalog.trash()[items].all()
            items = items if restore else catalog.with_copies(items)
            if self._desk.act_aloud(marks.trash, items, not restore) and self._detail.show_item(None):
                self._reader.list.go_to_row(min(row, len(self._reader.listing.ids) - 1))

    def empty_trash(self) -> None:
        count = int(self._desk.library.catalog().trash().sum())
        text = f"{counted(count)} will be deleted for good. This is the one step that can't be undone."
        confirm(self._reader, "Empty the trash", text, "Delete", lambda: self._desk.act(marks.empty_trash))

    def tag(self) -> None:
        if self._detail.item:
            self._detail.tags.entry.setFocus()
        elif len(items := self._reader.chosen()):
            ask_tag(self._reader, self._desk, items, removable=True)

    def take_suggestion(self, number: int) -> None:
        if self._detail.item:
            self._detail.tags.take(number)

    def open_original(self) -> None:
        if self._detail.item and self._detail.item.url:
            open_outside(self._desk, self._detail.item.url)

    def copy_link(self) -> None:
        if self._detail.item and self._detail.item.url:
            QApplication.clipboard().setText(self._detail.item.url)
            self._desk.say("Link copied.")

    def fetch_article(self) -> None:
        from pim.library import pages

        if item := self._detail.item:
            self._desk.jobs.run(
                f"article {item.id}", Lane.LONG, pages.fetch_article, item.id, shown="Fetching the article"
            )

    def new_note(self) -> None:
        if self._detail.show_item(None):
            self._write(notes.create(self._desk.library))
            self._detail.editor.title.setFocus()

    def quote(self) -> None:
        """Into the note that already quotes this item, or else a new one."""
        item = self._detail.item
        if item is None or self._detail.is_editing():
            return
        if not (selection := self._detail.article.selection()):
            self._desk.say("Select a passage first.")
            return
        library = self._desk.library
        self._write(notes.quote(library, item.id, selection, notes.quoting(library, item.id)), stay=True)
        self._detail.editor.go_to_end()

    def toggle_preview(self) -> None:
        self._detail.set_preview(self._detail.is_editing())

    def show_versions(self) -> None:
        item = self._detail.item
        if item and self._detail.editor.save():
            VersionsDialog(self._reader, self._desk, item.id).open()

    def save_search(self) -> None:
        if self._detail.editor.isAncestorOf(QApplication.focusWidget() or self._reader):
            self._detail.editor.save()  # Ctrl+S, out of habit.
            return
        listing = self._reader.listing
        query = listing.query
        if (
            listing.search.is_typing()
            and len(listing.ids)
            and not len(browse.find(self._desk.library, query))
        ):
            query += "*"  # It matched only because its last word was unfinished.
        SavedSearchDialog(self._reader, self._desk, SavedSearch(listing.query, query), new=True).open()

    def _write(self, note: int, stay: bool = False) -> None:
        if not stay:
            self._desk.scope_wanted.emit(NOTES)
        self._desk.item_wanted.emit(note)
        self._detail.set_preview(False)

    def _toggle(self, state: str, service: Callable[[Library, Ids, bool], None]) -> None:
        if len(items := self._reader.chosen()):
            act = self._desk.act if len(items) == 1 else self._desk.act_aloud
            act(service, items, not self._desk.library.catalog().mask("is", state)[items].all())
