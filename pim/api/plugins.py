"""Finding and loading plugins, and switching off those that fail."""

import pkgutil
import threading
from collections.abc import Collection, Iterable
from functools import cached_property
from types import FrameType

import pim_plugins
from pim.api.registry import Contribution, Registry, Role
from pim.errors import PluginError

ENTRY_POINTS = "pim.plugins"
LOAD_SECONDS = 5.0


class Plugins:
    """Nothing is loaded until something is asked for."""

    def __init__(self, off: Collection[str] = ()) -> None:
        self.off = set(off)
        self.failures: list[PluginError] = []

    @cached_property
    def installed(self) -> dict[str, str]:
        """Each plugin's name and its `register` function, the built-in ones first."""
        from importlib.metadata import entry_points

        built_in = (module.name for module in pkgutil.iter_modules(pim_plugins.__path__))
        outside = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
        return {name: f"pim_plugins.{name}:register" for name in built_in} | outside

    def contributions(self, role: Role) -> list[Contribution]:
        return [each for each in self._loaded if each.role == role and each.plugin not in self.off]

    def culprit(self, frames: Iterable[FrameType]) -> str | None:
        """The plugin whose code the first of these frames runs, if any does."""
        homes = {name: _home(target) for name, target in self.installed.items()}
        for frame in frames:
            for name, home in homes.items():
                if f"{frame.f_globals.get('__name__')}.".startswith(f"{home}."):
                    return name
        return None

    @cached_property
    def _loaded(self) -> list[Contribution]:
        found = []
        for name, target in self.installed.items():
            if name not in self.off:
                try:
                    found += _load(name, target)
                except PluginError as error:
                    self.off.add(name)
                    self.failures.append(error)
        return found


def _home(target: str) -> str:
    module = target.partition(":")[0]
    return module if module.startswith("pim_plugins.") else module.partition(".")[0]


def _load(name: str, target: str) -> list[Contribution]:
    registry, errors = Registry(name), list[BaseException]()

    def register() -> None:
        try:
            pkgutil.resolve_name(target)(registry)
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=register, daemon=True)
    thread.start()
    thread.join(LOAD_SECONDS)
    if thread.is_alive():
        raise PluginError(name, f"it did not load within {LOAD_SECONDS:.0f} seconds.")
    if errors:
        raise PluginError(name, f"it failed to load ({errors[0]!r}).")
    return registry.contributions
