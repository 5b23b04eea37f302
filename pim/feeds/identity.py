"""Which of a feed's entries are items that the library has, or once had."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from hashlib import sha256

from pim.feeds.addresses import without_scheme
from pim.model import Item, Trace

_TITLE_START = 40

Key = Callable[[Trace], Hashable]


def trace_of(item: Item) -> Trace:
    # An entry may be nothing but a picture or a recording.
    words = item.text or item.title or item.url or repr((item.html, item.enclosures))
    rest = (item.guid, item.url, item.title, item.date, item.author, item.categories, item.enclosures)
    return Trace(item.guid, item.url, item.title, item.date, _hash(words), _hash(f"{rest!r}{item.html}"))


def match(entries: Sequence[Trace], known: Sequence[Trace]) -> dict[int, int]:
    """The position in `known` of each entry that is no news. Each known item is matched at most once.

    Equal content goes first, so that guids which are rewritten or handed on to other posts do no harm.
    """
    guids, links = _unique(entries, known, _guid), _unique(entries, known, _link)

    def link_without_guid(trace: Trace) -> str | None:
        return None if _guid(trace) in guids else usable_link(trace)

    def usable_link(trace: Trace) -> str | None:
        return _link(trace) if _link(trace) in links else None

    def usable_guid(trace: Trace) -> str | None:
        return _guid(trace) if _guid(trace) in guids else None

    # Each step is a key for entries and a key for known items.
    steps: list[tuple[Key, Key]] = [
        (_guid_and_content, _guid_and_content),
        (_content, _content),
        (usable_guid, usable_guid),
        (link_without_guid, usable_link),
        (usable_link, lambda old: None if old.guid else usable_link(old)),
        (_outline, lambda old: _outline(old) if old.words is None else None),
        # An export gives an undated item the date on which it was first seen.
        (_outline, lambda old: _outline(old._replace(date=None)) if old.words is None else None),
    ]
    found: dict[int, int] = {}
    for entry_key, known_key in steps:
        if len(found) == min(len(entries), len(known)):
            break
        taken, free = set(found.values()), defaultdict(list)
        for position, old in enumerate(known):
            if position not in taken and (key := known_key(old)):
                free[key].append(position)
        for position, entry in enumerate(entries):
            if position not in found and (positions := free.get(entry_key(entry))):
                found[position] = positions.pop()
    return found


def _unique(entries: Sequence[Trace], known: Sequence[Trace], key: Key) -> set[Hashable]:
    """The values that name one post: neither this document nor the feed's past has them twice."""
    now, before = Counter(map(key, entries)), Counter(map(key, known))
    return {value for value, count in now.items() if value and count == 1 and before[value] <= 1}


def _guid(trace: Trace) -> str:
    return without_scheme(trace.guid or "")


def _link(trace: Trace) -> str:
    return without_scheme(trace.url or "")


def _content(trace: Trace) -> Hashable:
    return _link(trace), trace.title, trace.date, trace.words


def _guid_and_content(trace: Trace) -> Hashable:
    return _guid(trace), _content(trace)


def _outline(trace: Trace) -> Hashable:
    """For an item that came by import, whose text may have been worked out in another way."""
    return _link(trace), " ".join(trace.title.split())[:_TITLE_START], trace.date


def _hash(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:7])
