"""Widgets that the window and the plugins' panels share."""

from pim.api.widgets.analysis import AnalysisPage
from pim.api.widgets.basics import Notice, button, column, frame, label, refill, row, tool, tooltip
from pim.api.widgets.chips import Chip, ChipKind, Flow, chip_font, chip_size, paint_chip
from pim.api.widgets.host import Host
from pim.api.widgets.item_list import ItemList
from pim.api.widgets.theme import colours, icon, series_colour, tag_colour

__all__ = [
    "AnalysisPage",
    "Chip",
    "ChipKind",
    "Flow",
    "Host",
    "ItemList",
    "Notice",
    "button",
    "chip_font",
    "chip_size",
    "colours",
    "column",
    "frame",
    "icon",
    "label",
    "paint_chip",
    "refill",
    "row",
    "series_colour",
    "tag_colour",
    "tool",
    "tooltip",
]
