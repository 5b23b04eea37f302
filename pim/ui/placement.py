"""The window's size, its panes' widths and its folded rows, remembered in the library's folder."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings

if TYPE_CHECKING:
    from pim.ui.window import Window


def folded(folder: Path) -> set[str]:
    return set(str(_file(folder).value("folded", "")).splitlines())


def restore(window: "Window") -> None:
    stored = _file(window.desk.library.folder)
    room = window.screen().availableSize()
    window.resize(min(1280, room.width()), min(820, room.height()))
    window.panes.setSizes([232, 1048])
    window.reader.share_room()
    orientation = window.reader.orientation()
    for name, put in (
        ("geometry", window.restoreGeometry),
        ("panes", window.panes.restoreState),
        ("reader", window.reader.restoreState),
    ):
        if isinstance(state := stored.value(name), QByteArray):
            put(state)
    window.reader.setOrientation(orientation)
    window.reader.detail.context.set_open(stored.value("strip") != "closed")


def save(window: "Window") -> None:
    stored = _file(window.desk.library.folder)
    with suppress(OSError):
        Path(stored.fileName()).touch(mode=0o600)
    stored.setValue("geometry", window.saveGeometry())
    stored.setValue("panes", window.panes.saveState())
    stored.setValue("reader", window.reader.saveState())
    stored.setValue("strip", "open" if window.reader.detail.context.is_open() else "closed")
    stored.setValue("folded", "\n".join(window.sidebar.tree.folded))
    stored.sync()


def _file(folder: Path) -> QSettings:
    return QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)
