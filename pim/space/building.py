"""Fitting a space to the whole library, and folding changes into one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pim.contracts import Documents, Progress
from pim.index.search_index import SearchIndex
from pim.model import Floats, Ids
from pim.space.algebra import Sparse
from pim.space.basis import WIDTH, Basis, fit_basis
from pim.space.block import Block, pack
from pim.space.encodings import Encodings
from pim.space.lsa import fit_lsa
from pim.space.space import Space
from pim.space.vocabulary import Vocabulary, fit_vocabulary

LSA_ITEMS = 20_000
LSA_WORDS = 30_000
POOL_ITEMS = 6000

_STEP = "Mapping the library"
_CHUNK = 2048


@dataclass(frozen=True)
class Builder:
    index: SearchIndex
    documents: Documents
    encodings: Encodings
    encode: Callable[[Sequence[tuple[str, str]]], Floats]

    def fit(self, progress: Progress) -> Space:
        progress(_STEP)
        counted = self.index.term_counts()
        ids, vocabulary = counted.ids, fit_vocabulary(counted)
        terms, counts = vocabulary.matrices(counted)
        del counted
        progress(_STEP)
        shuffled = np.random.default_rng(0).permutation(len(ids))
        lsa = fit_lsa(terms[shuffled[:LSA_ITEMS]][:, :LSA_WORDS], WIDTH)
        progress(_STEP)
        pool = shuffled[np.argsort(~self.encodings.has(ids[shuffled]), kind="stable")[:POOL_ITEMS]]
        basis = fit_basis(lsa, terms[pool], self.encodings.of(ids[pool]), self.encodings.has(ids[pool]))
        vocabulary, fitted = self._block(ids, terms, counts, vocabulary, basis, progress)
        return Space(ids, np.arange(len(ids)), fitted, fitted.take(ids[:0]), vocabulary, basis, self.encode)

    def fold_in(self, space: Space, changed: Ids, progress: Progress) -> Space:
        """Add, replace or remove these items, under the same IDF, axes and neighbours."""
        counted = self.index.term_counts(changed)
        vocabulary = space.vocabulary.with_words(counted.words, len(space.fitted.ids))
        terms, counts = vocabulary.matrices(counted)
        vocabulary, new = self._block(counted.ids, terms, counts, vocabulary, space.basis, progress)
        recent = space.recent.take(np.flatnonzero(~np.isin(space.recent.ids, changed))).joined(new)
        kept = (space.slots < len(space.fitted.ids)) & ~np.isin(space.ids, changed)
        ids = np.concatenate([space.ids[kept], recent.ids])
        slots = np.concatenate([space.slots[kept], len(space.fitted.ids) + np.arange(len(recent.ids))])
        order = np.argsort(ids, kind="stable")
        return replace(space, ids=ids[order], slots=slots[order], recent=recent, vocabulary=vocabulary)

    def _block(
        self,
        ids: Ids,
        terms: Sparse,
        counts: Sparse,
        vocabulary: Vocabulary,
        basis: Basis,
        progress: Progress,
    ) -> tuple[Vocabulary, Block]:
        vectors, encoded = np.empty((len(ids), WIDTH), np.int16), self.encodings.has(ids)
        for start in range(0, len(ids), _CHUNK):
            progress(_STEP, start, len(ids))
            rows = slice(start, start + _CHUNK)
            vectors[rows] = pack(basis.vectors(terms[rows], self.encodings.of(ids[rows]), encoded[rows]))
        found = dict(self.documents.traits(ids))
        traits = [found.get(id, []) for id in ids.tolist()]
        vocabulary = vocabulary.with_traits(traits)
        block = Block(ids, encoded, vectors, terms, counts, vocabulary.trait_matrix(traits))
        return vocabulary, block
