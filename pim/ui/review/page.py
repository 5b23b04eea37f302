"""The review page. Rows never move: answers re-rank what is still to come, and the best joins the end."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QSplitter, QStackedWidget

from pim.api.widgets import ItemList, Notice, button, column, frame, label, row
from pim.errors import PimError
from pim.jobs.messages import Lane
from pim.library import review
from pim.library.review import Question
from pim.model import Item, Mode, Suggestion
from pim.ui.commands import Commands
from pim.ui.desk import Desk
from pim.ui.links import follow
from pim.ui.plugin_host import PluginHost
from pim.ui.reader.article import ArticleView
from pim.ui.review.verdict import VerdictPanel

AHEAD = 6
"""Items listed below the current one."""


class ReviewPage(QStackedWidget):
    def __init__(self, desk: Desk, host: PluginHost, commands: Commands) -> None:
        super().__init__()
        self._desk, self._commands = desk, commands
        self.queue: list[int] = []
        self.current: int | None = None
        self._offered: dict[int, tuple[Suggestion, ...]] = {}
        self._answered: list[int] = []
        self._spare: list[Question] = []
        """The rest of the latest ranking, which keeps the list full while the next is worked out."""
        self._stale = self._answering = False
        self._shown: object = None
        """The current item's tags, and the library's, as they were when the question was put."""
        self.notice, self.list = Notice(), ItemList(desk.workspace, "Review queue")
        self.list.setSelectionMode(ItemList.SelectionMode.SingleSelection)
        self.article, self.verdict = ArticleView(desk), VerdictPanel(desk, host, commands)
        self.tally, self.advice = label(role="muted"), label(role="muted", wrap=True)
        top = frame(
            column(row(label("Review", "heading"), None, self.tally), self.advice, margins=(16, 12, 12, 12)),
            "bar",
        )
        panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        panes.addWidget(frame(column(top, (self.list, 1), spacing=2)))
        panes.addWidget(frame(column((self.article, 1), self.verdict, spacing=0)))
        panes.setStretchFactor(1, 1)
        panes.setSizes([340, 700])
        self.addWidget(self.notice)
        self.addWidget(panes)
        self.list.moved.connect(self._show)
        self.verdict.entry.left.connect(self.list.setFocus)
        self.article.followed.connect(self._follow)
        desk.learned.connect(self._ask)
        desk.undone.connect(self._take_back)
        desk.changed.connect(self._follow_library)

    def accept(self) -> None:
        if isinstance(focused := QApplication.focusWidget(), QAbstractButton) and not focused.isCheckable():
            focused.click()
        else:
            self._answer(self.verdict.ticked())

    def scroll_on(self) -> None:
        if isinstance(focused := QApplication.focusWidget(), QAbstractButton):
            focused.click()
        else:
            self.article.scroll_on()

    def none_fit(self) -> None:
        self._answer([])

    def step(self, rows: int) -> None:
        """Going on without an answer teaches nothing."""
        if self.current is None:
            return
        if (target := self.queue.index(self.current) + rows) < len(self.queue):
            self.list.go_to_row(target)
        else:
            self.current = None
            self._wait()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.queue, self._answered, self._spare, self.current = [], [], [], None
            self._wait()

    def _wait(self) -> None:
        self.notice.say("", "Choosing what to ask…")
        self.setCurrentIndex(0)
        self._ask()

    def _answer(self, tags: list[str]) -> None:
        item = self.current
        if item is None or self._follow_library():
            return
        self._answering = True
        done = self._desk.act(review.answer, item, tags, self._offered[item])
        self._answering = False
        if done:
            self._answered = [*(each for each in self._answered if each != item), item]
            self.step(1)
            self._ask()

    def _follow_library(self) -> bool:
        """Put the question again if a command, the sidebar or the worker changed it. True if so."""
        self.list.reread()
        if self.current is None or self._answering or not self.isVisible():
            return False
        present, at = self._desk.library.catalog().everything(), self.queue.index(self.current)
        self._spare = [question for question in self._spare if present[question.item]]
        if not present[self.queue[at:]].all():
            gone = not present[self.current]
            self.queue[at + 1 :] = [item for item in self.queue[at + 1 :] if present[item]]
            self._fill()
            self.list.go_to_row(at)
            if gone:
                self.step(1)
                return True
        if self._state(self._desk.workspace.item(self.current)) == self._shown:
            return False
        self._show(self.current)
        return True

    def _state(self, item: Item) -> tuple[object, ...]:
        return item.tags, item.automatic, item.rejected, self._valid(item)

    def _valid(self, item: Item) -> tuple[Suggestion, ...]:
        """Its suggestions, less those that a rejection, a rename or a tag's mode has overtaken."""
        names = {tag.name for tag in self._desk.workspace.tags() if tag.mode != Mode.OFF}
        refused = () if item.id in self._answered else item.rejected
        return tuple(each for each in self._offered[item.id] if each.tag in names and each.tag not in refused)

    def _ask(self) -> None:
        if not self.isVisible():
            return
        self._stale = self._desk.jobs.is_running("review")
        if not self._stale:
            coming = self.queue[self.queue.index(self.current) + 1 :] if self.current is not None else []
            self._desk.jobs.run(
                "review", Lane.QUICK, review.rerank, self.queue, coming, done=self._got, failed=self._failed
            )

    def _got(self, ranked: tuple[list[Question], list[Question]]) -> None:
        coming, self._spare = ranked
        self._offered |= {
            q.item: q.suggestions for q in coming if q.item not in (self.current, *self._answered)
        }
        first = len(self.queue)
        self._fill()
        if self.current is None and first < len(self.queue):
            self.setCurrentIndex(1)
            self.list.clearSelection()
            self.list.go_to_row(first)
            self.list.setFocus()
        elif self.current is None:
            self._finish()
        if self._stale:
            self._ask()

    def _fill(self) -> None:
        position = len(self.queue) - 1 if self.current is None else self.queue.index(self.current)
        while self._spare and len(self.queue) <= position + AHEAD:
            if (question := self._spare.pop(0)).item not in self.queue:
                self.queue.append(question.item)
                self._offered[question.item] = question.suggestions
        self.list.show_items(self.queue, dict.fromkeys(self._answered, "✓ Reviewed"))
        self.list.rows.suggestions = self._offered
        self.tally.setText(f"{len(self._answered):,} done" if self._answered else "")

    def _show(self, id: int) -> None:
        self.current = id
        for item in self._desk.library.store.reader.load([id]):
            self.article.show_item(item)
            self._offered[id] = self._valid(item)
            self._shown = self._state(item)
            self.verdict.ask(item, self._offered[id])
        self._fill()
        self.list.scrollTo(self.list.rows.index(min(self.queue.index(id) + 2, len(self.queue) - 1)))
        self.list.scrollTo(self.list.currentIndex())
        if not self._spare:  # Skipping uses up a ranking too.
            self._ask()
        self.advice.setText(review.needs(self._desk.library) or "")
        self.advice.setVisible(bool(self.advice.text()))

    def _take_back(self) -> None:
        reviewed = self._desk.library.catalog().mask("is", "reviewed")
        if self.isVisible() and self._answered and not reviewed[self._answered[-1]]:
            item = self._answered.pop()
            self.setCurrentIndex(1)
            self.list.go_to_row(self.queue.index(item))
            self._show(item)
            self._ask()

    def _finish(self) -> None:
        if self._desk.library.catalog().everything().any():
            self.notice.say("Nothing left to review", "New items will be here with their suggestions.")
        else:
            add = button("Add a feed…", lambda: self._commands.trigger("new_feed"), "primary")
            self.notice.say("Nothing to review", review.needs(self._desk.library) or "", add)

    def _failed(self, error: PimError) -> None:
        if self.current is None:
            self.notice.say("No suggestions just now", str(error), button("Try again", self._wait))

    def _follow(self, address: str) -> None:
        if self.current is not None:
            follow(self._desk, self._desk.workspace.item(self.current), address)
