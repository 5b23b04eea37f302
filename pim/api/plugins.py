"""Finding and loading plugins, and switching off those that fail."""

import pkgutil
import threading
import traceback
from collections.abc import Callable, Collection
from functools import cached_property, partial
from types import FrameType, TracebackType
from typing import Any

import pim_plugins
from pim.api.registry import Contribution, Registry, Role
from pim.errors import PluginError

ENTRY_POINTS = "pim.plugins"
REGISTER_SECONDS = 5
LOAD_SECONDS = 30


class Plugins:
    """Nothing is loaded until something is asked for."""

    def __init__(self, off: Collection[str] = ()) -> None:
        self.off = set(off)
        self.failures: list[PluginError] = []
        """Those that were got round, and that the user has yet to hear of."""

    @cached_property
    def installed(self) -> dict[str, str]:
        """Each plugin's name and its `register` function, the built-in ones first."""
        built_in = (module.name for module in pkgutil.iter_modules(pim_plugins.__path__))
        return {name: f"pim_plugins.{name}:register" for name in built_in} | self.outside

    @cached_property
    def outside(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}

    def contributions(self, role: Role) -> list[Contribution]:
        return [each for each in self._registered if each.role == role and each.plugin not in self.off]

    def load(self, contribution: Contribution) -> Any:
        """Raises `PluginError`. The built-in plugins may take their time: a busy machine imports slowly."""
        seconds = LOAD_SECONDS if contribution.plugin in self.outside else None
        return _guarded(contribution.plugin, contribution.load, seconds)

    def fail(self, error: PluginError) -> None:
        if error.args[0] not in self.off:
            self.off.add(error.args[0])
            self.failures.append(error)

    def culprit(self, trace: TracebackType | None) -> str | None:
        """The first plugin that an error passed through, if any."""
        return next(filter(None, (self._owner(frame) for frame, _ in traceback.walk_tb(trace))), None)

    def holding_up(self, frame: FrameType | None) -> str | None:
        """The outside plugin that a thread at this frame is in, unless it is waiting for the core."""
        while frame and not _is_in(frame, "pim"):
            if (owner := self._owner(frame)) in self.outside:
                return owner
            frame = frame.f_back
        return None

    def _owner(self, frame: FrameType) -> str | None:
        return next((name for name, target in self.installed.items() if _is_in(frame, _home(target))), None)

    @cached_property
    def _registered(self) -> list[Contribution]:
        found = []
        for name, target in self.installed.items():
            if name not in self.off:
                try:
                    found += _guarded(name, partial(_register, name, target), REGISTER_SECONDS)
                except PluginError as error:
                    self.fail(error)
        return found


def _guarded(name: str, load: Callable[[], Any], seconds: float | None) -> Any:
    outcome: list[Any] = [PluginError(name, f"it did not load within {seconds} seconds.")]

    def attempt() -> None:
        try:
            outcome[0] = load()
        except (Exception, SystemExit) as error:
            outcome[0] = PluginError(name, f"it failed to load ({type(error).__name__}: {error}).")

    if seconds is None:
        attempt()
    else:
        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        thread.join(seconds)
    if isinstance(found := outcome[0], PluginError):
        raise found
    return found


def _register(name: str, target: str) -> list[Contribution]:
    registry = Registry(name)
    pkgutil.resolve_name(target)(registry)
    return registry.contributions


def _home(target: str) -> str:
    module = target.partition(":")[0]
    return module if module.startswith("pim_plugins.") else module.partition(".")[0]


def _is_in(frame: FrameType, package: str) -> bool:
    return f"{frame.f_globals.get('__name__')}.".startswith(f"{package}.")
