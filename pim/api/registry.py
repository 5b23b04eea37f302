"""What a plugin can add. Its `register(registry)` names code as "module:attribute", loaded when needed."""

import pkgutil
from dataclasses import dataclass
from typing import Any, Literal

Role = Literal["tagger", "command", "view", "panel", "source", "finder", "proposer", "related tags"]


@dataclass(frozen=True)
class Contribution:
    plugin: str
    role: Role
    target: str
    title: str = ""
    icon: str = ""

    def load(self) -> Any:
        return pkgutil.resolve_name(self.target)


class Registry:
    """A job is a function that runs in the worker, as `job(workspace, ..., progress)`."""

    def __init__(self, plugin: str) -> None:
        self._plugin = plugin
        self.contributions: list[Contribution] = []

    def tagger(self, target: str) -> None:
        """`learn(space, lessons, rule, progress) -> TagModel`. An outside one replaces the built-in."""
        self._add("tagger", target)

    def command(self, name: str, target: str) -> None:
        """A click command of `pim`."""
        self._add("command", target, name)

    def view(self, title: str, icon: str, target: str) -> None:
        """`widget(host)`: a page under Explore. The icon is a QtAwesome name."""
        self._add("view", target, title, icon)

    def panel(self, title: str, target: str) -> None:
        """`widget(host)`, with a method `show_item(item)`: a section beside articles and notes."""
        self._add("panel", target, title)

    def source(self, title: str, icon: str, target: str) -> None:
        """`job(workspace, progress) -> ids`: a list in the sidebar."""
        self._add("source", target, title, icon)

    def finder(self, title: str, target: str) -> None:
        """`job(workspace, query, progress) -> ids`: another way to search, offered under the search box."""
        self._add("finder", target, title)

    def proposer(self, target: str) -> None:
        """`job(workspace, item_id, progress) -> names`: tags to propose when the tagger has none."""
        self._add("proposer", target)

    def related_tags(self, target: str) -> None:
        """`job(workspace, tag_name, progress) -> names`: shown while the user browses that tag."""
        self._add("related tags", target)

    def _add(self, role: Role, target: str, title: str = "", icon: str = "") -> None:
        self.contributions.append(Contribution(self._plugin, role, target, title, icon))
