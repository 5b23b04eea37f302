"""Subscribing to a feed, or to one of those that a site offers."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QProgressBar, QWidget

from pim.api.widgets import label
from pim.errors import PimError
from pim.feeds.addresses import normalise
from pim.jobs.messages import Lane
from pim.library.browse import Scope
from pim.model import Feed, Subscription
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog, folder_box, form, password_field


class AddFeed(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, address: str = "") -> None:
        super().__init__(parent, "Add a feed", "Subscribe", width=520)
        self._desk = desk
        self.address = QLineEdit(address, placeholderText="A site or a feed, such as example.org")
        self.choice, self.folder = QComboBox(), folder_box(desk.library)
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.categories = QCheckBox("Count its categories as my tags")
        self.private = QCheckBox("It needs a password")
        self.user, self.password = QLineEdit(), password_field("")
        self._form = form(
            ("Address", self.address),
            ("Feed", self.choice),
            ("Folder", self.folder),
            ("", self.categories),
            ("", self.private),
            ("User name", self.user),
            ("Password", self.password),
        )
        self._busy, self._hint = QProgressBar(textVisible=False, maximum=0), label(role="muted", wrap=True)
        self.fill(self._form, self._hint, self._busy)
        self.address.textEdited.connect(self.choice.clear)
        self.address.textEdited.connect(lambda: self._show(busy=False))
        self.private.toggled.connect(lambda: self._show(busy=False))
        self.rejected.connect(lambda: desk.jobs.cancel("subscribe"))
        self._show(busy=False)

    def submit(self) -> bool:
        from pim.library import subscribing

        if self.choice.count():
            self._subscribe(self.choice.currentData())
        else:
            self._run(subscribing.discover, self._typed(), done=self._found)
        return False

    def _typed(self) -> str:
        address = normalise(self.address.text())
        if not (self.private.isChecked() and self.user.text()):
            return address
        login = f"{quote(self.user.text(), safe='')}:{quote(self.password.text(), safe='')}"
        return address.replace("://", f"://{login}@", 1)

    def _found(self, feeds: list[Subscription]) -> None:
        if len(feeds) == 1:
            self._subscribe(feeds[0].url)
            return
        for feed in feeds:
            self.choice.addItem(f"{feed.title} — {feed.url}", feed.url)
        self._show(busy=False)

    def _subscribe(self, url: str) -> None:
        from pim.library import subscribing

        folder, categories = self.folder.currentText().strip() or None, self.categories.isChecked()
        self._run(subscribing.subscribe, self._typed(), folder, categories, url, done=self._subscribed)

    def _subscribed(self, feed: Feed) -> None:
        self.accept()
        self._desk.look()
        self._desk.scope_wanted.emit(Scope(feed.title, feed=feed.id))

    def _run(self, *call: Any, done: Callable[[Any], None]) -> None:
        self._desk.jobs.run("subscribe", Lane.LONG, *call, done=done, failed=self._failed)
        self._show(busy=True)

    def _failed(self, error: PimError) -> None:
        self._show(busy=False)
        self.complain(error)

    def _show(self, busy: bool) -> None:
        several = self.choice.count() > 1
        self._form.setRowVisible(self.choice, several)
        for field in (self.user, self.password):
            self._form.setRowVisible(field, self.private.isChecked())
        self._hint.setText("This site has several feeds. Pick one." if several else "")
        self._hint.setVisible(several)
        self._busy.setVisible(busy)
        self.ok.setEnabled(not busy)
        self.complain("")
