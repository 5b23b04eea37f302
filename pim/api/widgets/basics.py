"""Small widgets and layouts in the app's one style. All of them show text as text, never as markup."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pim.api.widgets.theme import colours, icon

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, perhaps with its stretch. None is empty space that stretches."""
Margins = int | tuple[int, int, int, int]
LabelRole = Literal["", "title", "heading", "muted", "error"]


def column(*parts: Part, margins: Margins = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def row(*parts: Part, margins: Margins = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def frame(layout: QLayout, name: Literal["", "page", "side", "bar", "foot", "card"] = "") -> QFrame:
    """A widget around a layout. The name picks its look from the style sheet."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def label(text: str = "", role: LabelRole = "", wrap: bool = False) -> QLabel:
    """A label that wraps, or else shortens itself to fit."""
    made = QLabel() if wrap else _Line()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


def button(
    text: str, pressed: Callable[[], object], role: Literal["", "primary", "link"] = ""
) -> QPushButton:
    made = QPushButton(menu_text(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


def tool(icon_name: str, name: str, pressed: Callable[[], object] | None = None) -> "Tool":
    made = Tool(icon_name)
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so every one is made markup, escaped."""
    style = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space:{style}">{html.escape(text)}</p>' if text else ""


def menu_text(text: str) -> str:
    """On buttons, tabs and menus an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


class Tool(QToolButton):
    """An icon button that follows the theme."""

    def __init__(self, icon_name: str) -> None:
        super().__init__()
        self._look: tuple[str, str] = (icon_name, "muted")
        self.setIconSize(QSize(18, 18))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.set_icon(icon_name)

    def set_icon(self, name: str, colour: str = "muted") -> None:
        self._look = (name, colour)
        self.setIcon(icon(name, getattr(colours(), colour)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.set_icon(*self._look)
        super().changeEvent(event)


class Notice(QWidget):
    """What an empty view shows: a heading, what to do next, and buttons that do it."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.text = label(role="title", wrap=True), label(role="muted", wrap=True)
        self._buttons = row()
        for each in (self.heading, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = frame(column(self.heading, self.text))
        words.setMaximumWidth(440)
        centred = row(None, (words, 100), None)
        self.setLayout(column(None, centred, row(None, self._buttons, None), None, margins=24, spacing=16))

    def say(self, heading: str, text: str = "", *buttons: QPushButton) -> None:
        self.heading.setText(heading)
        self.heading.setVisible(bool(heading))
        self.text.setText(text)
        refill(self._buttons, *buttons)


def refill(layout: QLayout, *widgets: QWidget) -> None:
    """Replace a layout's widgets. Those given again stay."""
    while (taken := layout.takeAt(0)) is not None:
        if (widget := taken.widget()) is not None and widget not in widgets:
            widget.hide()
            widget.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


class _Line(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.AlignmentFlag.AlignAbsolute, text)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margins: Margins, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(spacing)
    for part in parts:
        thing, stretch = part if isinstance(part, tuple) else (part, 0)
        if thing is None:
            layout.addStretch(1)
        elif isinstance(thing, QLayout):
            layout.addLayout(thing, stretch)
        else:
            layout.addWidget(thing, stretch)
    return layout
