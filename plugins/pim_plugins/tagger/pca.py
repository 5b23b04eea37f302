"""Uncentred PCA of each tag's examples. An eigenvector is kept as a weighted sum of those examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from pim.api import Floats, Ids
from pim_plugins.tagger.features import Directions, Features

AXES_OF_A_TAG = 32
AXES_IN_ALL = 1024

_FAINTEST = 0.005
"""Fainter axes come from near copies, and would magnify rounding errors."""
_EXACT_UP_TO = 96
_TABLE_UP_TO = 2500
_AXES_AT_ONCE = 128


@dataclass(frozen=True)
class Axes:
    """Unit eigenvectors, strongest first: `features[rows].T @ coefficients`."""

    rows: Ids
    coefficients: Floats


class Kernel:
    """Dot products between examples: from a table when they are few, or else through their features."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self._table = features.products(features) if len(features) <= _TABLE_UP_TO else None

    def among(self, rows: Ids) -> Callable[[Floats], Floats]:
        """Multiplication by the Gram matrix of these rows."""
        if self._table is not None:
            return self._table[rows][:, rows].__matmul__
        own = self.features.take(rows)
        return lambda block: own.along(own.combined(block))

    def project(self, groups: Sequence[Axes]) -> Floats:
        """(axes, examples): each example's coordinate on every axis."""
        if self._table is not None:
            return np.vstack([axes.coefficients.T @ self._table[axes.rows] for axes in groups])
        sums = as_matrix(groups, len(self.features))
        projections = np.empty(sums.shape[::-1], np.float32)
        for start in range(0, len(projections), _AXES_AT_ONCE):
            some = sums[:, start : start + _AXES_AT_ONCE].T
            axes = Directions(
                (some @ self.features.sparse).T.toarray(order="C"), (some @ self.features.dense).T
            )
            projections[start : start + _AXES_AT_ONCE] = self.features.along(axes).T
        return projections


def principal_axes(kernel: Kernel, rows: Ids, weights: Floats, count: int) -> Axes:
    """The leading eigenvectors of `Σ weight · x xᵀ` over `rows`, each pointing towards those examples."""
    gram, roots = kernel.among(rows), np.sqrt(weights[rows])[:, None]
    if len(rows) <= _EXACT_UP_TO:
        span = np.eye(len(rows), dtype=np.float32)
    else:  # Subspace iteration, from a start that holds the examples' mean.
        span = np.random.default_rng(0).standard_normal((len(rows), count + 8), np.float32)
        span[:, 0] = 1
        for _ in range(2):
            span = np.linalg.qr(roots * gram(roots * span))[0]
    span *= roots
    variances, turns = np.linalg.eigh(span.T @ gram(span))
    kept = np.flatnonzero(variances > max(_FAINTEST, 1e-4 * variances.max(initial=0)))[::-1][:count]
    coefficients = span @ turns[:, kept] / np.sqrt(variances[kept])
    return Axes(rows, np.where(coefficients.sum(axis=0) < 0, -coefficients, coefficients))


def axes_each(sizes: Sequence[int]) -> int:
    """The most axes that a tag may have, for the total to stay within bounds."""
    fitting = (most for most in range(AXES_OF_A_TAG, 1, -1) if np.minimum(sizes, most).sum() <= AXES_IN_ALL)
    return next(fitting, 1)


def as_matrix(groups: Sequence[Axes], examples: int) -> csc_array:
    """(examples, axes): every group's coefficients side by side."""
    counts = [axes.coefficients.shape[1] for axes in groups]
    starts = np.concatenate([[0], np.repeat([len(axes.rows) for axes in groups], counts).cumsum()])
    values = np.concatenate([axes.coefficients.T.ravel() for axes in groups])
    rows = np.concatenate([np.tile(axes.rows, count) for axes, count in zip(groups, counts, strict=True)])
    return csc_array((values, rows.astype(np.int32), starts.astype(np.int32)), shape=(examples, sum(counts)))
