"""What an item becomes when an imported row matches it. These functions only decide; they write nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple, TypeVar

from pim.formats.source import content_uid
from pim.model import Attachment, Item, Kind, Origin, State, Verdict, Version, tag_key

_T = TypeVar("_T")
_DETAILS = ("url", "guid", "date", "author")


class Standing(NamedTuple):
    name: str
    state: State


def standings(item: Item) -> dict[str, Standing]:
    """By tag key. Of a row that lists a tag twice, carrying it wins, then rejecting it."""
    found: dict[str, Standing] = {}
    for name in item.tags:
        found.setdefault(tag_key(name), Standing(name, State.CONFIRMED))
    for name in item.rejected:
        found.setdefault(tag_key(name), Standing(name, State.REJECTED))
    for name in item.automatic:
        found.setdefault(tag_key(name), Standing(name, State.AUTOMATIC))
    return found


def origin(item: Item, name: str) -> Origin:
    return item.origins.get(name, Origin.IMPORT)


def needs_history(stored: Item, row: Item) -> bool:
    """Whether `merged` must be given the stored item's origins, verdicts, versions and attachments."""
    return bool(row.versions or row.verdicts or row.attachments) or _wording(stored, row) != _words(stored)


def contradictions(stored: Item, row: Item) -> list[str]:
    """Tags that one side carries and the other rejects. `merged` leaves them as the library has them."""
    if not (stored.rejected or row.rejected):
        return []
    ours = standings(stored)
    return [
        ours[key].name
        for key, theirs in standings(row).items()
        if key in ours and {ours[key].state, theirs.state} == {State.CONFIRMED, State.REJECTED}
    ]


def merged(stored: Item, row: Item, now: int) -> Item:
    """Lists of history only grow at their end."""
    versions = stored.versions + _lacking(stored.versions, row.versions)
    ours, theirs = _words(stored), _wording(stored, row)
    known = {(version.title, version.text) for version in versions}
    updates = _updates(stored, row)
    kept, aside = (theirs, ours) if updates else (ours, theirs)
    if aside != kept and aside not in known and any(aside):
        versions += (Version(now, *aside),)
    first, second = (row, stored) if updates else (stored, row)
    tags = _joined_tags(stored, row)
    return replace(
        stored,
        title=kept[0],
        text=kept[1],
        html=(updates and row.html) or (stored.html if kept[1] == stored.text else ""),
        **{name: getattr(first, name) or getattr(second, name) or getattr(stored, name) for name in _DETAILS},
        feed=stored.feed or (row.feed if stored.kind == Kind.ARTICLE else None),
        feed_title=stored.feed_title or row.feed_title,
        categories=stored.categories + _lacking(stored.categories, row.categories),
        enclosures=stored.enclosures + _lacking(stored.enclosures, row.enclosures),
        tags=tuple(name for name, state in tags if state == State.CONFIRMED),
        rejected=tuple(name for name, state in tags if state == State.REJECTED),
        automatic=tuple(name for name, state in tags if state == State.AUTOMATIC),
        origins={**row.origins, **{n: o for n, o in stored.origins.items() if n not in stored.automatic}},
        reviewed=stored.reviewed or row.reviewed,
        read=stored.read or row.read,
        starred=stored.starred or row.starred or _needs_keeping(stored, row),
        versions=versions,
        verdicts=stored.verdicts + _lacking(stored.verdicts, _spelled_as(stored, row.verdicts)),
        attachments=stored.attachments + _new_files(stored.attachments, row.attachments),
    )


def _words(item: Item) -> tuple[str, str]:
    return item.title, item.text


def _wording(stored: Item, row: Item) -> tuple[str, str]:
    """The row's title and text, where an empty one erases nothing."""
    return row.title or stored.title, row.text or stored.text


def _updates(stored: Item, row: Item) -> bool:
    """Whether the row's text and details take the place of the stored ones."""
    theirs = _wording(stored, row)
    if theirs != _words(stored):
        earlier = {(version.title, version.text) for version in stored.versions}
        if theirs in earlier or stored.uid == content_uid(row):
            return False
    # A bookmark's remark must not take the place of an article, nor a bare text that of a page.
    return row.uid is not None or (row.kind == stored.kind and bool(row.html or not stored.html))


def _needs_keeping(stored: Item, row: Item) -> bool:
    """Whether a bookmark would be lost with the article it matched: clean-up spares only tags and stars."""
    is_from_feed = stored.kind == Kind.ARTICLE and stored.feed is not None
    return is_from_feed and row.kind != Kind.ARTICLE and not row.tags


def _joined_tags(stored: Item, row: Item) -> list[Standing]:
    joined = standings(stored)
    for key, theirs in standings(row).items():
        if key not in joined or (joined[key].state == State.AUTOMATIC and theirs.state != State.AUTOMATIC):
            joined[key] = theirs
    return list(joined.values())


def _lacking(ours: tuple[_T, ...], theirs: Iterable[_T]) -> tuple[_T, ...]:
    return tuple((Counter(theirs) - Counter(ours)).elements()) if theirs else ()


def _spelled_as(stored: Item, verdicts: Iterable[Verdict]) -> list[Verdict]:
    names = {tag_key(verdict.tag): verdict.tag for verdict in stored.verdicts}
    return [replace(verdict, tag=names.get(tag_key(verdict.tag), verdict.tag)) for verdict in verdicts]


def _new_files(ours: tuple[Attachment, ...], theirs: Iterable[Attachment]) -> tuple[Attachment, ...]:
    """A file that differs from its namesake is kept beside it."""
    files = {file.name: file for file in ours}
    for file in theirs:
        if file.name in files:
            digest = blake2b(file.data, digest_size=4).hexdigest()
            name = file.name if files[file.name] == file else f"{digest} {file.name}"
            files.setdefault(name, replace(file, name=name))
        else:
            files[file.name] = file
    return tuple(files.values())[len(ours) :]
