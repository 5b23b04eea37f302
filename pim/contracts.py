"""The Protocols between floors: what derived data follows, and what a tagger plugin fills."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from pim.model import Floats, Ids, Mask

SHOWN_FROM = 0.4
"""The confidence from which a suggestion is offered."""


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        """Report on a long job; a `total` of 0 is unknown. Raises `CancelledError` once it is stopped."""


def silently(step: str, done: int = 0, total: int = 0) -> None:
    """The `Progress` of a job that nobody watches."""


@dataclass(frozen=True)
class Change:
    """Items added, edited or removed since a cursor, ascending.

    With `restart`, the cursor was unknown: drop everything, and `ids` is every item.
    """

    cursor: str
    ids: Ids
    restart: bool


class Documents(Protocol):
    """The library's text, as the index and the vectors follow it. Ids are small and never reused."""

    def changed_since(self, cursor: str | None) -> Change: ...

    def texts(self, ids: Ids) -> Iterator[tuple[int, str, str]]:
        """(id, title, text) by ascending id, leaving out items that are deleted or in the trash."""

    def traits(self, ids: Ids) -> Iterator[tuple[int, list[str]]]:
        """Likewise, evidence beside the text: `feed:7`, `author:…`, `site:…`, `category:<tag key>`."""


class Filters(Protocol):
    """What a query can ask about beside words. Masks are indexed by item id, and all of one length."""

    def everything(self) -> Mask: ...

    def mask(self, field: str, value: str) -> Mask:
        """For `tag`, `feed`, `folder`, `is`, `after` or `before`. An unknown value matches nothing."""


@dataclass(frozen=True)
class Lessons:
    """People's decisions, never the machine's. Pairs are (n, 2) arrays of item id and tag id.

    On a `reviewed` item, every tag that is not confirmed is known not to apply. Elsewhere it is unknown.
    """

    tags: Mapping[int, str]
    confirmed: Ids
    rejected: Ids
    reviewed: Ids


@dataclass(frozen=True)
class Reason:
    """Why a tag was suggested: the words that counted, and the user's most similar examples."""

    words: tuple[str, ...]
    examples: tuple[int, ...]


@dataclass(frozen=True)
class Insight:
    """What a model knows of a tag: top words of its leading eigenvectors, and where it goes wrong."""

    axes: tuple[tuple[str, ...], ...]
    confused_with: tuple[int, ...]
    suspects: tuple[int, ...]


class TagModel(Protocol):
    """A trained model. Threads share it, so it does not change."""

    @property
    def tags(self) -> Ids:
        """The tag id of each column of confidences."""

    def confidences(self, items: Ids) -> Floats:
        """(items, tags): the chance that the user would accept each tag."""

    def explain(self, item: int, tag: int) -> Reason: ...

    def insight(self, tag: int) -> Insight: ...
