"""From the tags' eigenvectors to one direction for each tag, along which an item scores."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.sparse import csc_array, eye_array, vstack

from pim.api import Floats, Ids, Mask
from pim_plugins.tagger.examples import Examples
from pim_plugins.tagger.features import Directions, Features, Lens
from pim_plugins.tagger.pca import Axes, Kernel, as_matrix, axes_each, principal_axes

NAME_WEIGHT = 2.0
RIDGE = 0.6

_REJECTIONS_OF_A_TAG = 500


@dataclass(frozen=True)
class Readout:
    """An item that was a weak example of no tag has pulled its own scores down; `relief` undoes that."""

    directions: Directions
    relief: Floats


class Trainer:
    """Fits to any subset of the examples. `features` has the examples' rows, then one for each name."""

    def __init__(self, examples: Examples, lens: Lens, features: Features, plain: bool) -> None:
        self.examples, self.lens, self.features, self._plain = examples, lens, features, plain
        tags = len(examples.tags)
        self._kernel = Kernel(features)
        self._targets = csc_array(vstack([examples.confirmed, eye_array(tags, dtype=np.float32)]))
        self._rejected = csc_array(examples.rejected)
        self._weights = np.concatenate([examples.weights, np.full(tags, NAME_WEIGHT, np.float32)])
        # The items without a tag get eigenvectors too, so that the readout can tell what no tag covers.
        self.groups = [*(_rows(self._targets, tag) for tag in range(tags)), np.flatnonzero(~examples.tagged)]
        self._known: dict[tuple[bytes, int], Axes] = {}

    def eigenvectors(self, rows: Ids, count: int) -> Directions:
        axes = self._pca(rows, count)
        return self.features.take(axes.rows).combined(axes.coefficients)

    def fit(self, taught: Mask | None = None) -> Readout:
        """From all examples, or from the `taught` ones."""
        weights = self._weights.copy()
        if taught is not None:
            weights[: len(taught)] *= taught
        groups = [rows[weights[rows] > 0] for rows in self.groups]
        if self._plain:
            return Readout(self._nearest(groups[:-1]), np.ones(len(weights), np.float32))
        return self._learned(groups, weights, relieve=taught is None)

    def _nearest(self, groups: list[Ids]) -> Directions:
        """The plain rule: each tag's leading eigenvector, so that an item's score is its cosine."""
        coefficients = np.zeros(self._targets.shape, np.float32)
        for tag, rows in enumerate(groups):
            coefficients[rows, tag] = self._pca(rows, 1).coefficients.sum(axis=1)
        return self.features.combined(coefficients)

    def _learned(self, groups: list[Ids], weights: Floats, relieve: bool) -> Readout:
        """Ridge regression of the tags on the projections P on all eigenvectors U.

        β minimises `Σ weight · (P β - target)² + RIDGE · |U β|²`, and the directions are `U β`.
        """
        count = axes_each([len(rows) for rows in groups])
        axes = [self._pca(rows, count) for rows in groups]
        projections = self._kernel.project(axes)
        overlaps = np.vstack([each.coefficients.T @ projections[:, each.rows].T for each in axes])
        fitted = np.array([projections[:, rows] @ weights[rows] for rows in groups[:-1]]).T
        projections *= np.sqrt(weights)
        system = (projections @ projections.T + RIDGE * overlaps).astype(float)
        # Tags that share examples have overlapping axes, which leave the system singular.
        system[np.diag_indices_from(system)] += 1e-3 + 1e-5 * system.diagonal()
        factor = cho_factor(system, overwrite_a=True, check_finite=False)
        readout = cho_solve(factor, fitted, check_finite=False)

        weak = (weights > 0) & (weights < 1)
        for tag in np.flatnonzero(np.diff(self._rejected.indptr)).tolist():
            rows = _rows(self._rejected, tag)
            rows = rows[weak[rows]][-_REJECTIONS_OF_A_TAG:]
            raised = projections[:, rows] * np.sqrt(1 / weights[rows] - 1)
            readout[:, tag] = _with_negatives(readout[:, tag], factor, raised)
        relief = np.ones(len(weights), np.float32)
        if relieve:  # Leaving out an example whose target is zero divides its score by 1 - leverage.
            whitened = solve_triangular(factor[0], projections[:, weak], trans="T", check_finite=False)
            relief[weak] = 1 / (1 - (whitened**2).sum(axis=0))
        coefficients = as_matrix(axes, len(weights)) @ readout.astype(np.float32)
        return Readout(self.features.combined(coefficients), relief)

    def _pca(self, rows: Ids, count: int) -> Axes:
        """Remembered, since most folds leave a small tag as it is."""
        if (key := (rows.tobytes(), count)) not in self._known:
            self._known[key] = principal_axes(self._kernel, rows, self._weights, count)
        return self._known[key]


def _with_negatives(readout: Floats, factor: tuple[np.ndarray, bool], negatives: Floats) -> Floats:
    """One tag's readout, had the columns of `negatives` been examples against it alone (Woodbury)."""
    solved = cho_solve(factor, negatives, check_finite=False)
    inner = np.eye(negatives.shape[1]) + negatives.T @ solved
    return np.asarray(readout - solved @ np.linalg.solve(inner, negatives.T @ readout), np.float32)


def _rows(table: csc_array, tag: int) -> Ids:
    return table.indices[table.indptr[tag] : table.indptr[tag + 1]].astype(np.int64)
