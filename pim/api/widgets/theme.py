"""One set of colours and icons, in light and dark."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from pim.model import Tag, tag_key
from pim_resources import FOLDER


@dataclass(frozen=True)
class Colours:
    page: str
    side: str
    field: str
    hover: str
    selected: str
    line: str
    border: str
    faint: str
    muted: str
    text: str
    accent: str
    on_accent: str
    star: str
    danger: str
    mark: str


LIGHT = Colours(
    page="#ffffff", side="#f5f6f8", field="#ffffff", hover="#eceef2", selected="#dfe8fa", line="#e6e8ec",
    border="#d0d4db", faint="#9ba1ab", muted="#646b77", text="#1c2027", accent="#3467cc", on_accent="#ffffff",
    star="#d99a00", danger="#c23b32", mark="#ffe9a3",
)  # fmt: skip
DARK = Colours(
    page="#1b1d21", side="#23262b", field="#2a2d33", hover="#30343b", selected="#2b3c5c", line="#30333a",
    border="#434851", faint="#6f7682", muted="#9ba2ae", text="#e6e8ec", accent="#7aa5f5", on_accent="#12151a",
    star="#f0bd42", danger="#f08a82", mark="#66541a",
)  # fmt: skip
MONOSPACE = ["Menlo", "Consolas", "DejaVu Sans Mono", "monospace"]
SERIES = (
    "#3b6fd4", "#e07b1a", "#2f9e5f", "#d1454f", "#8a5cd0", "#1a9fb0", "#cf4fa0", "#8f9a1b",
    "#9a6a45", "#64748b", "#79a8f2", "#e6b422", "#6cc48a", "#f08a7a", "#b79aea", "#0f6f6a",
    "#8f2f62", "#55701c", "#33449c", "#a8480f",
)  # fmt: skip


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def series_colour(number: int) -> QColor:
    """Colours that tell the groups of a chart apart."""
    return QColor(SERIES[number % len(SERIES)])


def tag_colour(name: str, tags: Sequence[Tag]) -> QColor:
    """The colour that the user gave a tag, or else one that stays with it."""
    key = tag_key(name)
    tag = next((tag for tag in tags if tag_key(tag.name) == key), None)
    if tag is None:
        return QColor(colours().muted)
    return QColor(tag.colour) if tag.colour else series_colour(tag.id - 1)


def icon(name: str, colour: str | None = None) -> QIcon:
    """A QtAwesome icon, such as `ph.star`."""
    return _icon(name, colour or colours().muted)


@lru_cache(maxsize=256)
def _icon(name: str, colour: str) -> QIcon:
    import qtawesome

    made: QIcon = qtawesome.icon(name, color=colour, color_disabled=colours().border)
    return made


def apply(theme: str) -> None:
    """`theme` is light, dark or system."""
    app = cast(QApplication, QApplication.instance())
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        font.setPointSizeF(max(font.pointSizeF(), 10))
        app.setFont(font)
    system = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    c = DARK if (system if theme == "system" else theme) == "dark" else LIGHT
    role, palette = QPalette.ColorRole, QPalette(QColor(c.page))
    for colour, roles in (
        (c.page, [role.Window, role.Base]),
        (c.side, [role.AlternateBase]),
        (c.field, [role.Button, role.ToolTipBase]),
        (c.text, [role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText]),
        (c.faint, [role.PlaceholderText]),
        (c.selected, [role.Highlight]),
        (c.accent, [role.Link, role.LinkVisited, role.Accent]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    sheet = Template((FOLDER / "style.qss").read_text()).substitute(asdict(c), folder=FOLDER.as_posix())
    if sheet != app.styleSheet():
        app.setPalette(palette)
        app.setStyleSheet(sheet)
