"""Reading items: whole for people, and as `Documents` for the index and the vectors."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pim.contracts import Change
from pim.errors import NotFoundError
from pim.model import (
    Attachment,
    Enclosure,
    Ids,
    Item,
    Kind,
    Origin,
    State,
    Subscription,
    Verdict,
    Version,
    site_of,
    tag_key,
)
from pim.store.changes import Changes
from pim.store.database import IN, LIVE, Database, Some, listed

PAGE = 1000
_LIVE_CONTENTS = f"items JOIN contents ON item_id = items.id WHERE items.id {IN} AND {LIVE}"


class Reader:
    def __init__(self, db: Database, changes: Changes) -> None:
        self._db = db
        self._changes = changes

    def get(self, id: int) -> Item:
        for item in self.load([id]):
            return item
        raise NotFoundError(f"There is no item {id}.")

    def load(self, ids: Some, html: bool = True) -> Iterator[Item]:
        """Items in the order asked, a page at a time. Deleted ones are left out."""
        for page in _pages(ids):
            tags = self._tags(page)
            rows = self._db.rows(
                f"""SELECT items.id, uid, guid, kind, contents.title, text, {"html" if html else "''"},
                    contents.url, coalesce(published, seen), author, categories, enclosures, feeds.url,
                    coalesce(name, feeds.title, ''), reviewed, read, starred, trashed
                FROM json_each(?) JOIN items ON items.id = value JOIN contents ON item_id = items.id
                LEFT JOIN feeds ON feeds.id = feed_id ORDER BY json_each.key""",
                page,
            )
            yield from (_item(row, tags) for row in rows)

    def load_whole(self, ids: Some) -> Iterator[Item]:
        """As `load`, with the origins of tags, verdicts, versions and attachments."""
        tagged = "JOIN tags ON tags.id = tag_id WHERE item_id = ?"
        for item in self.load(ids):
            origins, verdicts, versions, attachments = (
                self._db.rows(sql, item.id)
                for sql in (
                    f"SELECT name, origin FROM pairs {tagged} AND origin != 'import' ORDER BY key",
                    f"SELECT name, accepted, at, confidence FROM verdicts {tagged} ORDER BY at, key",
                    "SELECT at, title, text FROM versions WHERE item_id = ? ORDER BY at, rowid",
                    "SELECT name, data FROM attachments WHERE item_id = ? ORDER BY name",
                )
            )
            yield replace(
                item,
                origins={name: Origin(origin) for name, origin in origins},
                verdicts=tuple(Verdict(tag, bool(yes), at, sure) for tag, yes, at, sure in verdicts),
                versions=tuple(Version(*row) for row in versions),
                attachments=tuple(Attachment(*row) for row in attachments),
            )

    def is_empty(self) -> bool:
        return not self._db.value("SELECT EXISTS (SELECT 1 FROM items) OR EXISTS (SELECT 1 FROM feeds)")

    def feeds(self) -> dict[int, Subscription]:
        """What a query can call each feed, subscribed or not."""
        rows = self._db.rows("SELECT id, url, coalesce(name, title), folder FROM feeds")
        return {id: Subscription(*named) for id, *named in rows}

    def changed_since(self, cursor: str | None) -> Change:
        return self._changes.since(cursor, content_only=True)

    def texts(self, ids: Ids) -> Iterator[tuple[int, str, str]]:
        for page in _pages(np.sort(ids)):
            yield from self._db.rows(
                f"SELECT items.id, title, text FROM {_LIVE_CONTENTS} ORDER BY items.id", page
            )

    def traits(self, ids: Ids) -> Iterator[tuple[int, list[str]]]:
        leaking = {id for (id,) in self._db.rows("SELECT id FROM feeds WHERE categories_as_tags")}
        sql = f"SELECT items.id, feed_id, author, url, categories FROM {_LIVE_CONTENTS} ORDER BY items.id"
        for page in _pages(np.sort(ids)):
            for id, feed, author, url, categories in self._db.rows(sql, page):
                named = (("feed", feed), ("author", author.casefold()), ("site", site_of(url)))
                traits = [f"{name}:{value}" for name, value in named if value]
                if categories and feed not in leaking:
                    traits += [f"category:{tag_key(category)}" for category in json.loads(categories)]
                yield id, traits

    def _tags(self, page: str) -> dict[tuple[int, str], tuple[str, ...]]:
        found: dict[tuple[int, str], tuple[str, ...]] = defaultdict(tuple)
        sql = (
            f"SELECT item_id, state, name FROM pairs JOIN tags ON id = tag_id WHERE item_id {IN} ORDER BY key"
        )
        for id, state, name in self._db.rows(sql, page):
            found[id, state] += (name,)
        return found


def _pages(ids: Some) -> Iterator[str]:
    return (listed(np.asarray(ids[start : start + PAGE])) for start in range(0, len(ids), PAGE))


def _item(row: Any, tags: dict[tuple[int, str], tuple[str, ...]]) -> Item:
    id, uid, guid, kind, title, text, html, url, date, author, categories, enclosures, *rest = row
    feed, feed_title, reviewed, read, starred, trashed = rest
    return Item(
        id=id,
        uid=uid,
        guid=guid,
        kind=Kind(kind),
        title=title,
        text=text,
        html=html,
        url=url,
        date=date,
        author=author,
        categories=tuple(json.loads(categories)) if categories else (),
        enclosures=tuple(Enclosure(*each) for each in json.loads(enclosures)) if enclosures else (),
        feed=feed,
        feed_title=feed_title,
        tags=tags.get((id, State.CONFIRMED), ()),
        automatic=tags.get((id, State.AUTOMATIC), ()),
        rejected=tags.get((id, State.REJECTED), ()),
        reviewed=bool(reviewed),
        read=bool(read),
        starred=bool(starred),
        trashed=bool(trashed),
    )
