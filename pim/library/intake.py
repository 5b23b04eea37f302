"""Writing imported rows into the library, a batch in a transaction."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pim.formats.source import Notice, content_uid
from pim.library import notes
from pim.library.library import Library
from pim.library.matching import Matcher, first_appearances
from pim.library.merging import contradictions, merged, needs_history, origin, standings
from pim.library.subscriptions import keep_feeds
from pim.model import Item, Kind
from pim.store.items import Mark

_NOTHING = Item()
_MARKS: tuple[Mark, ...] = ("read", "starred", "reviewed")

Change = tuple[int, Item, Item]
"""An id, the item before, and the item after."""


class Intake:
    """Serves one import, and counts what it did."""

    def __init__(self, library: Library) -> None:
        self.added = self.merged = 0
        self.notices: list[Notice] = []
        self._library = library
        self._store = library.store
        self._matcher = Matcher(library.store.merging)

    def take(self, rows: Sequence[Item]) -> None:
        with self._store.db.write():
            ids = self._matcher.stored(rows)
            unmatched = [row for row, id in zip(rows, ids, strict=True) if id is None]
            matches = [(id, row) for row, id in zip(rows, ids, strict=True) if id is not None]
            firsts = first_appearances(unmatched)
            new = [position for position, first in enumerate(firsts) if position == first]
            new_ids = dict(zip(new, self._add([unmatched[position] for position in new]), strict=True))
            matches += [(new_ids[first], unmatched[n]) for n, first in enumerate(firsts) if n != first]
            self._merge(matches)
        self.added += len(new)
        self.merged += len(matches)

    def _add(self, rows: Sequence[Item]) -> list[int]:
        rows = [row if row.uid or row.url else replace(row, uid=content_uid(row)) for row in rows]
        ids: list[int] = self._store.items.add(rows, self._feed_ids(rows)).tolist()
        self._write_beyond_content([(id, _NOTHING, row) for id, row in zip(ids, rows, strict=True)])
        return ids

    def _merge(self, matches: Sequence[tuple[int, Item]]) -> None:
        store, now = self._store, int(time.time())
        before = {item.id: item for item in store.reader.load(list(dict(matches)))}
        matches = [(id, row) for id, row in matches if id in before]
        with_history = {id for id, row in matches if needs_history(before[id], row)}
        before |= {item.id: item for item in store.reader.load_whole(list(with_history))}
        after = dict(before)
        for id, row in matches:
            old, after[id] = after[id], merged(after[id], row, now)
            self.notices += [
                Notice(f"Item {id}, “{old.heading}”", text) for text in _remarks(old, row, after[id])
            ]
        changes = [(id, before[id], item) for id, item in after.items() if item != before[id]]
        store.items.edit([new for _, old, new in changes if _content(old) != _content(new)])
        for mark in _MARKS:
            store.items.mark([id for id, _, new in changes if getattr(new, mark)], mark, True)
        store.items.mark(list(after), "dropped", False)
        feeds = self._feed_ids([new for _, old, new in changes if not old.feed])
        store.merging.set_feeds(
            {id: feeds[new.feed] for id, old, new in changes if new.feed and not old.feed}
        )
        self._write_beyond_content(changes)

    def _feed_ids(self, items: Sequence[Item]) -> dict[str, int]:
        titles: dict[str, str] = {}
        for item in items:
            if item.feed and not titles.get(item.feed):
                titles[item.feed] = item.feed_title
        return keep_feeds(self._library, titles)

    def _write_beyond_content(self, changes: Sequence[Change]) -> None:
        store = self._store
        self._write_tags(
            [change for change in changes if change[2].tags or change[2].rejected or change[2].automatic]
        )
        verdicts = [(id, each) for id, old, new in changes for each in new.verdicts[len(old.verdicts) :]]
        tags = store.tags.ensure(verdict.tag for _, verdict in verdicts)
        store.merging.add_verdicts([(id, tags[verdict.tag], verdict) for id, verdict in verdicts])
        for id, old, new in changes:
            if new.versions:
                store.notes.add_versions(id, new.versions[len(old.versions) :])
            if new.attachments:
                store.notes.attach(id, new.attachments[len(old.attachments) :])
            if new.kind == Kind.NOTE and new.text != old.text:
                notes.read_marks(self._library, id, new.text, old.text)
                if new.rejected:  # A hashtag overrules a rejection only when the user types it.
                    self._write_tags([(id, _NOTHING, replace(new, tags=(), automatic=()))])

    def _write_tags(self, changes: Sequence[Change]) -> None:
        pairs = [
            (id, name, state, origin(new, name))
            for id, old, new in changes
            for had in [standings(old)]
            for key, (name, state) in standings(new).items()
            if key not in had or had[key].state != state
        ]
        tags = self._store.tags.ensure(name for _, name, _, _ in pairs)
        self._store.pairs.decide([(id, tags[name], state, source) for id, name, state, source in pairs])


def _remarks(old: Item, row: Item, new: Item) -> Iterator[str]:
    """What a merge did that the user may not expect."""
    if tags := contradictions(old, row):
        yield f"The library's own verdict stays on {', '.join(tags)}; the import says otherwise."
    if old.kind == Kind.NOTE and old.text not in ("", new.text):
        yield "Its text was replaced. The old one is kept as a version."
    if old.trashed and not row.trashed:
        yield "It is in the trash, and stays there."


def _content(item: Item) -> tuple[object, ...]:
    return (
        item.guid, item.url, item.date, item.author, item.categories, item.enclosures,
        item.title, item.text, item.html,
    )  # fmt: skip
