"""How one item is painted in a list: title, feed, age, a line of text and tag chips."""

import re
import time
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING
from unicodedata import bidirectional

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from pim.api.widgets.chips import ChipKind, chip_font, chip_size, paint_chip
from pim.api.widgets.item_model import Index, ItemModel
from pim.api.widgets.theme import colours, icon, tag_colour
from pim.model import Item, Kind, site_of

if TYPE_CHECKING:
    from pim.index.snippets import Highlighter

Spans = list[tuple[int, int]]
GUTTER = 24
_MARKDOWN = re.compile(r"!?\[([^\[\]]*)\]\([^)]*\)|(?m:^[#>\s]*[#>] )|\[\[|\]\]|[*`\\]")


def local_time(date: int) -> datetime:
    """Windows knows no local time before 1970, so such dates stay in UTC."""
    utc = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=date)
    return utc.astimezone() if 1970 < utc.year < 3000 else utc


def age(date: int, now: int) -> str:
    for limit, unit, name in ((3600, 60, "min"), (86_400, 3600, "h"), (7 * 86_400, 86_400, "d")):
        if -600 < now - date < limit:
            return f"{max(1, (now - date) // unit)} {name}"
    day = local_time(date)
    return f"{day.day} {day:%b}" + (f" {day.year}" if day.year != local_time(now).year else "")


def source(item: Item) -> str:
    return "Note" if item.kind == Kind.NOTE else item.feed_title or site_of(item.url) or item.kind.title()


class ItemRow(QStyledItemDelegate):
    def __init__(self, model: ItemModel, parent: QWidget, compact: bool, ticks: bool) -> None:
        super().__init__(parent)
        self._model, self._compact, self._ticks = model, compact, ticks
        self.highlighter: Highlighter | None = None

    def height(self, font: QFont) -> int:
        line = QFontMetrics(font).height()
        return line + 10 if self._compact else 4 * line + 28

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, c, area = self._model.item(index.row()), colours(), option.rect
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected and not self._ticks:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(c.selected))
            painter.drawRoundedRect(area.adjusted(6, 1, -4, -1), 6, 6)
        elif not self._compact:
            painter.fillRect(
                area.left() + GUTTER, area.bottom(), area.width() - GUTTER - 12, 1, QColor(c.line)
            )
        indent = GUTTER + 12 if self._ticks else 12 if self._compact else GUTTER
        inner = area.adjusted(indent, 5, -12, -5) if self._compact else area.adjusted(indent, 9, -12, -9)
        line = QRect(inner.left(), inner.top(), inner.width(), option.fontMetrics.height())
        self._paint_mark(painter, item, line, selected)
        if self._compact:
            self._paint_compact(painter, item, line, option.font)
        else:
            self._paint_full(painter, item, inner, line, option.font)
        painter.restore()

    def _paint_mark(self, painter: QPainter, item: Item, line: QRect, selected: bool) -> None:
        c, middle = colours(), line.center().y() + 1
        if self._ticks:
            box = icon("ph.check-square-fill", c.accent) if selected else icon("ph.square", c.faint)
            box.paint(painter, QRect(line.left() - 26, middle - 10, 20, 20))
        elif not self._compact:
            if item.is_unread:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(c.accent))
                painter.drawEllipse(QPointF(line.left() - 10, middle), 3.5, 3.5)
            if item.starred:
                top = middle - 6 + item.is_unread * line.height()
                icon("ph.star-fill", c.star).paint(painter, QRect(line.left() - 16, top, 12, 12))

    def _paint_compact(self, painter: QPainter, item: Item, line: QRect, font: QFont) -> None:
        used = _paint_aside(painter, self._model.captions.get(item.id, source(item)), line, chip_font(font))
        _paint_text(painter, item.heading, [], line.adjusted(0, 0, -used, 0), font, colours().text, 1)

    def _paint_full(self, painter: QPainter, item: Item, inner: QRect, line: QRect, font: QFont) -> None:
        c, strong, small = colours(), QFont(font), chip_font(font)
        strong.setWeight(QFont.Weight.DemiBold if item.is_unread else QFont.Weight.Normal)
        heading = item.heading[:300]
        spans = self.highlighter.spans(heading) if self.highlighter else []
        lines = _paint_text(painter, heading, spans, line, strong, c.text, 2)
        below = line.translated(0, lines * line.height() + 2)
        _paint_text(painter, *self._excerpt(item), below, font, c.muted, 3 - lines)
        foot = QRect(inner.left(), inner.bottom() - line.height() + 1, inner.width(), line.height())
        when = self._model.captions.get(item.id) or age(item.date or 0, int(time.time()))
        foot.setRight(foot.right() - _paint_aside(painter, when, foot, small))
        chips = self._chips(item)
        room = foot.width() * 2 // 5 if chips else foot.width()
        named = painter.fontMetrics().elidedText(
            " ".join(source(item).split()), Qt.TextElideMode.ElideRight, room
        )
        painter.drawText(foot, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, named)
        left = foot.left() + painter.fontMetrics().horizontalAdvance(named) + 8
        for name, kind in chips:
            size = chip_size(name, painter.fontMetrics())
            if foot.right() - left < min(size.width(), 56):
                break
            top = foot.center().y() - size.height() // 2 + 1
            place = QRect(left, top, min(size.width(), foot.right() - left), size.height())
            paint_chip(painter, place, name, tag_colour(name, self._model.tags), kind)
            left = place.right() + 5

    def _excerpt(self, item: Item) -> tuple[str, Spans]:
        text = item.text if self.highlighter else item.text[:1000]
        text = _MARKDOWN.sub(r"\1", text) if item.kind == Kind.NOTE else text
        return self.highlighter.snippet(text, 110) if self.highlighter else (" ".join(text.split()), [])

    def _chips(self, item: Item) -> list[tuple[str, ChipKind]]:
        chips = dict.fromkeys(item.tags, ChipKind.CONFIRMED) | dict.fromkeys(
            item.automatic, ChipKind.AUTOMATIC
        )
        for each in () if item.reviewed else self._model.suggestions.get(item.id, ()):
            if each.shown and each.tag not in item.rejected:
                chips.setdefault(each.tag, ChipKind.SUGGESTED)
        return list(chips.items())


