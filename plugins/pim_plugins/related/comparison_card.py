"""Shows what two items have in common. A word leads to a search, and a topic to its items."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from pim.api import counted
from pim.api.widgets import Chip, Flow, Host, colours, column, frame, label, refill, row, tooltip
from pim_plugins.related.compare import Comparison, Topic, compare


class ComparisonCard(QScrollArea):
    def __init__(
        self, host: Host, key: str, *beside: QWidget | tuple[QWidget, int], margin: int = 12
    ) -> None:
        """`beside` stands after the verdict, on its line."""
        super().__init__()
        self._host, self._key = host, key
        self.verdict, self.words, self.topics = label(role="heading"), Flow(), Flow()
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setSpacing(8)
        for number, (name, chips) in enumerate(
            (("Shared words", self.words), ("Shared topics", self.topics))
        ):
            heading = label(name, "muted")
            heading.setContentsMargins(0, 3, 4, 0)
            grid.addWidget(heading, number, 0, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(chips, number, 1)
        self._details = frame(grid)
        grid.setContentsMargins(0, 0, 0, 0)
        self._details.hide()
        self.setAccessibleName("Comparison")
        self.setWidgetResizable(True)
        top = row(self.verdict, *beside)
        self.setWidget(frame(column(top, self._details, None, margins=(margin, 8, margin, 8)), "page"))

    def compare(self, one: int, other: int) -> None:
        self.say("Comparing…")
        self._host.run(
            self._key, compare, one, other, done=self._show, failed=lambda error: self.say(str(error))
        )

    def say(self, message: str) -> None:
        self._host.cancel(self._key)
        self.verdict.setText(message)
        self._details.hide()

    def _show(self, found: Comparison) -> None:
        self.verdict.setText(f"{found.verdict}, {found.similarity:.0%}")
        refill(self.words, *([self._word(word) for word in found.words] or [_none()]))
        refill(self.topics, *([self._topic(topic) for topic in found.topics] or [_none()]))
        self._details.show()

    def _word(self, word: str) -> QWidget:
        return _chip(word, f"Search for {word}", partial(self._host.search, word))

    def _topic(self, topic: Topic) -> QWidget:
        name = " · ".join(topic.words)
        return _chip(
            name,
            f"Show {counted(len(topic.items))} on {name}",
            partial(self._host.show_items, name, topic.items),
        )


def _chip(text: str, action: str, pressed: Callable[[], object]) -> Chip:
    chip = Chip(text, QColor(colours().accent))
    chip.setAccessibleName(action)
    chip.setToolTip(tooltip(action))
    chip.clicked.connect(lambda: pressed())
    return chip


def _none() -> QWidget:
    made = label("None", "muted")
    made.setContentsMargins(0, 3, 0, 0)
    return made
