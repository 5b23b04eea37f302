"""Following a link: to the web, to another item, to a tag or to a note's attachment."""

from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

from pim.library import notes
from pim.library.browse import Scope
from pim.model import Item, Kind
from pim.ui.desk import Desk

SCHEMES = ("http", "https", "mailto")
WIKI, TAG = "wiki:", "tag:"
"""The addresses of `[[links]]` and `#tags`, which count only in the user's notes."""


def open_outside(desk: Desk, address: str) -> None:
    url = QUrl(address)
    if url.scheme() not in SCHEMES:
        desk.say("Only web and mail addresses are opened.")
    elif not QDesktopServices.openUrl(url):
        desk.say(f"No program here opens {address}")


def follow(desk: Desk, item: Item, address: str) -> None:
    store, note = desk.library.store, item.kind == Kind.NOTE
    if note and address.startswith(WIKI):
        title = unquote(address.removeprefix(WIKI))
        desk.item_wanted.emit(store.notes.target(item.id, title) or notes.create(desk.library, title))
    elif note and address.startswith(TAG):
        name = unquote(address.removeprefix(TAG))
        desk.scope_wanted.emit(Scope(name, tags=(name,)))
    elif (data := store.notes.attachment(item.id, unquote(address))) is not None:
        # Saved and not opened, since an imported attachment could be a program.
        name = Path(unquote(address)).name
        if path := QFileDialog.getSaveFileName(QApplication.activeWindow(), "Save attachment", name)[0]:
            Path(path).write_bytes(data)
    else:
        open_outside(desk, address)
