"""Latent Dirichlet allocation: fitting by Gibbs sampling, and folding items in."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from pim.api import Floats, Progress
from pim_plugins.topics.vocabulary import Counts, Document, count_matrix

ALPHA = 0.1
ETA = 0.01
SEED_WEIGHT = 0.3
"""How much a term's occurrence in a cluster adds to its prior in that cluster's topic."""
SWEEPS_A_REPORT = 5
FOLDING_STEPS = 12
RELEVANCE = 0.6


def fit(
    documents: Sequence[Document], vectors: Floats, terms: int, count: int, sweeps: int, progress: Progress
) -> Floats:
    """(topics, terms): how often each term was drawn from each topic. No document may be empty.

    Each topic's prior leans towards one K-means cluster of the documents' `vectors`. From a flat prior,
    short items give muddled topics however long the sampler runs.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        import tomotopy  # Its extension warns as it loads, and fails to load where warnings are errors.

    names = [str(term) for term in range(terms)]
    model = tomotopy.LDAModel(k=count, alpha=ALPHA, eta=ETA, seed=0)
    model.optim_interval = 0
    for document in documents:
        model.add_doc([names[term] for term in document])
    seeds = _cluster_counts(count_matrix(documents, terms), vectors, count)
    for term in np.flatnonzero(seeds.any(axis=1)):
        model.set_word_prior(names[term], (ETA + SEED_WEIGHT * seeds[term]).tolist())
    for done in range(0, sweeps, SWEEPS_A_REPORT):
        progress("Finding topics", done, sweeps)
        model.train(SWEEPS_A_REPORT, workers=1)  # More workers would give another result each time.
    drawn = np.zeros((count, terms), np.float32)
    columns = np.array([int(name) for name in model.used_vocabs])
    topics = np.concatenate([document.topics for document in model.docs])
    np.add.at(drawn, (topics, columns[np.concatenate([document.words for document in model.docs])]), 1)
    return drawn[drawn.any(axis=1)]


def probabilities(drawn: Floats) -> Floats:
    """(topics, terms): p(term | topic)."""
    return np.asarray((drawn + ETA) / (drawn + ETA).sum(axis=1, keepdims=True), np.float32)


def top_terms(drawn: Floats, totals: Floats, limit: int, relevance: float = RELEVANCE) -> list[int]:
    """One topic's best terms, by λ log p(term | topic) + (1 - λ) log(p(term | topic) / p(term))."""
    used = np.flatnonzero(drawn)
    scores = np.log(drawn[used]) - (1 - relevance) * np.log(totals[used])
    return [int(term) for term in used[np.lexsort((-drawn[used], -scores.round(5)))[:limit]]]


def fold_in(counts: Counts, chances: Floats) -> Floats:
    """(items, topics): how many of each item's words come from each topic, given p(term | topic).

    Expectation-maximisation of the mixtures alone. Unlike sampling, an item's result is its own,
    whatever is folded in with it.
    """
    by_term = np.ascontiguousarray(chances.T)
    of_entries, lengths = by_term[counts.indices], np.diff(counts.indptr)
    weights = np.ones((counts.shape[0], len(chances)), np.float32)
    for _ in range(FOLDING_STEPS):
        expected = np.einsum("ij,ij->i", weights.repeat(lengths, axis=0), of_entries)
        weights *= csr_array((counts.data / expected, counts.indices, counts.indptr), counts.shape) @ by_term
    return weights


def mixtures(weights: Floats) -> Floats:
    """Rows that sum to 1, or to 0 for an item with no known word."""
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1e-9), np.float32)


def _cluster_counts(counts: Counts, vectors: Floats, clusters: int) -> Floats:
    """(terms, clusters)."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    some = vectors[:: 1 + len(vectors) // 4000]
    tries = 10 if len(some) < 1000 else 2
    # Threads add in any order, so the clusters would vary. The warning is for many equal items.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = KMeans(clusters, n_init=tries, max_iter=30, random_state=0).fit(some).predict(vectors)
    return np.asarray(counts.T @ np.eye(clusters, dtype=np.float32)[labels])