def _paint_aside(painter: QPainter, text: str, line: QRect, font: QFont) -> int:
    """Quiet text at the right end of a line. Returns the width that it takes."""
    painter.setFont(font)
    painter.setPen(QColor(colours().muted))
    text = painter.fontMetrics().elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, line.width() // 3
    )
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, text)
    return painter.fontMetrics().horizontalAdvance(text) + 8


def _paint_text(
    painter: QPainter, text: str, spans: Spans, first: QRect, font: QFont, colour: str, most: int
) -> int:
    """Up to `most` lines from `first` down, the last one shortened. Returns how many."""
    metrics, lines = QFontMetrics(font), 1
    if most > 1 and (wrapped := _layout(text, [], font, first.width(), 2)).lineCount() > 1:
        cut = len(text.encode("utf-16-le")[: 2 * wrapped.lineAt(1).textStart()].decode("utf-16-le", "ignore"))
        rest = metrics.elidedText(text[cut:], Qt.TextElideMode.ElideRight, first.width() - 1)
        text, lines = f"{text[:cut]}\u2028{rest}", 2
        spans = [(start + (start >= cut), end + (end > cut)) for start, end in spans]
    else:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, first.width() - 1)
    layout = _layout(text, spans, font, first.width(), lines, wrap=False)
    painter.setPen(QColor(colour))
    for number in range(layout.lineCount()):
        line = layout.lineAt(number)
        line.draw(
            painter,
            QPointF(first.left(), first.top() + number * first.height() + metrics.ascent() - line.ascent()),
        )
    return lines


def _layout(text: str, spans: Spans, font: QFont, width: int, most: int, wrap: bool = True) -> QTextLayout:
    layout, option, mark = QTextLayout(text, font), QTextOption(), QTextCharFormat()
    modes = QTextOption.WrapMode
    option.setWrapMode(modes.WrapAtWordBoundaryOrAnywhere if wrap else modes.NoWrap)
    if next((way for way in map(bidirectional, text) if way in ("L", "R", "AL")), "L") != "L":
        option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    mark.setBackground(QColor(colours().mark))
    ranges = []
    for start, end in spans:
        ranges.append(each := QTextLayout.FormatRange())
        each.start, each.length, each.format = qt_length(text[:start]), qt_length(text[start:end]), mark
    layout.setFormats(ranges)
    layout.beginLayout()
    while layout.lineCount() < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


def qt_length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2
