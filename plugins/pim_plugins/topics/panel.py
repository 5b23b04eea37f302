"""An item's mixture of topics, beside the item."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from pim.api import Item, PimError, Progress, Workspace
from pim.api.widgets import Host, button, column, frame, label, row, series_colour
from pim_plugins.topics.bars import Bar, Bars

Parts = list[tuple[int, str, float]]


def mixture(workspace: Workspace, item: int, progress: Progress) -> Parts | None:
    """The jobs import late and return plain values, so that the window need not load scipy."""
    from pim_plugins.topics import mixing

    return mixing.mixture(workspace, item, progress)


def first_model(workspace: Workspace, progress: Progress) -> None:
    from pim_plugins.topics.analysis import find_topics

    find_topics(workspace, None, None, progress)


class TopicsPanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._item = host, 0
        self.bars, self.message = Bars("This item's topics"), label(role="muted", wrap=True)
        self.find_topics = button("Find topics", self._find)
        self.find_topics.hide()
        self._empty = frame(column(self.message, row(self.find_topics, None), None))
        self.setLayout(column(self.bars, self._empty, margins=(16, 8, 16, 8)))

    def show_item(self, item: Item) -> None:
        self._item = item.id
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        """The Topics page may have found other topics meanwhile."""
        if self._item:
            self._ask()

    def _ask(self) -> None:
        self._host.run("topics.mixture", mixture, self._item, done=self._show, failed=self._fail)

    def _find(self) -> None:
        self._host.run(
            "topics.first",
            first_model,
            done=lambda _: self._ask(),
            failed=self._fail,
            progress=lambda step, done, total: self._say(f"{step}…"),
        )

    def _show(self, parts: Parts | None) -> None:
        self.bars.show_bars(
            [Bar(f"{share:.0%}  {name}", share, 1, series_colour(n)) for n, name, share in parts or []]
        )
        if parts is None:
            self._say("Find the library's topics to see which of them each item is about.", offer=True)
        else:
            self._say("" if parts else "This item has none of the topics' words.")

    def _fail(self, error: PimError) -> None:
        self._say(str(error))

    def _say(self, message: str, offer: bool = False) -> None:
        self.message.setText(message)
        self.find_topics.setVisible(offer)
        self._empty.setVisible(bool(message))
        self.bars.setVisible(not message)
