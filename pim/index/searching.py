"""Walking a query tree over arrays, with BM25F scores."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pim.contracts import Filters
from pim.index.engine import And, AndMaybe, Not, Or, Query, Term
from pim.index.matching import occurrences
from pim.index.query import Alternatives, slots
from pim.index.snapshot import Snapshot
from pim.model import Floats, Ids, Mask

SATURATION = 1.2
_PARTS_KEPT = 4


@dataclass(frozen=True)
class Matches:
    """`found` is indexed by item id. Scores are worked out late, and only for ids that are found."""

    found: Mask
    scores: Callable[[Ids], Floats] = lambda ids: np.zeros(len(ids), np.float32)


def match_term(term: Query, snapshot: Snapshot, length: int) -> Matches:
    """Among ids below `length`. A score is `idf * count / (count + k1)`, over all forms of the word."""
    counts = np.zeros(max(length, snapshot.id_limit), np.float32)
    places = slots(term)
    for postings, weights in zip(snapshot.postings, snapshot.weights, strict=True):
        documents, weighted = occurrences(places, postings, weights)
        np.add.at(counts, postings.ids.take(documents), weighted)
    found = counts > 0
    items = int(np.count_nonzero(found))
    rarity = math.log(1 + (snapshot.count - items + 0.5) / (items + 0.5))

    def scores(ids: Ids) -> Floats:
        chosen = counts.take(ids)
        return rarity * chosen / (chosen + SATURATION)

    return Matches(found[:length], scores)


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

    def run(self, tree: Query) -> tuple[Ids, Floats]:
        """Ascending item ids, and the score of each."""
        matches = self._matches(tree)
        ids = (matches.found & self.everything).nonzero()[0]
        return ids, matches.scores(ids)

    def _matches(self, query: Query) -> Matches:
        if isinstance(query, Term):
            return Matches(self.filters.mask(query.fieldname, query.text))
        if isinstance(query, Not):
            return Matches(~self._matches(query.query).found)
        if isinstance(query, And):
            return self._all_of(query.subqueries)
        if isinstance(query, AndMaybe):
            required, optional = self._matches(query.a), self._matches(query.b)
            return Matches(required.found, lambda ids: required.scores(ids) + optional.scores(ids))
        if isinstance(query, Or) and not isinstance(query, Alternatives):
            return self._any_of(map(self._matches, query.subqueries))
        return match_term(query, self.snapshot(), len(self.everything))

    def _all_of(self, queries: list[Query]) -> Matches:
        found, parts = self.everything, list[Matches]()
        for query in queries:
            if not found.any():
                break
            if len(parts) == _PARTS_KEPT:
                parts = [self._any_of([_together(found, parts)])]
            parts.append(self._matches(query))
            found = found & parts[-1].found
        return _together(found, parts)

    def _any_of(self, parts: Iterable[Matches]) -> Matches:
        """Scores each part at once, so that a long query holds the arrays of few words at a time."""
        found, total = np.zeros(len(self.everything), np.bool_), np.zeros(len(self.everything), np.float32)
        for part in parts:
            ids = part.found.nonzero()[0]
            found |= part.found
            np.add.at(total, ids, part.scores(ids))
        return Matches(found, total.take)


def _together(found: Mask, parts: list[Matches]) -> Matches:
    return Matches(
        found, lambda ids: sum((part.scores(ids) for part in parts), np.zeros(len(ids), np.float32))
    )
