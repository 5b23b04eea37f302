"""Everything that the window can do, each with its menu and a key that can be rebound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from pim.api.widgets.basics import menu_text


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    menu: str
    default: str
    page: QWidget | None
    """The only page on which it works, so that two pages can use one key."""
    action: QAction

    listed: bool
    """False for the second and later of a row of like commands."""

    @property
    def key(self) -> str:
        return self.action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class Commands:
    """Text fields keep the keys that type or edit, so single keys never fire while the user writes."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._menu = ""
        self._target: QMenu | None = None
        self.all: dict[str, Command] = {}

    def menu(self, title: str) -> QMenu:
        self._menu, self._target = title, self._window.menuBar().addMenu(f"&{title}")
        return self._target

    def separator(self) -> None:
        if self._target:
            self._target.addSeparator()

    def add(
        self, name: str, title: str, key: str, run: Callable[[], object], page: QWidget | None = None
    ) -> None:
        action = QAction(menu_text(title), self._window)
        action.triggered.connect(lambda: run())
        self._window.addAction(action)
        if self._target:
            self._target.addAction(action)
        self.all[name] = Command(
            name, title, self._menu, key, page, action, listed=not name[-1].isdigit() or name.endswith("_1")
        )

    def add_numbered(self, name: str, title: str, run: Callable[[int], object], page: QWidget) -> None:
        """A submenu of nine commands, on the keys 1 to 9."""
        outer = self._target
        self._target = outer.addMenu(title) if outer else None
        for number in range(1, 10):
            self.add(f"{name}_{number}", f"{title} {number}", str(number), partial(run, number), page)
        self._target = outer

    def trigger(self, name: str) -> None:
        self.all[name].action.trigger()

    def bind(self, keys: Mapping[str, str]) -> None:
        for command in self.all.values():
            key = keys.get(command.name, command.default)
            # Qt tells the two Enter keys apart, and sees Shift in a typed question mark on some layouts.
            twins = {"Return": ["Enter"], "?": ["Shift+?"], "Ctrl++": ["Ctrl+="]}.get(key, [])
            command.action.setShortcuts([QKeySequence(each) for each in (key, *twins) if each])

    def enter(self, page: QWidget) -> None:
        for command in self.all.values():
            command.action.setEnabled(command.page in (None, page))


def clash(commands: Commands, keys: Mapping[str, str]) -> str | None:
    """Why these keys can't be bound, if two commands that work together would share one."""
    bound = [(c, QKeySequence(keys.get(c.name, c.default))) for c in commands.all.values()]
    for number, (one, key) in enumerate(bound):
        for other, other_key in bound[number + 1 :]:
            together = one.page is other.page or None in (one.page, other.page)
            if together and key == other_key and not key.isEmpty():
                return f"{key.toString()} is the key of both “{one.title}” and “{other.title}”."
    return None
