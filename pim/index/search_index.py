"""The search index as the rest of the program sees it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from pim.contracts import Documents, Filters, Progress, silently
from pim.errors import LibraryError
from pim.index.engine.commits import Commit, latest_stamp, read_commit, write_lock
from pim.index.errors import IndexNotReadyError
from pim.index.query import parse, positive_terms
from pim.index.searching import Search, best_first
from pim.index.snapshot import Snapshot
from pim.index.spelling import did_you_mean
from pim.index.terms import TermCounts, term_counts
from pim.index.updating import update
from pim.model import Ids

__all__ = ["Hits", "IndexNotReadyError", "SearchIndex"]

Answer = TypeVar("Answer")

_ATTEMPTS = 4


@dataclass(frozen=True)
class Hits:
    """`total` counts the hits beyond the limit too.

    A query with no positive words is not `ranked`. It gives all its hits, highest id first and whatever
    the limit, for the caller to sort by date.
    """

    ids: Ids
    ranked: bool
    total: int


class SearchIndex:
    """Threads and processes may share a folder. Each answer comes from the latest commit.

    Reading a missing or damaged index raises `IndexNotReadyError`, and the next `sync` rebuilds it.
    """

    def __init__(self, folder: Path, documents: Documents) -> None:
        self._folder, self._documents = folder, documents
        self._open: tuple[tuple[int, ...], Snapshot | None] = ((), None)

    @property
    def cursor(self) -> str | None:
        """The change log's cursor at the last complete sync."""
        try:
            return self._read(lambda: self._latest().commit.cursor)
        except IndexNotReadyError:
            return None

    def sync(self, progress: Progress = silently) -> bool:
        """Catch up with the change log, after any other writer has finished. True if anything changed."""
        commit = self._sound_or_empty().commit
        if commit.cursor is not None and not len(commit.pending):
            change = self._documents.changed_since(commit.cursor)
            if change.cursor == commit.cursor and not change.restart and not len(change.ids):
                return False
        for _ in range(_ATTEMPTS):
            try:
                with write_lock(self._folder, lambda: progress("Waiting for the search index")):
                    changed = update(self._sound_or_empty(), self._documents, progress)
                    self._latest().check_files()
                    return changed or self.cursor != commit.cursor
            except (IndexNotReadyError, FileNotFoundError):
                continue  # Files were damaged or removed while we wrote.
            except OSError as error:
                raise LibraryError(f"The search index can't be written: {error.strerror}.") from error
        raise LibraryError(
            f"The search index can't be written: files in {self._folder} keep getting damaged."
        )

    def search(
        self,
        query: str,
        filters: Filters,
        *,
        typing: bool = False,
        widen: Mapping[str, Sequence[str]] | None = None,
        limit: int = 0,
    ) -> Hits:
        """With `typing`, the last word is also a prefix. `widen` gives words that may stand for a word."""
        tree = parse(query, typing=typing, widen=widen)
        ids, scores = self._read(lambda: Search(cache(self._ready), filters, filters.everything()).run(tree))
        ranked = next(positive_terms(tree), None) is not None
        return Hits(best_first(ids, scores, limit) if ranked else ids[::-1], ranked, len(ids))

    def did_you_mean(self, query: str) -> str | None:
        """The query with its misspelt words corrected, if any can be."""
        return self._read(lambda: did_you_mean(query, self._ready()))

    def term_counts(self, ids: Ids | None = None) -> TermCounts:
        """How often each word occurs in these items, or in all."""
        return self._read(lambda: term_counts(self._ready(), ids))

    def _read(self, answer: Callable[[], Answer]) -> Answer:
        """A writer may remove the files of the commit that is being read, so failure earns another try."""
        for _ in range(_ATTEMPTS):
            with suppress(IndexNotReadyError):
                return answer()
        return answer()

    def _latest(self) -> Snapshot:
        known, snapshot = self._open
        stamp = latest_stamp(self._folder)
        if snapshot is None or stamp != known:
            snapshot = Snapshot(self._folder, read_commit(self._folder, stamp[0]), snapshot)
            self._open = stamp, snapshot
        return snapshot

    def _ready(self) -> Snapshot:
        snapshot = self._latest()
        if snapshot.commit.cursor is None:
            raise IndexNotReadyError
        return snapshot

    def _sound_or_empty(self) -> Snapshot:
        try:
            snapshot = self._latest()
            snapshot.check_files()
        except IndexNotReadyError:
            return Snapshot(self._folder, Commit())
        return snapshot
