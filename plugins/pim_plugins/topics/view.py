"""The Topics page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSlider

from pim.api import counted
from pim.api.widgets import (
    AnalysisPage,
    Host,
    ItemList,
    button,
    colours,
    column,
    frame,
    label,
    row,
    series_colour,
)
from pim_plugins.topics import lda
from pim_plugins.topics.analysis import Topic, Topics, find_topics
from pim_plugins.topics.bars import Bar, Bars
from pim_plugins.topics.bubble_map import BubbleMap
from pim_plugins.topics.charts import CountCurve, Course
from pim_plugins.topics.limits import MOST_TOPICS

BARS = 30
CAPTIONS = 2000


class TopicsView(AnalysisPage):
    found: Topics

    def __init__(self, host: Host) -> None:
        super().__init__(host, find_topics, "topics.png")
        self.count = QComboBox()
        self.count.setAccessibleName("Number of topics")
        self.count.addItem("As many as fit best")
        for count in range(2, MOST_TOPICS + 1):
            self.count.addItem(counted(count, "topic"), count)
        self.count.setStyleSheet("combobox-popup: 0")  # A list that scrolls, not one as high as the screen.
        self.count.activated.connect(lambda: self.start())
        self.controls.addWidget(self.count)

        self.map, self.curve, self._check = BubbleMap(), CountCurve(), label(role="muted", wrap=True)
        self._heading, self._coherence = label(role="heading"), label("— coherence")
        key = row(label("Why this many", "heading"), None, self._coherence, label("— overlap", "muted"))
        self._why = frame(column(key, self.curve, spacing=0))
        overview = column(self._heading, (self.map, 1), self._why, self._check, margins=16)

        self._name, self._facts, self.bars = (
            label(role="title"),
            label(role="muted"),
            Bars("The topic's words"),
        )
        self.relevance = QSlider(Qt.Orientation.Horizontal)
        self.relevance.setMaximum(100)
        self.relevance.setValue(round(100 * lda.RELEVANCE))
        self.relevance.setAccessibleName("Relevance: distinctive or frequent words first")
        slider = row(label("Distinctive", "muted"), (self.relevance, 1), label("Frequent", "muted"))
        words = column(
            label("Words", "heading"), (self.bars, 1), label("Grey: in all topics", "muted"), slider
        )

        self.course, self.items = Course(), ItemList(host.workspace, "The topic's best items", compact=True)
        self._over_time = frame(column(label("Share over time", "heading"), self.course, spacing=0))
        self.tag = button("Tag…", lambda: host.ask_tag(self.topic.items, self.topic.words[0]), "primary")
        self.read = button("Read", lambda: host.show_items(f"Topic: {self.topic.name}", self.topic.items))
        examples = column(self._over_time, label("Best items", "heading"), (self.items, 1))

        head = row((column(self._name, self._facts, spacing=2), 1), self.read, self.tag)
        detail = column(
            head, (row((frame(words), 2), (frame(examples), 3), spacing=20), 1), margins=16, spacing=16
        )
        self.set_body(frame(row((frame(overview), 2), (frame(detail), 3), spacing=0), "page"))
        self.map.chosen.connect(self._show_topic)
        self.relevance.valueChanged.connect(self._show_words)
        self.items.picked.connect(host.open_item)
        host.changed.connect(self.items.reread)
        host.restyled.connect(self._restyle)
        self._restyle()

    @property
    def topic(self) -> Topic:
        return self.found.topics[self.map.current]

    def options(self) -> tuple[int | None]:
        return (self.count.currentData(),)

    def show_result(self, result: Topics) -> None:
        self.found = result
        self._heading.setText(
            f"{counted(len(result.topics), 'topic')}, sized by share, with similar ones near"
        )
        self._check.setText(str(result.halves or ""))
        self._why.setVisible(bool(result.trials))
        self._over_time.setVisible(len(result.dates) > 1)
        self.curve.show_trials(result.trials)
        self.map.show_topics(result)

    def _show_topic(self, number: int) -> None:
        topic = self.topic
        self._name.setText(topic.name)
        self._facts.setText(f"{topic.share:.0%} of the items · coherence {topic.coherence:.2f}")
        self.tag.setText(f"Tag {counted(len(topic.items))}…")
        for each in (self.tag, self.read):
            each.setEnabled(len(topic.items) > 0)
        shares = zip(topic.items[:CAPTIONS].tolist(), topic.item_shares, strict=False)
        captions = {item: f"{share:.0%}" for item, share in shares}
        self.items.show_items(self.host.workspace.folded(topic.items), captions)
        self.items.scrollToTop()
        self.course.show_course(self.found.dates, self.found.course[number], series_colour(number))
        self._show_words()

    def _show_words(self) -> None:
        drawn, totals = self.found.drawn[self.map.current], self.found.drawn.sum(axis=0)
        best = lda.top_terms(drawn, totals, BARS, self.relevance.value() / 100)
        colour = series_colour(self.map.current)
        self.bars.show_bars(
            [Bar(self.found.terms[t], float(drawn[t]), float(totals[t]), colour) for t in best]
        )

    def _restyle(self) -> None:
        self._coherence.setStyleSheet(f"color: {colours().accent}")
        self.curve.redraw()
        self.course.redraw()
