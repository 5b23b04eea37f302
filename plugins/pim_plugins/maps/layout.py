"""Vectors to places in a plane. A fresh layout has a root-mean-square radius of about 1."""

import numpy as np
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

from pim.api import Floats, Ids

EXAGGERATION = 4
NEIGHBOURS = 8
REACH = 0.12
"""How far apart on the map an item's neighbours may lie and still be averaged."""
SCATTER = 0.8
ROOM = 1.0
"""With n places, each has about ROOM / √n to itself."""
WIDENING = 1.25
"""Windows are wider than they are high."""


def tsne(rows: Floats, perplexity: float, distances: bool = False) -> Floats:
    """(rows, 2), for vectors or for a square matrix of `distances`."""
    from sklearn.manifold import TSNE

    with threadpool_limits(1):  # Threads add in any order, and t-SNE magnifies the rounding.
        start = _principal(rows)
        model = TSNE(
            perplexity=min(perplexity, 0.6 * (len(rows) - 1)),
            max_iter=500,
            early_exaggeration=EXAGGERATION,
            learning_rate=len(rows) / EXAGGERATION / 4,  # The default has a floor that flings few rows apart.
            init=start * 1e-4,
            metric="precomputed" if distances else "euclidean",
            method="exact" if len(rows) < 200 else "barnes_hut",
            angle=0.7,
            random_state=0,
        )
        found = _standard(model.fit_transform(rows))
        return _spread(_standard(_principal(found) * np.array([WIDENING, 1], np.float32)))


def place(ids: Ids, vectors: Floats, anchors: Floats, places: Floats) -> Floats:
    """(ids, 2): each item among the most similar `anchors`, which are at `places` and stay there.

    An item that resembles two far regions goes to the one with more of its neighbours, not between them.
    """
    cosines, count = vectors @ anchors.T, min(NEIGHBOURS, len(anchors))
    nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
    gaps = 1.001 - np.take_along_axis(cosines, nearest, axis=1).clip(max=1)
    weights, around = (gaps.min(axis=1, keepdims=True) / gaps) ** 2, places[nearest]
    reach = max(REACH, 4 / np.sqrt(len(anchors)))
    together = np.linalg.norm(around[:, :, None] - around[:, None], axis=3) < reach
    support = together * weights[:, None]
    weights = support[np.arange(len(ids)), support.sum(axis=2).argmax(axis=1)]
    middles = (around * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    return np.asarray(middles + _disc(ids) * SCATTER / np.sqrt(len(anchors)), np.float32)


def densest(places: Floats) -> Floats:
    """The middle of the thickest crowd among some places. A mean could fall between two crowds."""
    some = places[:: 1 + len(places) // 400]
    closeness = np.exp(-((np.linalg.norm(some[:, None] - some[None], axis=2) / 0.2) ** 2))
    return np.asarray(np.average(some, axis=0, weights=closeness[closeness.sum(axis=1).argmax()]))


def _principal(rows: Floats) -> Floats:
    """The two principal components, shaken a little so that equal rows can part."""
    centred = rows - rows.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    axes *= np.where(axes.sum(axis=0) < 0, -1, 1)
    return _standard(centred @ axes + np.random.default_rng(0).normal(0, 1e-4, (len(rows), 2)))


def _spread(places: Floats) -> Floats:
    """t-SNE heaps similar items on one spot, where only the top one could be seen or clicked."""
    room, places = min(ROOM / np.sqrt(len(places)), 0.2), places.copy()
    for _ in range(30):
        first, second = KDTree(places).query_pairs(room, output_type="ndarray").T
        offsets = places[first] - places[second]
        lengths = np.linalg.norm(offsets, axis=1, keepdims=True).clip(1e-9)
        pushes, moves = 0.3 * offsets * (room - lengths) / lengths, np.zeros_like(places)
        np.add.at(moves, first, pushes)
        np.add.at(moves, second, -pushes)
        places += moves.clip(-room, room)
    return places


def _standard(places: Floats) -> Floats:
    centred = places - places.mean(axis=0)
    return np.asarray(centred / max(np.sqrt(2 * (centred**2).mean()), 1e-12), np.float32)


def _disc(ids: Ids) -> Floats:
    """A point in the unit disc for each id, so that copies don't hide each other."""
    angles, radii = 2 * np.pi * (ids * 0.7548776662466927 % 1), np.sqrt(ids * 0.5698402909980532 % 1)
    return np.asarray(radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), np.float32)
