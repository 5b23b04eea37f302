"""Latent semantic analysis: a truncated SVD of the term matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pim.model import Floats
from pim.space.algebra import Sparse


@dataclass(frozen=True)
class Lsa:
    """`terms ≈ U @ diag(strengths) @ axes.T`, for as many leading columns as `axes` has rows."""

    axes: Floats
    strengths: Floats

    def project(self, terms: Sparse) -> Floats:
        """(items, rank). New items fold in by the same product."""
        return np.asarray(terms[:, : len(self.axes)] @ self.axes, np.float32)

    def similarities(self, column: int) -> Floats:
        """The cosine of one word with every word, each taken as its row of `axes * strengths`."""
        products = self.axes @ (self.axes[column] * self.strengths**2)
        cosines: Floats = products / (self._lengths * self._lengths[column])
        return cosines

    @cached_property
    def _lengths(self) -> Floats:
        squares: Floats = np.einsum("ij,ij,j->i", self.axes, self.axes, self.strengths**2)
        return np.sqrt(squares).clip(1e-6)


def fit_lsa(terms: Sparse, rank: int) -> Lsa:
    """Fewer axes than `rank` come back when the matrix has no more."""
    if not terms.nnz:
        return Lsa(np.zeros((0, 1), np.float32), np.zeros(1, np.float32))
    from sklearn.utils.extmath import randomized_svd

    _, strengths, axes = randomized_svd(terms, min(rank, *terms.shape), n_iter=3, random_state=0)
    real = strengths > 1e-4 * strengths[0]
    return Lsa(np.ascontiguousarray(axes[real].T, np.float32), strengths[real].astype(np.float32))
