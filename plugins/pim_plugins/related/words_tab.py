"""A word's nearest words, and what a search finds when they may stand for it."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QProgressBar, QScrollArea, QWidget

from pim.api import PimError, Progress, Workspace
from pim.api.widgets import Host, button, column, frame, label, refill, row, tooltip
from pim_plugins.related.results import Results, after_typing
from pim_plugins.related.search import Widened, near_words, widened

SHOWN = 15
KEY = "related words"

Neighbourhood = tuple[list[tuple[str, float]], Widened]


def neighbourhood(workspace: Workspace, word: str, progress: Progress) -> Neighbourhood:
    return near_words(workspace, word, SHOWN, progress), widened(workspace, word, progress)


class WordsTab(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self.results, self._near = host, Results(host), column(spacing=0)
        self.word = QLineEdit(placeholderText="A word", clearButtonEnabled=True)
        self.word.setAccessibleName("Word to find related words for")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName("Related words")
        scroll.setWidget(frame(column(self._near, None), "side"))
        side = frame(column(label("Type a word", "heading"), self.word, scroll, margins=16), "side")
        side.setFixedWidth(340)
        self.setLayout(row(side, (self.results, 1), spacing=0))
        after_typing(self, self.word.textChanged, self._ask)
        self._ask()

    def _ask(self) -> None:
        if word := self.word.text().strip():
            self._host.run(KEY, neighbourhood, word, done=partial(self._show, word), failed=self._fail)
            return
        self._host.cancel(KEY)
        refill(self._near)
        self.results.say(
            "Related words",
            "See which words your library uses in the same company. Click one to search for it.",
        )

    def _fail(self, error: PimError) -> None:
        refill(self._near)
        self.results.fail(error)

    def _show(self, word: str, found: Neighbourhood) -> None:
        near, search = found
        refill(self._near, *(self._row(*pair) for pair in near))
        self.results.show_items(f"{word} · widened", search.ids, search.ids, proposed=word)
        others = [other for added in search.added.values() for other in added]
        self.results.summary.setText(
            f"Items with {' or '.join([word, ', '.join(others)] if others else [word])}"
        )

    def _row(self, word: str, cosine: float) -> QWidget:
        link = button(word, partial(self._host.search, word), "link")
        link.setToolTip(tooltip(f"Search for {word}"))
        bar = QProgressBar(textVisible=False, value=round(100 * cosine))
        bar.setAccessibleName(f"Closeness of {word}")
        bar.setFixedWidth(90)
        return frame(row(link, None, bar, label(f"{cosine:.2f}", "muted"), margins=(0, 0, 8, 0)))
