"""The things that users name: items, feeds, tags, verdicts and suggestions. Times are Unix seconds."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Kind(StrEnum):
    ARTICLE = "article"
    NOTE = "note"
    BOOKMARK = "bookmark"


class State(StrEnum):
    """How an item stands to a tag. A pair with no state is unseen, which is not a rejection."""

    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    AUTOMATIC = "automatic"


class Origin(StrEnum):
    HAND = "hand"
    REVIEW = "review"
    IMPORT = "import"
    HASHTAG = "hashtag"
    CATEGORY = "category"
    RULE = "rule"
    TAGGER = "tagger"


class Mode(StrEnum):
    OFF = "off"
    SUGGEST = "suggest"
    AUTOMATIC = "automatic"


@dataclass(frozen=True, slots=True)
class Enclosure:
    url: str
    type: str = ""
    size: int = 0


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file of a note. The note's Markdown points to it by its percent-encoded name."""

    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Version:
    """What a note said before an edit."""

    at: int
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """A user's answer on a tag. `confidence` is what the tagger gave beforehand, if it had a view."""

    tag: str
    accepted: bool
    at: int
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """An article, note or bookmark. `text` is plain, or a note's Markdown; `html` is already cleaned."""

    title: str = ""
    text: str = ""
    kind: Kind = Kind.ARTICLE
    html: str = ""
    url: str | None = None
    date: int | None = None
    author: str = ""
    guid: str | None = None
    categories: tuple[str, ...] = ()
    enclosures: tuple[Enclosure, ...] = ()
    feed: str | None = None
    feed_title: str = ""
    id: int = 0
    uid: str | None = None
    tags: tuple[str, ...] = ()
    automatic: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    reviewed: bool = False
    read: bool = False
    starred: bool = False
    trashed: bool = False
    # The rest is loaded only for export. `origins` leaves out tags that came by import.
    origins: Mapping[str, Origin] = field(default_factory=dict)
    verdicts: tuple[Verdict, ...] = ()
    versions: tuple[Version, ...] = ()
    attachments: tuple[Attachment, ...] = ()

    @property
    def is_unread(self) -> bool:
        """The user wrote their notes, so those are never unread."""
        return not self.read and self.kind != Kind.NOTE

    @property
    def heading(self) -> str:
        """One line to show: the title or, without one, the first words."""
        return " ".join(self.title.split() or self.text[:200].split()[:12]) or self.url or "Untitled"


@dataclass(frozen=True, slots=True)
class Subscription:
    """A feed as a list of subscriptions gives it. `folder` is a path such as `Work/News`."""

    url: str
    title: str = ""
    folder: str | None = None
    site: str | None = None


@dataclass(frozen=True, slots=True)
class Feed:
    """A subscription in the library. `error` is why the last fetch failed; `succeeded`, when one worked."""

    id: int
    url: str
    title: str
    folder: str | None = None
    site: str | None = None
    paused: bool = False
    categories_as_tags: bool = False
    full_text: bool = False
    has_password: bool = False
    error: str | None = None
    succeeded: int | None = None
    due: int = 0


class Reach(IntEnum):
    """How far in an address lies, and so how far in whatever came from it may send a request."""

    INTERNET = 0
    NETWORK = 1
    MACHINE = 2


class Trace(NamedTuple):
    """What a feed's entry is recognised by. The hashes are None for an item that came by import."""

    guid: str | None
    url: str | None
    title: str
    date: int | None
    words: int | None  # A hash of its text.
    version: int | None  # A hash of all that it says.


@dataclass(frozen=True, slots=True)
class Tag:
    id: int
    name: str
    colour: str | None = None
    mode: Mode = Mode.SUGGEST


@dataclass(frozen=True, slots=True)
class SavedSearch:
    """With a tag to apply, a star or a read mark, it is also a rule for new articles."""

    name: str
    query: str
    tag: str | None = None
    star: bool = False
    read: bool = False

    @property
    def is_rule(self) -> bool:
        return bool(self.tag or self.star or self.read)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`confidence` is the chance that the user would accept the tag."""

    tag: str
    confidence: float
    shown: bool


def tag_name(typed: str) -> str:
    """The spelling to store: single spaces, and no empty levels in `work/python`."""
    levels = (" ".join(level.split()) for level in unicodedata.normalize("NFC", typed).split("/"))
    return "/".join(level for level in levels if level)


@lru_cache(maxsize=4096)
def tag_key(name: str) -> str:
    """What two spellings of one tag share: neither case nor spacing counts."""
    return "".join(unicodedata.normalize("NFKC", tag_name(name)).casefold().split())


def is_under(tag: str, parent: str) -> bool:
    """Whether a tag is `parent` itself or nested in it."""
    return f"{tag_key(tag)}/".startswith(f"{tag_key(parent)}/")


def site_of(url: str | None) -> str:
    return (url or "").partition("://")[2].partition("/")[0].lower().removeprefix("www.")
