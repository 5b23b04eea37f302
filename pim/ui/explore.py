"""The plugins' views, as tabs. Each is made when it is first opened."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from pim.api.widgets import Notice, column, frame, row
from pim.api.widgets.basics import menu_text
from pim.ui.plugin_host import PluginHost, PluginSlot

ORDER = {title: place for place, title in enumerate(("Clusters", "Topics", "Map", "Tag map", "Meaning"))}
"""Outside plugins' views come after these."""


class Explore(QWidget):
    def __init__(self, host: PluginHost) -> None:
        super().__init__()
        self._host = host
        self.views = sorted(host.contributions("view"), key=lambda view: ORDER.get(view.title, len(ORDER)))
        self._made: dict[int, PluginSlot] = {}
        self.tabs, self._stack, notice = QTabBar(expanding=False), QStackedWidget(), Notice()
        self.tabs.setAccessibleName("Ways to explore")
        for view in self.views:
            self.tabs.addTab(menu_text(view.title))
        notice.say(
            "Nothing to explore with", "Switch on the plugins for clusters, topics and maps in Settings."
        )
        self._stack.addWidget(notice)
        self.setLayout(
            column(frame(row(self.tabs, None, margins=(8, 4, 0, 0)), "bar"), (self._stack, 1), spacing=0)
        )
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(self._open)

    def pick(self, title: str) -> None:
        self.tabs.setCurrentIndex([view.title for view in self.views].index(title))

    def view(self) -> QWidget | None:
        content: QWidget | None = self._made[self.tabs.currentIndex()].content
        return content

    def showEvent(self, event: QShowEvent) -> None:
        self._open()

    def _open(self) -> None:
        tab = self.tabs.currentIndex()
        if tab < 0 or not self.isVisible():
            return
        if tab not in self._made:
            self._made[tab] = self._host.slot(self.views[tab])
            self._stack.addWidget(self._made[tab])
        self._stack.setCurrentWidget(self._made[tab])
