"""An item as the tagger sees it: its terms and traits, which are sparse, beside its dense vector."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from pim.api import Floats, Ids, Space, tag_key
from pim_plugins.tagger.examples import Examples

TERMS_SHARE = 0.5
"""Of an item's squared length; the rest is its dense vector."""
PLAIN_TERMS_SHARE = 0.7
"""Without a readout to weigh them, the dense vector's broad themes would swamp the words."""
TRAIT_WEIGHT = 0.3

_WEIGHTS = 20_000_000
"""Of all tags together. With very many tags, the rarest terms are left out."""
_TRAITS_OF_AN_ITEM = 4


@dataclass(frozen=True)
class Features:
    sparse: csr_array
    dense: Floats

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Ids) -> "Features":
        return Features(self.sparse[rows], self.dense[rows])

    def joined(self, more: "Features") -> "Features":
        return Features(vstack([self.sparse, more.sparse], format="csr"), np.vstack([self.dense, more.dense]))

    def along(self, directions: "Directions") -> Floats:
        """(items, directions): dot products."""
        products: Floats = self.dense @ directions.dense
        products += self.sparse @ directions.sparse
        return products

    def combined(self, coefficients: Floats) -> "Directions":
        """Weighted sums of the items, one for each column of `coefficients`."""
        return Directions(self.sparse.T @ coefficients, self.dense.T @ coefficients)

    def products(self, others: "Features") -> Floats:
        """(items, others): dot products."""
        products: Floats = self.dense @ others.dense.T
        products += (self.sparse @ others.sparse.T).toarray()
        return products


@dataclass(frozen=True)
class Directions:
    """Vectors in the space of features, one in each column."""

    sparse: Floats
    dense: Floats


@dataclass(frozen=True)
class Lens:
    """Picks the space's columns that occur in the examples: first `terms`, then `traits`."""

    space: Space
    terms: Ids
    traits: Ids
    terms_share: float

    def items(self, ids: Ids) -> Features:
        traits = self.space.traits(ids)[:, self.traits]
        many = np.diff(traits.indptr)
        traits.data *= np.repeat(TRAIT_WEIGHT / np.sqrt(np.maximum(many / _TRAITS_OF_AN_ITEM, 1)), many)
        return self._features(self.space.terms(ids), traits, self.space.vectors(ids))

    def texts(self, terms: csr_array, vectors: Floats) -> Features:
        none = csr_array(np.zeros((len(vectors), len(self.traits)), np.float32))
        return self._features(terms, none, vectors)

    def _features(self, terms: csr_array, traits: csr_array, vectors: Floats) -> Features:
        sparse = hstack([terms[:, self.terms] * self.terms_share**0.5, traits], format="csr")
        return Features(sparse, vectors * (1 - self.terms_share) ** 0.5)


def describe(space: Space, examples: Examples, names: Sequence[str], plain: bool) -> tuple[Lens, Features]:
    """The features of the examples, followed by those of each tag's name."""
    name_terms, name_vectors = space.place([(re.sub(r"[-_./:]+", " ", name), "") for name in names])
    uses = np.bincount(space.terms(examples.ids).indices, minlength=len(space.words))
    uses[name_terms.indices] += len(examples.ids) + 1
    used = np.flatnonzero(uses)
    terms = np.sort(used[np.argsort(-uses[used], kind="stable")[: _WEIGHTS // max(len(names), 1)]])
    traits = terms[:0] if plain else _telling_traits(space, examples, names)
    lens = Lens(space, terms, traits, PLAIN_TERMS_SHARE if plain else TERMS_SHARE)
    return lens, lens.items(examples.ids).joined(lens.texts(name_terms, name_vectors))


def _telling_traits(space: Space, examples: Examples, names: Sequence[str]) -> Ids:
    """Traits of several decided items, but not of all examples, nor a category that is a tag's name."""
    traits = space.traits(examples.ids)
    shared = (examples.decided.astype(np.float32) @ traits > 1) & (traits.sum(axis=0) < len(examples.ids))
    leaks = {f"category:{tag_key(name)}" for name in names}
    columns = np.flatnonzero(shared).tolist()
    return np.array([column for column in columns if space.trait_names[column] not in leaks], np.int64)
