"""The real window, with a real worker, driven by keys and clicks."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from pim.ui.window import Window


def wait_for(condition, seconds=90):
    """Run the event loop until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The window never got there."
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)
    return value


def pause(seconds):
    until = time.monotonic() + seconds
    wait_for(lambda: time.monotonic() > until)


class Driver:
    def __init__(self, session, background=True):
        self.window = window = Window(session)
        self.library, self.reader = session.library, window.reader
        self.messages = []
        window.desk.said.connect(lambda message, *_: self.messages.append(message))
        window.resize(1280, 720)
        window.show()
        self.focus()
        if background:
            window.start()

    def focus(self, widget=None):
        widget = widget or self.window
        widget.activateWindow()
        wait_for(widget.isActiveWindow)

    def close(self):
        self.window.desk.close()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        """Until the worker has nothing left to do."""
        for _ in range(2):
            wait_for(self.window.background.is_idle)
            pause(0.16)
        wait_for(self.window.background.is_idle)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._target(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        for character in text:
            QTest.keyClick(self._target(), Qt.Key.Key_Return if character == "\n" else character)
        QApplication.processEvents()

    def click(self, name, within=None):
        """A visible button, by its text or its accessible name."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        found = [b for b in buttons if b.isVisible() and name in (b.text(), b.accessibleName())]
        assert found, f"No button {name!r}"
        QTest.mouseClick(found[-1], Qt.MouseButton.LeftButton)
        QApplication.processEvents()

    def click_row(self, view, index, modifiers=Qt.KeyboardModifier.NoModifier):
        view.scrollTo(index)
        QTest.mouseClick(
            view.viewport(), Qt.MouseButton.LeftButton, modifiers, view.visualRect(index).center()
        )
        QApplication.processEvents()

    def go(self, title, modifiers=Qt.KeyboardModifier.NoModifier):
        """Click a row of the sidebar."""
        tree = self.window.sidebar.tree
        found = wait_for(lambda: tree.findItems(title, Qt.MatchFlag.MatchRecursive))
        self.click_row(tree, tree.indexFromItem(found[0]), modifiers)

    def offer(self, title, action):
        """Pick from the context menu of a row of the sidebar."""
        tree = self.window.sidebar.tree
        row = wait_for(lambda: tree.findItems(title, Qt.MatchFlag.MatchRecursive))[0]
        tree.scrollToItem(row)
        tree.customContextMenuRequested.emit(tree.visualItemRect(row).center())
        menu = wait_for(QApplication.activePopupWidget)
        menu.close()
        next(each for each in menu.actions() if each.text() == action).trigger()

    def dialog(self):
        found = wait_for(lambda: [each for each in self.window.findChildren(QDialog) if each.isVisible()])
        self.focus(found[-1])
        return found[-1]

    def back(self):
        """Wait for every dialog to close."""
        wait_for(lambda: not any(each.isVisible() for each in self.window.findChildren(QDialog)))
        self.focus()

    def titles(self):
        return [item.heading for item in self.library.store.reader.load(self.reader.listing.ids)]

    def count(self, kind, name):
        pause(0.03)
        return self.window.sidebar.tree.entries[kind, name].count

    def _target(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
