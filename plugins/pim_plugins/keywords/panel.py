"""An item's keywords as chips. A click tags the item."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea

from pim.api import Item, tag_key
from pim.api.widgets import Chip, ChipKind, Flow, Host, column, frame, label, refill, tag_colour, tooltip
from pim_plugins.keywords.keywords import Keyword
from pim_plugins.keywords.proposals import keywords_with_tags

HEADINGS = {"phrase": "Phrases", "name": "Names", "date": "Dates"}


class KeywordsPanel(QScrollArea):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._item, self._found = host, 0, list[tuple[Keyword, str]]()
        self._failed = False
        self.message = label(role="muted", wrap=True)
        self._rows = {kind: (label(heading, "muted"), Flow()) for kind, heading in HEADINGS.items()}
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setSpacing(8)
        for number, (heading, chips) in enumerate(self._rows.values()):
            heading.setContentsMargins(0, 2, 4, 0)
            grid.addWidget(heading, number, 0, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(chips, number, 1)
        self.setAccessibleName("Keywords")
        self.setWidgetResizable(True)
        self.setWidget(frame(column(grid, self.message, None, margins=(12, 8, 12, 8)), "page"))
        host.learned.connect(self._retry)
        host.restyled.connect(self._draw)
        self._say("")

    def show_item(self, item: Item) -> None:
        if item.id != self._item:
            self._say("")
        self._item = item.id
        self._ask()

    def _ask(self) -> None:
        self._host.run(
            "keywords",
            keywords_with_tags,
            self._item,
            done=self._show,
            failed=lambda error: self._say(str(error), failed=True),
        )

    def _retry(self) -> None:
        if self._failed:
            self._ask()

    def _say(self, message: str, failed: bool = False) -> None:
        self._found, self._failed = [], failed
        self.message.setText(message)
        self._draw()

    def _show(self, found: list[tuple[Keyword, str]]) -> None:
        self._say("" if found else "This item has too little text for keywords.")
        self._found = found
        self._draw()

    def _draw(self) -> None:
        workspace = self._host.workspace
        items = workspace.items([self._item] if self._found else [])
        given, tags = {tag_key(tag) for item in items for tag in item.tags}, workspace.tags()
        self.message.setVisible(not self._found)
        for kind, (heading, row) in self._rows.items():
            chips = []
            for keyword, tag in (pair for pair in self._found if pair[0].kind == kind):
                has = tag_key(tag) in given
                chip = Chip(
                    keyword.text, tag_colour(tag, tags), ChipKind.CONFIRMED if has else ChipKind.SUGGESTED
                )
                chip.setToolTip(tooltip(f"Show the tag “{tag}”" if has else f"Tag this item “{tag}”"))
                chip.clicked.connect(partial(self._press, tag, has))
                chips.append(chip)
            refill(row, *chips)
            heading.setVisible(bool(chips))

    def _press(self, tag: str, given: bool) -> None:
        if given:
            self._host.show_tag(tag)
        else:
            self._host.tag_items([self._item], tag)
            self._draw()
