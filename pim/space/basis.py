"""From an item's terms and its encoding to one dense vector. No tag or guess is involved."""

from dataclasses import dataclass

import numpy as np

from pim.model import Floats, Mask
from pim.space.algebra import Sparse, unit
from pim.space.lsa import Lsa
from pim.space.neighbours import Pool, fit_pool

WIDTH = 256
LSA_SHARE = 0.5
"""Of a long, encoded item's squared length. Without an encoder, an item is all LSA."""
FEW_TERMS = 6
"""An item with this many terms gets half of that share: LSA makes little of a headline."""
EMPHASIS = 0.2
"""Each principal axis is scaled by its variance to this power, since tags follow the broad themes."""

_DOUBT = 10
_FAINT = 0.03
"""LSA keeps less than this of an item that shares no words with the rest, and its direction is noise."""


@dataclass(frozen=True)
class Blend:
    """Joins LSA and the encoder, each centred on the library."""

    lsa: Lsa
    lsa_centre: Floats
    encoder_centre: Floats
    """Empty when nothing was encoded at the time of the fit."""
    guess: Floats
    """From LSA to the encoding. If waiting items had none, being encoded would look like a theme."""

    def __call__(self, terms: Sparse, encodings: Floats, encoded: Mask) -> Floats:
        latent = self.lsa.project(terms)
        latent[np.linalg.norm(latent, axis=1) < _FAINT] = 0
        latent = _centred(latent, self.lsa_centre)
        meaning = latent @ self.guess
        meaning /= np.linalg.norm(meaning, axis=1, keepdims=True).clip(1)
        if self.encoder_centre.size and encoded.any():
            meaning[encoded] = _centred(encodings[encoded], self.encoder_centre)
        sizes = np.diff(terms.indptr).astype(np.float32)[:, None]
        share = LSA_SHARE * sizes / (sizes + FEW_TERMS)
        return unit(np.hstack([latent * np.sqrt(share), meaning * np.sqrt(1 - share)]))


@dataclass(frozen=True)
class Basis:
    blend: Blend
    axes: Floats
    pool: Pool

    def vectors(self, terms: Sparse, encodings: Floats, encoded: Mask) -> Floats:
        """(items, WIDTH) at unit length; zeros for an empty item. An unreadable one's encoding is zeros."""
        return self.pool.smooth(unit(self.blend(terms, encodings, encoded) @ self.axes))


def fit_basis(lsa: Lsa, terms: Sparse, encodings: Floats, encoded: Mask) -> Basis:
    """From a sample of the library, which also becomes the pool of neighbours."""
    encodings = encodings if encodings.any() else encodings[:, :0]
    latent = lsa.project(terms)
    lsa_centre, encoder_centre = _centre(latent), _centre(encodings)
    guess = _regression(_centred(latent[encoded], lsa_centre), _centred(encodings[encoded], encoder_centre))
    blend = Blend(lsa, lsa_centre, encoder_centre, guess)
    blended = blend(terms, encodings, encoded)
    variances, directions = np.linalg.eigh(blended.T @ blended)
    variances, directions = variances[::-1][:WIDTH], directions[:, ::-1][:, :WIDTH]
    axes = np.zeros((blended.shape[1], WIDTH), np.float32)
    axes[:, : len(variances)] = directions * variances.clip(0.1) ** EMPHASIS
    return Basis(blend, axes, fit_pool(unit(blended @ axes)))


def _regression(given: Floats, wanted: Floats) -> Floats:
    """A ridge regression, stretched so that its answers are about as long as the real ones."""
    weights = np.linalg.solve(given.T @ given + 0.5 * np.eye(given.shape[1]), given.T @ wanted)
    return np.asarray(
        weights * np.linalg.norm(wanted) / max(np.linalg.norm(given @ weights), 1e-6), np.float32
    )


def _centre(vectors: Floats) -> Floats:
    """The mean direction, drawn towards zero so that a handful of items is not centred away."""
    centre: Floats = unit(vectors).sum(axis=0) / (int(vectors.any(axis=1).sum()) + _DOUBT)
    return centre


def _centred(vectors: Floats, centre: Floats) -> Floats:
    vectors = unit(vectors)
    return unit(vectors - centre * vectors.any(axis=1, keepdims=True))
