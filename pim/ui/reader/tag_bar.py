"""An item's tags, with its suggestions to take by click or number key."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from pim.api.widgets import Chip, ChipKind, Flow, refill, tag_colour, tooltip
from pim.api.widgets.basics import menu_text
from pim.library import review, tagging
from pim.library.browse import Scope
from pim.model import Item, tag_key
from pim.ui.desk import Desk
from pim.ui.plugin_host import PluginHost
from pim.ui.suggestions import Suggestions
from pim.ui.tag_entry import TagEntry

PROPOSALS = 3


class TagBar(QWidget):
    def __init__(self, desk: Desk, host: PluginHost, suggestions: Suggestions) -> None:
        super().__init__()
        self._desk, self._host, self._suggestions = desk, host, suggestions
        self._item, self._proposed = Item(), list[str]()
        self._drawn: object = None
        self.offers: list[str] = []
        self.entry = TagEntry(desk.workspace)
        self.entry.setProperty("role", "bare")
        self.entry.setFixedWidth(120)
        self.entry.entered.connect(lambda name: self.decide(name, True))
        self._flow = Flow(self)
        self._flow.addWidget(self.entry)
        suggestions.updated.connect(self._draw)
        desk.learned.connect(self._propose)

    def show_item(self, item: Item) -> None:
        new, self._item = item.id != self._item.id, item
        if new:
            self._proposed = []
            self._suggestions.want([item.id])
            self._propose()
        self._draw()

    def take(self, number: int) -> None:
        """Accept the first, second… of the tags on offer."""
        if number <= len(self.offers):
            self.decide(self.offers[number - 1], True)

    def decide(self, name: str, fits: bool) -> None:
        add, remove = ([name], []) if fits else ([], [name])
        offered = self._suggestions.known.get(self._item.id, [])
        act = self._desk.act if fits else self._desk.act_aloud
        act(tagging.set_tags, [self._item.id], add, remove, offered)

    def _propose(self) -> None:
        """Until the tagger has enough to go on, the item's key phrases stand in for suggestions."""

        def got(item: int, names: list[str]) -> None:
            if item == self._item.id:
                self._proposed = names[:PROPOSALS]
                self._draw()

        if self._item.id and not self._proposed and review.needs(self._desk.library):
            for proposer in self._host.contributions("proposer")[-1:]:
                self._host.ask("propose", proposer, self._item.id, done=partial(got, self._item.id))

    def _draw(self) -> None:
        item, tags = self._item, self._desk.workspace.tags()
        settled = {tag_key(name) for name in (*item.tags, *item.automatic, *item.rejected)}
        known = [] if item.reviewed else self._suggestions.known.get(item.id, [])
        offers = {s.tag: f"Suggested, {s.confidence:.0%} sure" for s in known if s.shown}
        offers |= {name: "A key phrase of this item" for name in self._proposed if name not in offers}
        self.offers = [name for name in offers if tag_key(name) not in settled]
        chips = [(name, ChipKind.CONFIRMED, "Your tag") for name in item.tags]
        chips += [(name, ChipKind.AUTOMATIC, "Applied automatically") for name in item.automatic]
        for number, name in enumerate(self.offers, 1):
            chips.append((name, ChipKind.SUGGESTED, f"{offers[name]}. Click or press {number} to accept."))
        if (chips, tags) == self._drawn:
            return
        self._drawn, widgets = (chips, tags), []
        for name, kind, note in chips:
            widgets.append(
                chip := Chip(
                    f"+ {name}" if kind is ChipKind.SUGGESTED else name, tag_colour(name, tags), kind
                )
            )
            chip.setToolTip(tooltip(note))
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chip.customContextMenuRequested.connect(partial(self._offer_menu, chip, name))
            press = (
                partial(self.decide, name, True)
                if kind is ChipKind.SUGGESTED
                else partial(self._offer_menu, chip, name)
            )
            chip.clicked.connect(lambda _=False, press=press: press())
        refill(self._flow, *widgets, self.entry)
        for chip in widgets:  # A new widget is last in the window's tab order. This puts it before the field.
            self.setTabOrder(self.entry, chip)
            self.setTabOrder(chip, self.entry)

    def _offer_menu(self, chip: Chip, name: str, _: QPoint | None = None) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if chip.kind is not ChipKind.CONFIRMED:
            menu.addAction("This tag fits", lambda: self.decide(name, True))
        menu.addAction(
            "Doesn't fit" if chip.kind is ChipKind.SUGGESTED else "Remove", lambda: self.decide(name, False)
        )
        scope = Scope(name, tags=(name,))
        menu.addAction(menu_text(f"Browse “{name}”"), lambda: self._desk.scope_wanted.emit(scope))
        menu.popup(chip.mapToGlobal(chip.rect().bottomLeft()))
