"""Search by meaning: the items most like any text."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from pim.api.widgets import Host, column, frame, label, row
from pim_plugins.related.results import Results, after_typing
from pim_plugins.related.similar import Matches, like_text

SHOWN = 50
TICKED_FROM = 0.75
"""As a share of the best similarity."""
KEY = "similar to a text"


class TextTab(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self.results = host, Results(host)
        self.text = QPlainTextEdit(placeholderText="A question, a paragraph or a whole article")
        self.text.setAccessibleName("Text to find similar items for")
        self.text.setTabChangesFocus(True)
        self.scope = QComboBox()
        self.scope.setAccessibleName("Items to look among")
        self.scope.addItems(["Whole library", ""])
        self.scope.activated.connect(self._ask)
        side = frame(
            column(label("Type or paste any text", "heading"), self.text, self.scope, margins=16), "side"
        )
        side.setFixedWidth(340)
        self.setLayout(row(side, (self.results, 1), spacing=0))
        after_typing(self, self.text.textChanged, self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        title, items = self._host.listed()
        self.scope.setItemText(1, f"{title} ({len(items):,})")
        if self.scope.currentIndex() or self.results.currentWidget() is self.results.notice:
            self._ask()

    def _ask(self) -> None:
        if not (text := self.text.toPlainText().strip()):
            self._host.cancel(KEY)
            self.results.say(
                "Search by meaning",
                "Describe what you are looking for, or paste a text. "
                "The most similar items appear here, even those that use other words.",
            )
            return
        if self.results.currentWidget() is self.results.notice:
            self.results.say("", "Searching…")
        among = self._host.listed()[1] if self.scope.currentIndex() else None
        self._host.run(KEY, like_text, text, SHOWN, among, done=self._show, failed=self.results.fail)

    def _show(self, found: Matches) -> None:
        if not len(found.ids):
            self.results.say("Nothing found", "No item is like this text. Try more words, or other ones.")
            return
        title = f"Like “{' '.join(self.text.toPlainText()[:200].split()[:5])}”"
        ticked = found[found.scores >= TICKED_FROM * found.scores[0]]
        self.results.show_items(title, found.ids, ticked.ids, found.captions)
