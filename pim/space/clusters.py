"""K-means over the items' vectors, and the words that tell each cluster from the rest."""

from dataclasses import dataclass

import numpy as np

from pim.contracts import Progress, silently
from pim.errors import TooFewItemsError
from pim.model import Floats, Ids
from pim.space.algebra import unit
from pim.space.naming import telling_words
from pim.space.space import Space

FEWEST_ITEMS = 6
COUNTS = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30)
"""The counts to choose from."""
STRAY_BELOW = 0.7
"""As a share of the median cosine with the cluster's centre."""

_FITTED = 6000
_TRIED = 2000
_RESTARTS = 8
_CHUNK = 10_000


@dataclass(frozen=True)
class Cluster:
    """`items` come most typical first. The last `strays` of them lie far from the centre."""

    words: tuple[str, ...]
    items: Ids
    strays: int


def find_clusters(
    space: Space, ids: Ids, count: int | None = None, progress: Progress = silently
) -> list[Cluster]:
    """The largest cluster first. Items that the space lacks, or that have no words, are in none."""
    ids = np.unique(ids[space.has(ids)])
    shuffled = np.random.default_rng(0).permutation(ids)
    sample = space.vectors(shuffled[: max(_FITTED, 10 * (count or 0))])
    sample = sample[sample.any(axis=1)]
    distinct = len({vector.tobytes() for vector in sample})
    if distinct < (count or FEWEST_ITEMS):
        raise TooFewItemsError(
            f"There are too few items to cluster: it takes {count or FEWEST_ITEMS:,} that differ, "
            f"and here are {distinct:,}."
        )
    count = count or _best_count(sample[:_TRIED], distinct, progress)
    fits = []
    for seed in range(_RESTARTS):
        progress("Grouping items", seed, _RESTARTS)
        fits.append(_k_means(sample, count, seed))
    centres = min(fits, key=lambda fit: fit[0])[1]
    groups = sorted(_members(space, ids, centres, progress), key=lambda group: -len(group[0]))
    progress("Naming clusters")
    names = telling_words(space, [items for items, _ in groups])
    return [
        Cluster(words, items, int((cosines < STRAY_BELOW * np.median(cosines)).sum()))
        for words, (items, cosines) in zip(names, groups, strict=True)
    ]


def _best_count(sample: Floats, distinct: int, progress: Progress) -> int:
    """The count with the best silhouette, among those that leave several items to a cluster."""
    from sklearn.metrics import silhouette_score

    distances = (1 - sample @ sample.T).clip(0)
    np.fill_diagonal(distances, 0)
    counts = [count for count in COUNTS if count <= min(distinct / 3, distinct**0.5)]
    scores: list[float] = []
    for count in counts:
        progress("Choosing how many clusters", len(scores), len(counts))
        labels = (sample @ _k_means(sample, count, 0)[1].T).argmax(axis=1)
        scores.append(silhouette_score(distances, labels, metric="precomputed") if labels.any() else -1)
    return counts[int(np.argmax(scores))]


def _k_means(sample: Floats, count: int, seed: int) -> tuple[float, Floats]:
    """The inertia, and the centres at unit length."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "openmp"):  # Threads add up in any order, and the result would vary.
        fit = KMeans(count, n_init=1, random_state=seed).fit(sample)
    return fit.inertia_, unit(fit.cluster_centers_)


def _members(space: Space, ids: Ids, centres: Floats, progress: Progress) -> list[tuple[Ids, Floats]]:
    """Each centre's items and their cosines with it, nearest first."""
    labels, closeness = np.empty(len(ids), np.int64), np.empty(len(ids), np.float32)
    for start in range(0, len(ids), _CHUNK):
        progress("Placing items", start, len(ids))
        part = slice(start, start + _CHUNK)
        vectors = space.vectors(ids[part])
        cosines = vectors @ centres.T
        labels[part] = np.where(vectors.any(axis=1), cosines.argmax(axis=1), -1)
        closeness[part] = cosines.max(axis=1)
    order = np.argsort(-closeness, kind="stable")
    groups = (order[labels[order] == label] for label in np.unique(labels[labels >= 0]))
    return [(ids[rows], closeness[rows]) for rows in groups]
