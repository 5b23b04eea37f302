"""Where the user answers for one item: its choices, a field for any other tag, and the buttons."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame

from pim.api.widgets import button, column, frame, label, row, tag_colour
from pim.contracts import Reason
from pim.jobs.messages import Lane
from pim.library import learning
from pim.model import Item, Suggestion, tag_key
from pim.ui.commands import Commands
from pim.ui.desk import Desk
from pim.ui.plugin_host import PluginHost
from pim.ui.review.choices import Choice, ChoiceRow
from pim.ui.tag_entry import TagEntry

ANSWERS = {"skip": "Skip", "none_fit": "None fit", "accept": "Accept"}
KEYS = 9
USUAL = 5
"""Room is always kept for this many rows."""
FAINT = 0.02
"""Suggestions weaker than this leave their rows to key phrases."""


class VerdictPanel(QFrame):
    def __init__(self, desk: Desk, host: PluginHost, commands: Commands) -> None:
        super().__init__()
        self._desk, self._host, self._commands, self._item = desk, host, commands, 0
        self.choices: list[Choice] = []
        self.rows = [ChoiceRow(number) for number in range(1, KEYS + 1)]
        self.entry, self._heading = TagEntry(desk.workspace, "Another tag"), label(role="heading")
        self.entry.entered.connect(self.add)
        self.buttons = {
            name: button(title, partial(commands.trigger, name), "primary" if name == "accept" else "")
            for name, title in ANSWERS.items()
        }
        choices = column(*self.rows, None, spacing=0)
        held = frame(choices)
        held.setMinimumHeight(USUAL * self.rows[0].sizeHint().height())
        answers = row((self.entry, 1), *self.buttons.values())
        self.setObjectName("foot")
        self.setLayout(column(self._heading, held, answers, margins=(16, 12, 16, 12)))

    def ask(self, item: Item, offered: Sequence[Suggestion]) -> None:
        self._item = item.id
        carried = {tag_key(name) for name in (*item.tags, *item.automatic)}
        self.choices = [
            Choice(s.tag, tag_key(s.tag) in carried or (s.shown and not item.reviewed), s.confidence)
            for s in offered
            if s.confidence >= FAINT
        ]
        self._extend(
            [Choice(name, True, why="Already on this item") for name in (*item.tags, *item.automatic)]
        )
        sure = any(each.shown for each in offered)
        self._heading.setText(
            "A spot check: did the automatic tags fit?" if item.automatic
            else "Which tags fit?" if sure or item.reviewed
            else "No tag seems to fit. Does one?"
        )  # fmt: skip
        for name, title in ANSWERS.items():
            self.buttons[name].setText(f"{title}   {self._commands.all[name].key.replace('Return', '⏎')}")
        tags = [choice.tag for choice in self.choices]
        self._desk.jobs.run(
            "why", Lane.QUICK, learning.explain, item.id, tags, done=self._explain, failed=lambda _: None
        )
        self._desk.jobs.cancel("propose in review")
        for proposer in [] if sure or item.reviewed else self._host.contributions("proposer")[-1:]:
            self._host.ask("propose in review", proposer, item.id, done=self._propose)

    def ticked(self) -> list[str]:
        return [choice.tag for choice in self.choices if choice.ticked]

    def toggle(self, number: int) -> None:
        if number <= len(self.choices):
            self.rows[number - 1].toggle()

    def add(self, name: str) -> None:
        self._extend([Choice(name, True, why="Added by you")])
        for choice in self.choices:
            choice.ticked |= tag_key(choice.tag) == tag_key(name)
        if len(self.choices) > KEYS:
            self.choices.sort(key=lambda choice: not choice.ticked)
        self._draw()

    def _extend(self, more: Sequence[Choice]) -> None:
        present = {tag_key(choice.tag) for choice in self.choices}
        self.choices += [choice for choice in more if tag_key(choice.tag) not in present]
        self._draw()

    def _propose(self, names: list[str]) -> None:
        room = max(USUAL - len(self.choices), 0)
        rejected = {tag_key(name) for name in self._desk.workspace.item(self._item).rejected}
        fresh = [name for name in names if tag_key(name) not in rejected]
        self._extend([Choice(name, False, why="A key phrase of this item") for name in fresh[:room]])

    def _explain(self, reasons: Mapping[str, Reason]) -> None:
        for choice in self.choices:
            if reason := reasons.get(choice.tag):
                like = " and ".join(
                    f"“{item.heading}”" for item in self._desk.workspace.items(reason.examples[:2])
                )
                parts = (", ".join(reason.words[:4]), like and f"like {like}")
                choice.why = "  ·  ".join(filter(None, parts)) or choice.why
        self._draw()

    def _draw(self) -> None:
        tags = self._desk.workspace.tags()
        for number, each in enumerate(self.rows):
            each.setVisible(number < len(self.choices))
            if number < len(self.choices):
                each.show_choice(self.choices[number], tag_colour(self.choices[number].tag, tags))
