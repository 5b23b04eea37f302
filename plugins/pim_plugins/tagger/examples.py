"""People's decisions as a table: a row for each item that teaches, and a column for each tag."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pim.api import Floats, Ids, Lessons, Mask, Space

MOST_TAGS = 2000
"""Beyond this, the least used tags are not suggested."""
MOST_ITEMS = 30_000
BACKGROUND = 600
BACKGROUND_WEIGHT = 0.4
"""The background's total weight, for each tagged item that nobody reviewed."""
BACKGROUND_FLOOR = 20

_KEPT_OF_A_TAG = 10
_WEAK_AT_MOST = 0.3


@dataclass(frozen=True)
class Examples:
    """Decided items, then a sample of untouched ones, the background, as weak examples of no tag."""

    tags: Ids
    ids: Ids
    confirmed: csr_array
    rejected: csr_array
    reviewed: Mask
    weights: Floats
    untouched: Ids
    """In random order, every item that could have been tagged or reviewed and was not."""

    @property
    def tagged(self) -> Mask:
        return np.diff(self.confirmed.indptr) > 0

    @property
    def decided(self) -> Mask:
        """All but the background."""
        return self.tagged | self.reviewed | (np.diff(self.rejected.indptr) > 0)


def gather(space: Space, lessons: Lessons) -> Examples:
    confirmed, rejected = (_known(pairs, space, lessons) for pairs in (lessons.confirmed, lessons.rejected))
    reviewed = lessons.reviewed[space.has(lessons.reviewed)]
    tags = _most_used(np.array(sorted(lessons.tags), np.int64), confirmed)
    complete = np.union1d(confirmed[:, 0], reviewed)
    decided = np.union1d(complete, rejected[:, 0])
    untouched = _shuffled(np.setdiff1d(_beside(space, complete), decided, assume_unique=True))
    if np.count_nonzero(encoded := space.encoded(untouched)) >= BACKGROUND:
        untouched = untouched[encoded]  # Tagged items are encoded first, so compare them with their like.
    decided = _bounded(decided, confirmed)

    unreviewed = np.count_nonzero(np.isin(decided, complete) & ~np.isin(decided, reviewed))
    background = untouched[: BACKGROUND if unreviewed else 0]
    ids = np.concatenate([decided, background])
    weak = min(float(BACKGROUND_FLOOR + BACKGROUND_WEIGHT * unreviewed) / BACKGROUND, _WEAK_AT_MOST)
    weights = np.where(np.isin(ids, complete), 1, weak).astype(np.float32)
    yes, no = (_table(pairs, decided, tags, len(ids)) for pairs in (confirmed, rejected))
    return Examples(tags, ids, yes, no, np.isin(ids, reviewed), weights, untouched)


def feeds(space: Space, ids: Ids | None = None) -> Ids:
    """A number for each item's feed; 0 for items of none."""
    numbers = np.array([name.startswith("feed:") for name in space.trait_names], np.float32)
    return np.asarray(space.traits(ids) @ (numbers * numbers.cumsum()), np.int64)


def _beside(space: Space, decided: Ids) -> Ids:
    """The items of feeds that the user tags. Other feeds are no evidence against any tag."""
    sources = feeds(space)
    return space.ids[np.isin(sources, sources[space.rows(decided)])]


def _known(pairs: Ids, space: Space, lessons: Lessons) -> Ids:
    pairs = pairs.reshape(-1, 2).astype(np.int64)
    return pairs[space.has(pairs[:, 0]) & np.isin(pairs[:, 1], list(lessons.tags))]


def _most_used(tags: Ids, confirmed: Ids) -> Ids:
    uses = np.bincount(np.searchsorted(tags, confirmed[:, 1]), minlength=len(tags))
    return np.sort(tags[np.lexsort((-tags, -uses))[:MOST_TAGS]])


def _bounded(decided: Ids, confirmed: Ids) -> Ids:
    """The newest items, and the newest few of each tag however old they are."""
    if len(decided) <= MOST_ITEMS:
        return decided
    items, tags = confirmed[np.lexsort((-confirmed[:, 0], confirmed[:, 1]))].T
    rank = np.arange(len(tags)) - np.searchsorted(tags, tags)
    return np.union1d(decided[-MOST_ITEMS:], items[rank < _KEPT_OF_A_TAG])


def scattered(ids: Ids) -> Ids:
    """A random-looking number for each id, so that samples and folds hold still as lessons are added."""
    mixed = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(mixed >> np.uint64(33), np.int64)


def _shuffled(ids: Ids) -> Ids:
    return ids[np.argsort(scattered(ids))]


def _table(pairs: Ids, items: Ids, tags: Ids, height: int) -> csr_array:
    pairs = pairs[np.isin(pairs[:, 0], items) & np.isin(pairs[:, 1], tags)]
    at = np.searchsorted(items, pairs[:, 0]), np.searchsorted(tags, pairs[:, 1])
    return csr_array((np.ones(len(pairs), np.float32), at), shape=(height, len(tags))).sign()
