"""One feed's name, folder, address and options."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from pim.library import subscriptions
from pim.library.library import Library
from pim.model import Feed
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog, folder_box, form, password_field


class FeedSettings(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, feed: Feed) -> None:
        super().__init__(parent, "Feed settings", "Save", width=520)
        self._desk, self._feed = desk, feed
        self.name = QLineEdit(feed.title, placeholderText="The publisher's title")
        self.address, self.folder = QLineEdit(feed.url), folder_box(desk.library, feed.folder)
        stored = "Unchanged" if feed.has_password else "None"
        self.user, self.password = QLineEdit(placeholderText=stored), password_field(stored)
        self.full_text = QCheckBox("Always fetch the full article")
        self.categories = QCheckBox("Count its categories as my tags")
        self.paused = QCheckBox("Paused")
        self.full_text.setChecked(feed.full_text)
        self.categories.setChecked(feed.categories_as_tags)
        self.paused.setChecked(feed.paused)
        named = {
            "Name": self.name,
            "Folder": self.folder,
            "Address": self.address,
            "User name": self.user,
            "Password": self.password,
        }
        self.fill(form(*named.items(), ("", self.full_text), ("", self.categories), ("", self.paused)))

    def submit(self) -> bool:
        self._save(self._desk.library)
        self._desk.look()
        return True

    def _save(self, library: Library) -> None:
        feed, folder = self._feed, self.folder.currentText().strip() or None
        with library.store.undo.action(f"Change “{feed.title}”"):
            if self.name.text() != feed.title:
                subscriptions.rename(library, feed.id, self.name.text())
            if folder != feed.folder:
                subscriptions.move(library, feed.id, folder)
            if self.address.text() != feed.url:
                subscriptions.change_address(library, feed.id, self.address.text())
            if self.user.isModified() or self.password.isModified():
                subscriptions.set_login(library, feed.id, self.user.text(), self.password.text())
            for box, before, service in (
                (self.full_text, feed.full_text, subscriptions.set_full_text),
                (self.categories, feed.categories_as_tags, subscriptions.set_categories_as_tags),
                (self.paused, feed.paused, subscriptions.pause),
            ):
                if box.isChecked() != before:
                    service(library, feed.id, box.isChecked())
