"""Bringing the index up to date, a batch and a commit at a time. The caller holds the write lock."""

import copy
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pim.contracts import Documents, Progress
from pim.index.engine.codec import ArraySegment
from pim.index.engine.commits import Commit, write_commit
from pim.index.inversion import Batch
from pim.index.packing import pack
from pim.index.snapshot import Snapshot
from pim.model import Ids

BATCH_SIZE = 24_000_000
"""In characters; it bounds the memory of indexing and the size of a segment."""

SMALL_SIZE = 10_000
MOST_DELETED = 0.3
_IDS_AT_ONCE = 2_000


def update(snapshot: Snapshot, documents: Documents, progress: Progress) -> bool:
    """Index what has changed, and then merge. True if there was anything to do."""
    commit = snapshot.commit
    change = documents.changed_since(commit.seen)
    if change.restart:
        commit = Commit()
    elif change.cursor == commit.cursor and not len(change.ids) and not len(commit.pending):
        return False
    pending = np.union1d(commit.pending, change.ids) if len(commit.pending) else change.ids
    changed = commit.cursor is None or len(pending) > 0
    commit = replace(commit, seen=change.cursor, pending=pending)
    snapshot = _index_pending(Snapshot(snapshot.folder, commit, snapshot), documents, progress)
    if len(untidy := _items_to_merge(snapshot)):
        commit = replace(snapshot.commit, pending=untidy)
        _index_pending(Snapshot(snapshot.folder, commit, snapshot), documents, progress)
    return changed


def _index_pending(snapshot: Snapshot, documents: Documents, progress: Progress) -> Snapshot:
    folder, pending = snapshot.folder, snapshot.commit.pending
    start = 0
    for batch, stop in _batches(pending, documents, progress):
        segments = list(_segments_without(snapshot, pending[start:stop]))
        if batch.ids:
            segments.append(ArraySegment(folder, batch))
        commit = replace(snapshot.commit, segments=tuple(segments), pending=pending[stop:])
        if stop == len(pending):
            commit = replace(commit, cursor=commit.seen)
        write_commit(folder, commit)
        snapshot, start = Snapshot(folder, commit, snapshot), stop
    return snapshot


def _batches(ids: Ids, documents: Documents, progress: Progress) -> Iterator[tuple[Batch, int]]:
    """Each batch with how many of the ids are done after it. The last one may be empty."""
    batch = Batch()
    for start in range(0, len(ids), _IDS_AT_ONCE):
        progress("Indexing", start, len(ids))
        for item, title, text in documents.texts(ids[start : start + _IDS_AT_ONCE]):
            if batch.size >= BATCH_SIZE:
                done = int(np.searchsorted(ids, item))
                yield batch, done
                batch = Batch()
                progress("Indexing", done, len(ids))
            batch.add(item, title, text)
    yield batch, len(ids)


def _segments_without(snapshot: Snapshot, ids: Ids) -> Iterator[ArraySegment]:
    for segment, postings, live in zip(
        snapshot.commit.segments, snapshot.postings, snapshot.live, strict=True
    ):
        places = np.searchsorted(postings.ids, ids).clip(max=len(live) - 1)
        gone = places[postings.ids[places] == ids]
        if not live[gone].any():
            yield segment
            continue
        deleted = ~live
        deleted[gone] = True
        if not deleted.all():
            segment = copy.copy(segment)
            segment.deleted = pack(np.flatnonzero(deleted))
            yield segment


def _items_to_merge(snapshot: Snapshot) -> Ids:
    """The items of segments with many deletions, and of small ones that have caught up with a larger.

    What stays is full, or more than twice as large as all that is smaller, so segments are few and an
    item is indexed again only a few times.
    """
    shares = [np.count_nonzero(live) / len(live) for live in snapshot.live]
    sizes = [segment.size * share for segment, share in zip(snapshot.commit.segments, shares, strict=True)]
    chosen = {number for number, share in enumerate(shares) if share < 1 - MOST_DELETED}
    unfilled = sorted((n for n, size in enumerate(sizes) if size < BATCH_SIZE / 2), key=sizes.__getitem__)
    smaller = 0.0
    for place, number in enumerate(unfilled):
        if place and sizes[number] <= max(2 * smaller, SMALL_SIZE):
            chosen.update(unfilled[: place + 1])
        smaller += sizes[number]
    parts = [snapshot.postings[number].ids[snapshot.live[number]] for number in chosen]
    return np.sort(np.concatenate([np.arange(0), *parts]))
