"""Markdown's shape, shown while it is written."""

import re

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat

from pim.api.widgets import colours
from pim.api.widgets.item_row import qt_length
from pim.api.widgets.theme import MONOSPACE
from pim.formats import note_syntax

IN_CODE = 1
LONGEST_LINE = 5000
_FENCE = re.compile(r"\s*(```|~~~)")
_RULES = {
    "muted": re.compile(r"^\s*>.*"),
    "bold": re.compile(r"^#{1,6} .*|\*\*[^*]+\*\*"),
    "italic": re.compile(r"(?<![*\w\\])([*_])[^*_\s][^*_]*\1(?![*\w])"),
    "link": re.compile(r"\[[^\[\]]*\]\([^()]*\)|https?://\S+"),
    "code": re.compile(r"`[^`]+`"),
}


class MarkdownHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        fence, inside = bool(_FENCE.match(text)), self.previousBlockState() == IN_CODE
        self.setCurrentBlockState(IN_CODE if fence != inside else 0)
        if fence or inside:
            self._paint(text, 0, len(text), "code")
        elif len(text) <= LONGEST_LINE:
            for style, rule in _RULES.items():
                for match in rule.finditer(text):
                    self._paint(text, *match.span(), style)
            indent = len(text) - len(text.lstrip())
            for mark in note_syntax.marks(text[indent:]):
                self._paint(text, indent + mark.start, indent + mark.end, "link")

    def _paint(self, text: str, start: int, end: int, style: str) -> None:
        first = qt_length(text[:start])
        look = QTextCharFormat(self.format(first))
        match style:
            case "bold":
                look.setFontWeight(QFont.Weight.Bold)
            case "italic":
                look.setFontItalic(True)
            case "code":
                look.setFontFamilies(MONOSPACE)
                look.setBackground(QColor(colours().side))
                look.setProperty(QTextCharFormat.Property.FontSizeAdjustment, -1)
            case _:
                look.setForeground(QColor(colours().accent if style == "link" else colours().muted))
        self.setFormat(first, qt_length(text[start:end]), look)
