"""The third pane: one item's tags and tools, its text or its editor, and what surrounds it."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedWidget

from pim.api.widgets import Notice, column, frame, row, tool
from pim.errors import NotFoundError
from pim.model import Item, Kind
from pim.ui.commands import Commands
from pim.ui.desk import Desk
from pim.ui.links import follow
from pim.ui.notes.editor import NoteEditor
from pim.ui.plugin_host import PluginHost
from pim.ui.reader.article import ArticleView
from pim.ui.reader.context import Context
from pim.ui.reader.tag_bar import TagBar
from pim.ui.suggestions import Suggestions

if TYPE_CHECKING:
    from pim.index.snippets import Highlighter

TOOLS = {
    "star": ("ph.star", "Star"),
    "full_article": ("ph.article", "Fetch the full article"),
    "original": ("ph.arrow-square-out", "Open the original"),
    "preview": ("ph.eye", "Switch between writing and preview"),
    "versions": ("ph.clock-counter-clockwise", "Earlier versions"),
    "trash": ("ph.trash", "Move to the trash, or restore"),
}


class Detail(QStackedWidget):
    def __init__(self, desk: Desk, host: PluginHost, suggestions: Suggestions, commands: Commands) -> None:
        super().__init__()
        self._desk, self._previewing = desk, False
        self.item: Item | None = None
        self.notice, self.article, self.editor = Notice(), ArticleView(desk), NoteEditor(desk)
        self.tags, self.context = TagBar(desk, host, suggestions), Context(desk, host)
        self._tools = {name: tool(*look, partial(commands.trigger, name)) for name, look in TOOLS.items()}
        self._body = QStackedWidget()
        self._body.addWidget(self.article)
        self._body.addWidget(self.editor)
        bar = frame(row((self.tags, 1), *self._tools.values(), margins=(16, 8, 8, 8), spacing=2), "bar")
        self.addWidget(self.notice)
        self.addWidget(frame(column(bar, (self._body, 1), self.context, spacing=0)))
        self.setMinimumSize(340, 200)
        self.article.followed.connect(lambda address: self.item and follow(desk, self.item, address))
        self.editor.followed.connect(self.article.followed)
        self.article.quoted.connect(lambda: commands.trigger("quote"))
        desk.changed.connect(self._reread)

    def show_item(self, id: int | None, highlighter: "Highlighter | None" = None) -> bool:
        """False if the note on screen can't be saved, in which case it stays."""
        if self.item and self.item.id == id:
            return True
        if not self.editor.leave():
            return False
        # A list may still hold an item that has just gone, such as a note that was left blank.
        self.item = next(iter(self._desk.library.store.reader.load([] if id is None else [id])), None)
        self.setCurrentIndex(self.item is not None)
        if self.item:
            self._show(self.item)
            self._show_state(self.item)
            if highlighter and not self.is_editing():
                text = self.article.toPlainText()
                self.article.highlight(highlighter.spans(text), text)
        return True

    def is_editing(self) -> bool:
        return self.item is not None and self._body.currentWidget() is self.editor

    def set_preview(self, previewing: bool) -> None:
        if self.item and self.item.kind == Kind.NOTE and self.editor.save():
            self._previewing, self.item = previewing, self._desk.library.store.reader.get(self.item.id)
            self._show(self.item)
            self._show_state(self.item)
            (self.editor.body if self.is_editing() else self.article).setFocus()

    def _show(self, item: Item) -> None:
        editing = item.kind == Kind.NOTE and not item.trashed and not (self._previewing and item.text)
        self._body.setCurrentWidget(self.editor if editing else self.article)
        if editing:
            self._previewing = False
            self.editor.show_note(item)
        else:
            self.article.show_item(item)
        self.context.show_item(item)

    def _show_state(self, item: Item) -> None:
        self.tags.show_item(item)
        note, tools = item.kind == Kind.NOTE, self._tools
        tools["star"].set_icon(*(("ph.star-fill", "star") if item.starred else ("ph.star",)))
        tools["trash"].set_icon("ph.arrow-counter-clockwise" if item.trashed else "ph.trash")
        tools["preview"].set_icon("ph.eye" if self.is_editing() else "ph.pencil-simple")
        linked = bool(item.url)
        for name, shown in (
            ("full_article", linked and not note),
            ("original", linked),
            ("preview", note),
            ("versions", note),
        ):
            tools[name].setVisible(shown)

    def _reread(self) -> None:
        if self.item is None:
            return
        try:
            before, self.item = self.item, self._desk.library.store.reader.get(self.item.id)
        except NotFoundError:
            self.show_item(None)
            return
        now, catalog = self.item, self._desk.library.catalog()
        if not (catalog.everything()[now.id] or now.trashed):  # It left with its feed.
            self.show_item(None)
            return
        if replace(before, title=now.title, text=now.text, html=now.html, trashed=now.trashed) != before:
            self._show(now)
        self._show_state(now)
