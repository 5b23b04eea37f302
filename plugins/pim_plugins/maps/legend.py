"""The list beside a map: a colour, a name and a count in each row."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pim.api.widgets import colours

SIDE_WIDTH = 280
Index = QModelIndex | QPersistentModelIndex


class Legend(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_Row(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_rows(self, rows: Sequence[tuple[str, int, QColor]]) -> None:
        self.setCurrentRow(-1)
        self.clear()
        for name, count, colour in rows:
            entry = QListWidgetItem(name, self)
            entry.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{count:,}")
            entry.setData(Qt.ItemDataRole.DecorationRole, colour)


class _Row(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, count = QRectF(option.rect), index.data(Qt.ItemDataRole.AccessibleDescriptionRole)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(colours().selected))
            painter.drawRoundedRect(area, 6, 6)
        painter.setBrush(index.data(Qt.ItemDataRole.DecorationRole))
        painter.drawEllipse(QRectF(area.left() + 6, area.center().y() - 5, 10, 10))
        area.adjust(24, 0, -6, 0)
        room = int(area.width()) - option.fontMetrics.horizontalAdvance(count) - 8
        name = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, room)
        painter.setPen(colours().text)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        painter.setPen(colours().muted)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, count)
        painter.restore()
