"""What a feed says, in any format, before anything is chosen or cleaned."""

from dataclasses import dataclass, field
from enum import Enum, auto

from pim.model import Enclosure

LARGEST = 50 * 2**20
MOST_ENTRIES = 50_000


class Markup(Enum):
    PLAIN = auto()
    HTML = auto()
    UNSTATED = auto()  # As in RSS, where it is mostly HTML.
    LIKELY_PLAIN = auto()  # Unstated, in a format whose default is plain text.


class Role(Enum):
    CONTENT = auto()
    SUMMARY = auto()
    TEASER = auto()  # A podcast's summary for Apple's directory.
    CAPTION = auto()  # Of a photo or a video.


@dataclass(frozen=True, slots=True)
class Passage:
    text: str = ""
    markup: Markup = Markup.UNSTATED
    base: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    title: Passage
    bodies: list[tuple[Role, Passage]]
    guid: str = ""
    link: str | None = None
    dates: list[str] = field(default_factory=list)  # The best first.
    updated: str = ""
    author: str = ""
    categories: list[str] = field(default_factory=list)
    section: str = ""
    enclosures: list[Enclosure] = field(default_factory=list)
    picture: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    title: Passage
    entries: list[Entry]
    site: str | None = None
    language: str = ""
    ttl: int = 0  # Seconds for which the publisher asks to be left alone.
    has_revisions: bool = False


def whole_number(value: object) -> int:
    """A size or a count as feeds give it; 0 for anything else."""
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) < 16 else 0
