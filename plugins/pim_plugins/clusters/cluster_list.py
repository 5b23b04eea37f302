"""The clusters, a row each: name, size, covering tag and trend."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pim.api import Tag, counted
from pim.api.widgets import (
    ChipKind,
    chip_font,
    chip_size,
    colours,
    paint_chip,
    series_colour,
    tag_colour,
    tooltip,
)
from pim_plugins.clusters.survey import RECENT, Group

Index = QModelIndex | QPersistentModelIndex
LEADING = 3
"""Words of the name on the first line."""
TREND_WIDTH = 60


class ClusterList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.groups: Sequence[Group] = []
        self.tags: Sequence[Tag] = []
        self.setAccessibleName("Clusters")
        self.setItemDelegate(_Row(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)

    def show_groups(self, groups: Sequence[Group]) -> None:
        self.clear()
        self.groups = groups
        for group in groups:
            entry = QListWidgetItem(f"{group.name}, {counted(len(group.items))}{', growing' * group.growing}")
            if group.trend:
                entry.setToolTip(
                    tooltip("The bars show its share of the items, from the oldest to the newest.")
                )
            self.addItem(entry)
        self.setCurrentRow(0)


class _Row(QStyledItemDelegate):
    def __init__(self, owner: ClusterList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 3 * option.fontMetrics.height() + 24)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        group, c, colour = self._owner.groups[index.row()], colours(), series_colour(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            _fill(painter, QRectF(option.rect.adjusted(6, 1, -4, -1)), QColor(c.selected), 6)
        inner = option.rect.adjusted(28, 9, -14, -9)
        _fill(painter, QRectF(inner.left() - 14, inner.top() + 1, 4, inner.height() - 2), colour, 2)
        line, strong = (
            QRect(inner.topLeft(), QSize(inner.width(), option.fontMetrics.height())),
            QFont(option.font),
        )
        strong.setWeight(QFont.Weight.DemiBold)
        _write(painter, line, " · ".join(group.words[:LEADING]) or group.name, strong, c.text)
        _write(
            painter,
            line.translated(0, line.height() + 1),
            " · ".join(group.words[LEADING:]),
            option.font,
            c.muted,
        )
        foot = line.translated(0, 2 * line.height() + 6)
        if group.trend:
            _paint_trend(painter, foot, group, colour)
            foot.setRight(foot.right() - TREND_WIDTH - 8)
        self._paint_facts(painter, foot, group, chip_font(option.font))
        painter.restore()

    def _paint_facts(self, painter: QPainter, line: QRect, group: Group, font: QFont) -> None:
        c = colours()
        line.setLeft(line.left() + _write(painter, line, counted(len(group.items)), font, c.muted) + 8)
        if group.growing:
            note, ink = ("↗ Growing, no tag", c.accent) if group.wants_tag else ("↗ Growing", c.muted)
            line.setLeft(line.left() + _write(painter, line, note, font, ink) + 8)
        if group.tag:
            size = chip_size(group.tag, painter.fontMetrics()).boundedTo(QSize(line.width(), 100))
            place = QRect(
                line.left(), line.center().y() - size.height() // 2 + 1, size.width(), size.height()
            )
            paint_chip(painter, place, group.tag, tag_colour(group.tag, self._owner.tags), ChipKind.CONFIRMED)


def _paint_trend(painter: QPainter, line: QRect, group: Group, colour: QColor) -> None:
    step, faint = TREND_WIDTH / len(group.trend), QColor(colour)
    faint.setAlphaF(0.45)
    for period, share in enumerate(group.trend):
        height = max(1, line.height() * share / max(group.trend))
        bar = QRectF(line.right() - TREND_WIDTH + period * step, line.bottom() - height, step - 2, height)
        _fill(painter, bar, colour if group.growing and period >= len(group.trend) - RECENT else faint, 1)


def _fill(painter: QPainter, area: QRectF, colour: QColor, radius: int) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)


def _write(painter: QPainter, line: QRect, text: str, font: QFont, colour: str) -> int:
    """Returns the width that the text takes."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, shown)
    return painter.fontMetrics().horizontalAdvance(shown)
