from PySide6.QtWidgets import QWidget

from pim.api import Item, counted
from pim.api.widgets import Host, button, label, row
from reading_time.jobs import minutes_of


class Panel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.item, self.time = Item(), label()
        later = button("Read later", lambda: host.tag_items([self.item.id], "later"))
        self.setLayout(row(self.time, later, None, margins=12))

    def show_item(self, item: Item) -> None:
        self.item = item
        self.time.setText(counted(minutes_of(item), "minute"))
