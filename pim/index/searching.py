"""Walking a query tree over arrays, with BM25F scores."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pim.contracts import Filters
from pim.index.engine import And, AndMaybe, Not, Or, Query, Term
from pim.index.matching import occurrences
from pim.index.query import Alternatives, slots
from pim.index.snapshot import Snapshot
from pim.model import Floats, Ids, Mask

SATURATION = 1.2

Scored = tuple[Ids, Floats]
"""Ascending item ids, and the score of each."""


def score_term(term: Query, snapshot: Snapshot) -> Scored:
    """`idf * count / (count + k1)`, where all the forms of a word count as one term."""
    counts = np.zeros(snapshot.id_limit, np.float32)
    places = slots(term)
    for postings, weights in zip(snapshot.postings, snapshot.weights, strict=True):
        for documents, weighted in occurrences(places, postings, weights):
            np.add.at(counts, postings.ids.take(documents), weighted)
    ids = (counts > 0).nonzero()[0]
    counts = counts.take(ids)
    rarity = math.log(1 + (snapshot.count - len(ids) + 0.5) / (len(ids) + 0.5))
    return ids, rarity * counts / (counts + SATURATION)


def best_first(ids: Ids, scores: Floats, limit: int) -> Ids:
    """Ties go to the higher id. The bits of a score that is not negative sort as the score does."""
    keys = scores.view(np.int32).astype(np.int64) << 32 | ids
    if 0 < limit < len(keys):
        keys = np.partition(keys, -limit)[-limit:]
    return np.sort(keys)[::-1] & 0xFFFFFFFF


@dataclass(frozen=True)
class Search:
    """`snapshot` is called only for words, so that filters alone need no index."""

    snapshot: Callable[[], Snapshot]
    filters: Filters
    everything: Mask

    def run(self, tree: Query) -> Scored:
        ids, scores = self._matches(tree)
        allowed = self.everything.take(ids)
        return ids[allowed], scores[allowed]

    def _matches(self, query: Query) -> Scored:
        if isinstance(query, Term):
            return self._within_masks(*_unscored(self.filters.mask(query.fieldname, query.text)))
        if isinstance(query, Not):
            return self._all_of([query])
        if isinstance(query, And):
            return self._all_of(query.subqueries)
        if isinstance(query, AndMaybe):
            ids, scores = self._matches(query.a)
            return ids, scores + self._spread([query.b])[1].take(ids)
        if isinstance(query, Or) and not isinstance(query, Alternatives):
            found, scores = self._spread(query.subqueries)
            return found.nonzero()[0], scores[found]
        return self._within_masks(*score_term(query, self.snapshot()))

    def _all_of(self, queries: list[Query]) -> Scored:
        required = [query for query in queries if not isinstance(query, Not)]
        ids, scores = self._matches(required[0]) if required else _unscored(self.everything)
        for query in required[1:]:
            if not len(ids):
                return ids, scores
            found, further = self._spread([query])
            kept = found.take(ids)
            ids = ids[kept]
            scores = scores[kept] + further.take(ids)
        if excluded := [query.query for query in queries if isinstance(query, Not)]:
            kept = ~self._spread(excluded)[0].take(ids)
            ids, scores = ids[kept], scores[kept]
        return ids, scores

    def _spread(self, queries: list[Query]) -> tuple[Mask, Floats]:
        """By item id: whether any of the queries matches, and the sum of their scores."""
        found, total = np.zeros(len(self.everything), np.bool_), np.zeros(len(self.everything), np.float32)
        for ids, scores in map(self._matches, queries):
            found[ids] = True
            np.add.at(total, ids, scores)
        return found, total

    def _within_masks(self, ids: Ids, scores: Floats) -> Scored:
        stop = ids.searchsorted(len(self.everything))
        return ids[:stop], scores[:stop]


def _unscored(mask: Mask) -> Scored:
    ids = mask.nonzero()[0]
    return ids, np.zeros(len(ids), np.float32)
