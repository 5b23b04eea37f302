"""What the window and the worker say to each other."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from pim.errors import PimError

PATIENCE = 180.0
"""Seconds for which a plugin may work without reporting progress."""


class Lane(Enum):
    """Jobs wait only for others in their lane. A value is a name and a number of threads."""

    QUICK = ("quick", 2)
    INDEX = ("index", 1)
    LEARN = ("learn", 1)
    ENCODE = ("encode", 1)
    IMAGES = ("images", 4)
    LONG = ("long", 6)


@dataclass(frozen=True)
class Request:
    """Call `function(library, *arguments)`, with `progress=` if it `reports`.

    The two are pickled apart from the request, since unpickling imports code that may raise or hang.
    """

    job: int
    lane: Lane
    call: bytes
    reports: bool
    patience: float
    plugins_off: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Cancel:
    job: int


@dataclass(frozen=True)
class Advance:
    job: int
    step: str
    done: int
    total: int


@dataclass(frozen=True)
class Done:
    job: int
    result: Any


@dataclass(frozen=True)
class Failed:
    job: int
    error: PimError


Reply = Advance | Done | Failed
