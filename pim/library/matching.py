"""Which item an imported row is: by its uid alone, else by its url, else by its kind, title and text."""

from collections import defaultdict
from collections.abc import Sequence

from pim.formats.source import content_uid, derived_uid
from pim.model import Item
from pim.store.merging import Merging


class Matcher:
    """Serves one import."""

    def __init__(self, merging: Merging) -> None:
        self._merging = merging
        # So that thousands of namesakes, such as "Untitled", are each read only once.
        self._by_content: dict[str, int] = {}
        self._last_read: dict[str, int] = {}

    def stored(self, rows: Sequence[Item]) -> list[int | None]:
        """The id of each row's match in the library."""
        contents = {n: content_uid(row) for n, row in enumerate(rows) if not (row.uid or row.url)}
        # An item that came with neither got its content's uid, so it is still known after an edit.
        by_uid = self._merging.with_uids([*(row.uid for row in rows if row.uid), *contents.values()])
        self._read_namesakes({rows[n].title for n, uid in contents.items() if uid not in by_uid})
        by_url: dict[str, dict[str, int]] = defaultdict(dict)
        for id, url, title in self._merging.with_links_like({r.url for r in rows if r.url and not r.uid}):
            by_url[url].setdefault(title, id)

        def match(position: int, row: Item) -> int | None:
            if row.uid:
                return by_uid.get(row.uid)
            if row.url:  # Some feeds give all their items one link.
                by_title = by_url.get(row.url)
                return (by_title.get(row.title) or next(iter(by_title.values()))) if by_title else None
            return by_uid.get(contents[position]) or self._by_content.get(contents[position])

        return [match(position, row) for position, row in enumerate(rows)]

    def _read_namesakes(self, titles: set[str]) -> None:
        after = {title: self._last_read.get(title, 0) for title in titles}
        for id, kind, title, text in self._merging.with_titles_like(after):
            self._by_content.setdefault(derived_uid(kind, title, text), id)
            if title in after:
                self._last_read[title] = max(id, self._last_read.get(title, 0))


def first_appearances(rows: Sequence[Item]) -> list[int]:
    """For each row, the position of the row that it matches, which is its own if none comes before it."""
    seen: dict[object, int] = {}
    firsts = []
    for position, row in enumerate(rows):
        uid, url, content = ("uid", row.uid), row.url, (row.kind, row.title, row.text)
        first = seen.get(uid if row.uid else url or content, position)
        if first == position:
            for key in (uid, url, content):
                seen.setdefault(key, position)
        firsts.append(first)
    return firsts
