"""A snapshot of the library as vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pim.index.analysis import words
from pim.model import Floats, Ids, Mask
from pim.space.algebra import Sparse, largest, unit, widened
from pim.space.basis import Basis
from pim.space.block import Block, stacked, unpack
from pim.space.vocabulary import Vocabulary, count_words

TERMS_SHARE = 0.3
"""How much shared words count in the similarity of two items, beside their dense vectors."""

_SHORTLIST = 300
_CHUNK = 1024


@dataclass(frozen=True, eq=False)
class Space:
    """It never changes, so threads share it. Methods take item ids in any order, and None for all.

    The rows lie in two blocks, so that folding an item in copies only the small `recent` one.
    """

    ids: Ids
    """Ascending."""
    slots: Ids
    """Each item's row in `fitted` followed by `recent`."""
    fitted: Block
    recent: Block
    vocabulary: Vocabulary
    basis: Basis
    encode: Callable[[Sequence[tuple[str, str]]], Floats]

    @property
    def words(self) -> Sequence[str]:
        """The word to show for each column of `terms` and `counts`."""
        return self.vocabulary.words

    @property
    def idf(self) -> Floats:
        return self.vocabulary.idf

    @cached_property
    def trait_names(self) -> Sequence[str]:
        return list(self.vocabulary.traits)

    def has(self, ids: Ids) -> Mask:
        if not len(self.ids):
            return np.zeros(len(ids), bool)
        found: Mask = self.ids.take(np.searchsorted(self.ids, ids), mode="clip") == ids
        return found

    def rows(self, ids: Ids) -> Ids:
        """Positions in `self.ids`. Raises `KeyError` for an item that the space lacks."""
        if not (found := self.has(ids)).all():
            raise KeyError(int(np.asarray(ids)[~found][0]))
        return np.searchsorted(self.ids, ids)

    def columns(self, spellings: Sequence[str]) -> Ids:
        """The column of each folded word's stem; -1 for stop words and unknown ones."""
        found = self.vocabulary.stemming(spellings)
        columns = np.full(len(spellings), -1)
        columns[np.diff(found.indptr) > 0] = found.indices
        return columns

    def terms(self, ids: Ids | None = None) -> Sparse:
        """(items, words): TF-IDF at unit length."""
        return widened(self._gather("terms", ids), len(self.words))

    def counts(self, ids: Ids | None = None) -> Sparse:
        """(items, words): how often each stem occurs, as uint16."""
        return widened(self._gather("counts", ids), len(self.words))

    def traits(self, ids: Ids | None = None) -> Sparse:
        """(items, trait_names): ones for an item's feed, author, site and categories."""
        return widened(self._gather("traits", ids), len(self.vocabulary.traits))

    def vectors(self, ids: Ids | None = None) -> Floats:
        """(items, 256): smoothed, at unit length; zeros for an empty item."""
        return unpack(self._gather("vectors", ids))

    def encoded(self, ids: Ids | None = None) -> Mask:
        """Whether the encoder had seen each item when its vector was made."""
        return np.asarray(self._gather("encoded", ids))

    def lsa(self, ids: Ids | None = None) -> Floats:
        """(items, up to 256): coordinates on the singular vectors of `terms`."""
        return self.basis.blend.lsa.project(self.terms(ids))

    def place(self, texts: Sequence[tuple[str, str]]) -> tuple[Sparse, Floats]:
        """The `terms` and `vectors` of (title, text) pairs that are not in the library."""
        terms, _ = self.vocabulary.matrices(count_words(texts))
        wanted = self.basis.blend.encoder_centre.size
        encodings = self.encode(texts) if wanted else np.zeros((len(texts), 0), np.float32)
        return terms, self.basis.vectors(terms, encodings, np.full(len(texts), encodings.size > 0))

    def vector_of_text(self, title: str, text: str) -> Floats:
        return np.asarray(self.place([(title, text)])[1][0])

    def nearest(self, query: Ids | str, limit: int) -> tuple[Ids, Floats]:
        """The items most like a text, or like the mean of other items, with similarities in (0, 1]."""
        if isinstance(query, str):
            (terms, vectors), own = self.place([("", query)]), np.zeros(0, np.int64)
        else:
            terms, vectors, own = self.terms(query), self.vectors(query), self.rows(query)
        vector, weights = (unit(rows.sum(axis=0)[None, :])[0] for rows in (vectors, terms))
        cosines = self.cosines(vector)
        cosines[own] = -np.inf
        rows = largest(cosines, limit + _SHORTLIST)
        scores = (1 - TERMS_SHARE) * cosines[rows] + TERMS_SHARE * (self.terms(self.ids[rows]) @ weights)
        best = largest(scores, limit)
        best = best[scores[best] > 0]
        return self.ids[rows[best]], scores[best].clip(max=1)

    def cosines(self, vector: Floats) -> Floats:
        """(ids,): `vectors() @ vector`, without holding all the vectors as floats."""
        parts = [
            unpack(block.vectors[start : start + _CHUNK]) @ vector
            for block in (self.fitted, self.recent)
            for start in range(0, len(block.ids) + 1, _CHUNK)
        ]
        return np.concatenate(parts)[self.slots]

    def nearest_words(self, word: str, limit: int) -> list[tuple[str, float]]:
        """By cosine in LSA. Empty for a word that is unknown, a stop word or too rare."""
        lsa = self.basis.blend.lsa
        # Unspaced text gives characters and pairs, and the longest is the word itself.
        column = int(self.columns([max(words(word), key=len)])[0]) if words(word) else -1
        if not 0 <= column < len(lsa.axes):
            return []
        cosines = lsa.similarities(column)
        cosines[column] = 0
        # A word of a single item points wherever that item does, so it says little about other words.
        lone = self.idf[: len(cosines)] >= self.idf.max()
        cosines[lone] = 0
        return [
            (self.words[near], float(cosines[near])) for near in largest(cosines, limit) if cosines[near] > 0
        ]

    def _gather(self, name: str, ids: Ids | None) -> Any:
        slots = self.slots if ids is None else self.slots[self.rows(ids)]
        fitted, recent = getattr(self.fitted, name), getattr(self.recent, name)
        late = slots >= len(self.fitted.ids)
        if not late.any():
            return fitted[slots]
        both = stacked(fitted[slots[~late]], recent[slots[late] - len(self.fitted.ids)])
        return both[np.argsort(np.argsort(late, kind="stable"))]
