"""The Meaning page: items like a text, words like a word, and two items side by side."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from pim.api.widgets import Host, button, column, frame, row
from pim_plugins.related.compare_tab import CompareTab
from pim_plugins.related.text_tab import TextTab
from pim_plugins.related.words_tab import WordsTab


class MeaningView(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.text, self.words, self.pair = TextTab(host), WordsTab(host), CompareTab(host)
        tabs = {"Similar to a text": self.text, "Related words": self.words, "Compare two items": self.pair}
        stack, switches = QStackedWidget(), []
        for title, tab in tabs.items():
            stack.addWidget(tab)
            switches.append(switch := button(title, partial(stack.setCurrentWidget, tab)))
            switch.setCheckable(True)
            switch.setAutoExclusive(True)
        switches[0].setChecked(True)
        self.setLayout(column(frame(row(*switches, None, margins=12), "bar"), (stack, 1), spacing=0))
