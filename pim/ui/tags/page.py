"""Report cards, and reviewing one tag across the whole archive."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSplitter, QStackedWidget, QTabBar

from pim.api.widgets import ItemList, Notice, button, column, frame, icon, label, row, tag_colour
from pim.contracts import SHOWN_FROM
from pim.jobs.messages import Lane
from pim.library import reports, review
from pim.library.reports import ReportCard
from pim.model import Tag, is_under
from pim.ui.desk import Desk
from pim.ui.tags.actions import new_tag
from pim.ui.tags.card import Card


class TagsPage(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._tags = desk, list[Tag]()
        self.name = ""
        self._candidates: dict[int, float] | None = None
        self._suspects: tuple[int, ...] = ()
        notice = Notice()
        make = button("New tag…", lambda: new_tag(self, desk), "primary")
        notice.say("No tags yet", "Tag an item as you read, or make a tag from its name alone.", make)
        self.names, self.card = QListWidget(), Card(desk)
        self.names.setAccessibleName("Tags")
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tabs, self.list = (
            QTabBar(expanding=False),
            ItemList(desk.workspace, "Items to judge", compact=True, ticks=True),
        )
        self.tabs.setAccessibleName("Items to judge")
        self.tabs.addTab("Likeliest items")
        self.tabs.addTab("May be wrongly tagged")
        self.hint = label(role="muted")
        self.fits = button("These fit", lambda: self._answer(True), "primary")
        self.misfits = button("These don't fit", lambda: self._answer(False))
        self._all = button("Tick all", self._tick_all, "link")
        foot = frame(row(self._all, (self.hint, 1), self.misfits, self.fits, margins=12), "foot")
        head = frame(
            row(
                label("Tags", "heading"), None, button("New tag…", make.click, "link"), margins=(16, 8, 8, 8)
            ),
            "bar",
        )
        panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        panes.addWidget(frame(column(head, column(self.names, margins=(6, 0, 4, 0)), spacing=4)))
        panes.addWidget(
            frame(
                column(
                    self.card,
                    frame(row(self.tabs, None, margins=(8, 0, 0, 0)), "bar"),
                    (self.list, 1),
                    foot,
                    spacing=0,
                )
            )
        )
        panes.setStretchFactor(1, 1)
        panes.setSizes([240, 800])
        self.addWidget(notice)
        self.addWidget(panes)
        self.setFocusProxy(self.names)
        self.names.currentTextChanged.connect(self._pick)
        self.tabs.currentChanged.connect(self._show_items)
        self.list.picked.connect(desk.item_wanted)
        self.list.selectionModel().selectionChanged.connect(self._count)
        desk.changed.connect(self._follow)
        desk.learned.connect(lambda: self._load(candidates=not self._candidates))
        desk.undone.connect(lambda: self._load(candidates=True))

    def show_tag(self, name: str) -> None:
        """A parent that only groups tags shows the first of them."""
        self._follow()
        self.names.setCurrentRow(next((n for n, tag in enumerate(self._tags) if is_under(tag.name, name)), 0))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._follow()
            self._load(candidates=True)

    def _follow(self) -> None:
        tags = self._desk.workspace.tags() if self.isVisible() else self._tags
        self.setCurrentIndex(bool(tags))
        if tags == self._tags:
            return
        self._tags, row_before = tags, self.names.currentRow()
        self.names.blockSignals(True)
        self.names.clear()
        for tag in tags:
            QListWidgetItem(
                icon("ph.tag-simple-fill", tag_colour(tag.name, [tag]).name()), tag.name, self.names
            )
        self.names.blockSignals(False)
        names = [tag.name for tag in tags]
        self.names.setCurrentRow(
            names.index(self.name) if self.name in names else min(max(row_before, 0), len(tags) - 1)
        )

    def _pick(self, name: str) -> None:
        new, self.name = name != self.name, name
        if new and name:
            self._candidates, self._suspects = None, ()
            self.card.show_card(reports.records(self._desk.library, name)[0])
            self._show_items()
        self._load(candidates=new)

    def _load(self, candidates: bool) -> None:
        """The list is read again only on request, so that it holds still while it is ticked."""
        if self.isVisible() and self.name in [tag.name for tag in self._desk.workspace.tags()]:
            jobs = self._desk.jobs
            jobs.run("card", Lane.QUICK, reports.cards, self.name, done=self._got_card)
            if candidates:
                jobs.run("candidates", Lane.QUICK, review.candidates, self.name, done=self._got_candidates)

    def _got_card(self, cards: list[ReportCard]) -> None:
        self.card.show_card(cards[0])
        changed, self._suspects = cards[0].suspects != self._suspects, cards[0].suspects
        if changed and self.tabs.currentIndex():
            self._show_items()

    def _got_candidates(self, candidates: dict[int, float]) -> None:
        self._candidates = candidates
        if not self.tabs.currentIndex():
            self._show_items()

    def _show_items(self) -> None:
        best = {} if self.tabs.currentIndex() else self._candidates or {}
        self.list.show_items(
            self._suspects if self.tabs.currentIndex() else list(best),
            {i: f"{c:.0%}" for i, c in best.items()},
        )
        self.list.select([item for item, confidence in best.items() if confidence >= SHOWN_FROM])
        self.list.scrollToTop()
        self._count()

    def _tick_all(self) -> None:
        self.list.select([] if len(self.list.selected()) else self.list.rows.ids)

    def _count(self) -> None:
        ticked, listed = len(self.list.selected()), len(self.list.rows.ids)
        nothing = "Looking…" if self._candidates is None else "None found."
        self.hint.setText(f"{ticked} of {listed} ticked. Double-click to read." if listed else nothing)
        self._all.setText("Untick all" if ticked else "Tick all")
        self._all.setVisible(listed > 0)
        for each in (self.fits, self.misfits):
            each.setEnabled(ticked > 0)

    def _answer(self, fits: bool) -> None:
        if self._desk.act_aloud(review.answer_tag, self.name, self.list.selected().tolist(), fits):
            self._candidates, self._suspects = None, ()
            self._show_items()
            self._load(candidates=True)
