"""What a new library shows."""

import sys
from functools import partial

from PySide6.QtCore import QProcess, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from pim.api.widgets import button, column, frame, label, row
from pim.ui.commands import Commands
from pim_resources import FOLDER

STEPS = {
    "new_feed": "Add a feed…",
    "import": "Import OPML, notes or bookmarks…",
    "starter": "Pick from a starter list…",
    "sample": "Try the sample library",
}
PITCH = (
    "Read feeds, keep notes, and tag a few. It learns your tags and suggests the rest, all on this machine."
)


class Welcome(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        logo, title, pitch = QLabel(), label("Welcome to Eigentag", "title"), label(PITCH, "muted", wrap=True)
        logo.setPixmap(QIcon(str(FOLDER / "icon.svg")).pixmap(88, 88))
        for each in (logo, title, pitch):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        pitch.setContentsMargins(0, 0, 0, 16)
        self.buttons = {
            name: button(text, partial(commands.trigger, name), "primary" if name == "new_feed" else "")
            for name, text in STEPS.items()
        }
        middle = frame(column(logo, title, pitch, *self.buttons.values()))
        middle.setFixedWidth(360)
        self.setLayout(column(None, row(None, middle, None), None))


def open_sample() -> None:
    """In a window and a process of its own, since it is another library."""
    QProcess.startDetached(sys.executable, ["-P", "-m", "pim", "demo"])
