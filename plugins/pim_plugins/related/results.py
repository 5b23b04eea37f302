"""What the tabs of the Meaning page share: asking once typing pauses, and a list of items to tag."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtWidgets import QStackedWidget, QWidget

from pim.api import Ids, PimError, TooFewItemsError, counted
from pim.api.widgets import Host, ItemList, Notice, button, column, frame, label, row

PAUSE_MS = 250


def after_typing(parent: QWidget, changed: SignalInstance, ask: Callable[[], object]) -> None:
    timer = QTimer(parent, singleShot=True, interval=PAUSE_MS)
    timer.timeout.connect(ask)
    changed.connect(lambda: timer.start())


class Results(QStackedWidget):
    """Items with ticks, or a word on why there are none."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._workspace, self._title, self._proposed = host.workspace, "", ""
        self.notice, self.items = Notice(), ItemList(host.workspace, "Results", ticks=True)
        self.summary = label(role="muted")
        self.tag = button("", lambda: host.ask_tag(self.items.selected(), self._proposed), "primary")
        read = button("Show in the reader", lambda: host.show_items(self._title, self.items.rows.ids))
        foot = frame(row((self.summary, 1), read, self.tag, margins=12), "foot")
        self.addWidget(self.notice)
        self.addWidget(frame(column(self.items, foot, spacing=0)))
        self.items.picked.connect(host.open_item)
        self.items.selectionModel().selectionChanged.connect(self._count)
        host.changed.connect(self.items.reread)

    def say(self, heading: str, text: str = "") -> None:
        self.notice.say(heading, text)
        self.setCurrentIndex(0)

    def fail(self, error: PimError) -> None:
        self.say("Too few items" if isinstance(error, TooFewItemsError) else "Nothing found", str(error))

    def show_items(
        self, title: str, ids: Ids, ticked: Ids, captions: Mapping[int, str] | None = None, proposed: str = ""
    ) -> None:
        self._title, self._proposed = title, proposed
        ids = self._workspace.folded(ids)
        self.items.show_items(ids, captions)
        self.items.select(ticked)
        self.summary.setText(f"{counted(len(ids))}. Double-click one to read it.")
        self._count()
        self.setCurrentIndex(1)

    def _count(self) -> None:
        ticked = len(self.items.selected())
        self.tag.setText(f"Tag {counted(ticked)}…")
        self.tag.setEnabled(ticked > 0)
