"""Keys of links and titles, and how they show that items in several feeds are one story."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

TITLE_WORDS = 5
"""Shorter titles, such as "Weekly links", are shared by different stories."""
TITLE_SECONDS = 2 * 86_400

_TRACKING = re.compile(r"[?&#](?:utm_\w+|fbclid|gclid|at_medium|at_campaign)=[^&#]*")
_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~\u2010-\u205e]+")


class Copy(NamedTuple):
    key: int
    id: int
    feed: int
    date: int
    story: int


@lru_cache(maxsize=8192)  # An import looks a batch of links up, and then stores them.
def link_key(url: str | None) -> int | None:
    """Equal for addresses that differ in scheme, `www.`, tracking parameters or a last slash."""
    if not url:
        return None
    bare = url.split("://", 1)[-1].removeprefix("www.")
    return _hash((_TRACKING.sub("", bare) if "=" in bare else bare).rstrip("/"))


def title_key(title: str) -> int | None:
    """Equal for titles that differ in case, spacing or punctuation."""
    return _hash(_PUNCTUATION.sub("", title.casefold()) or title) if title else None


def stories(copies: Iterable[Copy], within: int | None) -> dict[int, int]:
    """The story of each item that shares its key, within some seconds, with items of other feeds.

    A key that one feed uses twice, such as a link to its front page, identifies nothing.
    """
    groups = defaultdict(list)
    for copy in copies:
        groups[copy.key].append(copy)
    found: dict[int, int] = {}
    for group in groups.values():
        dates = [copy.date for copy in group]
        close = within is None or max(dates) - min(dates) <= within
        if close and len({copy.feed for copy in group}) == len(group) > 1:
            story = min(copy.story or copy.id for copy in group)
            found |= {copy.id: story for copy in group if copy.story != story}
    return found


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=6).digest())
