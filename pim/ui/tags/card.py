"""One tag's report card: its record, its mode and what it has learned."""

from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QToolButton

from pim.api.widgets import button, column, frame, label, row, tool
from pim.library import automatic, tagging
from pim.library.browse import Scope
from pim.library.record import Estimate
from pim.library.reports import ReportCard
from pim.library.words import counted
from pim.model import Mode
from pim.ui.desk import Desk
from pim.ui.tags.actions import tag_actions

MODES = {Mode.SUGGEST: "Suggest it", Mode.AUTOMATIC: "Apply it automatically", Mode.OFF: "Never suggest it"}
AXES = 3


class Figure(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.value, self.note = label(role="title"), label(role="muted")
        self.setObjectName("card")
        self.setLayout(column(label(name, "muted"), self.value, self.note, margins=(12, 8, 12, 8), spacing=0))

    def show_estimate(self, estimate: Estimate | None) -> None:
        self.value.setText(f"{estimate.value:.0%}" if estimate else "–")
        spread = (
            estimate
            and f"{100 * estimate.low:.0f}–{estimate.high:.0%}, from {counted(estimate.count, 'answer')}"
        )
        self.note.setText(spread or "No answers yet")


class Card(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._name = desk, ""
        self.title, self.mode = label(role="title"), QComboBox()
        self.mode.setAccessibleName("What the tagger does with this tag")
        self.mode.addItems(list(MODES.values()))
        self.mode.activated.connect(lambda index: desk.act(tagging.set_mode, self._name, list(MODES)[index]))
        self._menu, more = QMenu(self), tool("ph.dots-three-bold", "Rename, colour or delete")
        more.setMenu(self._menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        browse = button("Browse", lambda: desk.scope_wanted.emit(Scope(self._name, tags=(self._name,))))
        self.examples, self.precision, self.recall = Figure("Examples"), Figure("Precision"), Figure("Recall")
        self.precision.setToolTip("Of the suggestions that you were shown, the share that you accepted.")
        self.recall.setToolTip("Of the times that you gave this tag, the share that had been suggested.")
        self.standing = label(role="muted", wrap=True)
        self.withdraw = button(
            "Withdraw automatic tags", lambda: desk.act_aloud(automatic.withdraw, self._name)
        )
        self.axes, self.confused = [label() for _ in range(AXES)], label()
        words = column(label("Its leading eigenvectors", "muted"), *self.axes, spacing=2)
        others = column(label("Confused with", "muted"), self.confused, None, spacing=2)
        self.setLayout(
            column(
                row((self.title, 1), self.mode, browse, more),
                row((self.examples, 1), (self.precision, 1), (self.recall, 1)),
                row((self.standing, 1), self.withdraw),
                row((frame(words), 2), (frame(others), 1)),
                margins=(20, 12, 20, 8),
                spacing=12,
            )
        )

    def show_card(self, card: ReportCard) -> None:
        self._name = card.tag.name
        self.title.setText(card.tag.name)
        self.mode.setCurrentIndex(list(MODES).index(card.tag.mode))
        self._menu.clear()
        for title, run in tag_actions(self, self._desk, self._name).items():
            self._menu.addAction(title).triggered.connect(lambda _=False, run=run: run())
        self.examples.value.setText(f"{card.count:,}")
        self.examples.note.setText(f"and {card.automatic:,} automatic" if card.automatic else "tagged by you")
        self.precision.show_estimate(card.precision)
        self.recall.show_estimate(card.recall)
        self.standing.setText(_standing(card, self._desk.library.settings.precision_target))
        self.withdraw.setVisible(card.automatic > 0)
        axes = [", ".join(words) for words in card.words] or ["–"]
        for number, line in enumerate(self.axes):
            line.setText(axes[number] if number < len(axes) else "")
        self.confused.setText(", ".join(card.confused_with) or ("No other tag" if card.words else "–"))


def _standing(card: ReportCard, target: float) -> str:
    if card.threshold is None:
        waits = "It is suggested until" if card.tag.mode == Mode.AUTOMATIC else "It can be automatic once"
        return f"{waits} your reviews show that it is right {target:.0%} of the time."
    does = "is applied" if card.tag.mode == Mode.AUTOMATIC else "could be applied automatically"
    return f"Its record meets your {target:.0%} target, so it {does} from {card.threshold:.0%} confidence."
