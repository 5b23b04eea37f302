"""How good a set of topics is, and so how many to ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pim.api import Floats, Progress, silently
from pim_plugins.topics import lda
from pim_plugins.topics.vocabulary import Counts, Document, count_matrix

TOP = 10
COUNTS = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40)
ITEMS_A_TOPIC = 8
TRIAL_WORDS = 150_000
TRIAL_SWEEPS = 15
TOLERANCE = 0.01
LOOSE_BELOW = 0.35


@dataclass(frozen=True)
class Trial:
    """`overlap` is with the topics of the next larger count."""

    count: int
    coherence: float
    overlap: float

    @property
    def score(self) -> float:
        return self.coherence - self.overlap


@dataclass(frozen=True)
class Halves:
    """Mean cosines of mixtures: between the halves of one item, and between halves of two items."""

    same: float
    random: float

    def __str__(self) -> str:
        said = f"An item's two halves are {self.same:.0%} alike in topics; random ones, {self.random:.0%}."
        return said if self.same >= LOOSE_BELOW else f"{said} So these topics are loose."


def top_lists(drawn: Floats) -> list[list[int]]:
    totals = drawn.sum(axis=0)
    return [lda.top_terms(topic, totals, TOP) for topic in drawn]


def coherences(tops: Sequence[list[int]], counts: Counts) -> list[float]:
    """Each topic's mean NPMI over pairs of its terms, by the items they share: 0 is chance, 1 always.

    Half an item is added to what is seen and to what chance gives. Otherwise two words that never meet
    score -1, though among headlines most words never do, and a few vague topics would always win.
    """
    holds, items, found = counts.sign().tocsc(), counts.shape[0] + 1, []
    for top in tops:
        joint = (holds[:, top].T @ holds[:, top]).toarray().astype(float)
        first, second = np.triu_indices(len(top), 1)
        seen, chance = joint[first, second] + 0.5, joint[first, first] * joint[second, second] / items + 0.5
        found.append(float((np.log(seen / chance) / np.log(items / seen)).sum() / max(len(seen), 1)))
    return found


def overlap(some: Sequence[list[int]], others: Sequence[list[int]]) -> float:
    """The mean Jaccard index of top terms, over every pair of a topic from each model."""
    return float(np.mean([len({*a} & {*b}) / len({*a, *b}) for a in some for b in others]))


def try_counts(documents: Sequence[Document], vectors: Floats, terms: int, progress: Progress) -> list[Trial]:
    """Quick fits, on some of the documents, at each count that suits their number."""
    counts, step = count_matrix(documents, terms), 1 + sum(map(len, documents)) // TRIAL_WORDS
    suitable = sum(count <= max(len(documents) // ITEMS_A_TOPIC, COUNTS[1]) for count in COUNTS)
    tried, tops = COUNTS[: suitable + 1], []
    for done, count in enumerate(tried):
        progress("Choosing the number of topics", done, len(tried))
        drawn = lda.fit(documents[::step], vectors[::step], terms, count, TRIAL_SWEEPS, silently)
        tops.append(top_lists(drawn))
    return [
        Trial(count, float(np.mean(coherences(own, counts))), overlap(own, following))
        for count, (own, following) in zip(tried, pairwise(tops), strict=False)
    ]


def best_count(trials: Sequence[Trial]) -> int:
    """The fewest topics that score about as well as any, since the curve ends in a plateau."""
    best = max(trial.score for trial in trials)
    return min(trial.count for trial in trials if trial.score >= best - TOLERANCE)


def split_halves(documents: Sequence[Document], chances: Floats) -> Halves | None:
    """None if too few documents are long enough to split."""
    long = [document for document in documents if len(document) >= 4]
    if len(long) < 10:
        return None
    halves = [each[: len(each) // 2] for each in long] + [each[len(each) // 2 :] for each in long]
    weights = lda.fold_in(count_matrix(halves, chances.shape[1]), chances)
    firsts, seconds = np.split(weights / np.linalg.norm(weights, axis=1, keepdims=True), 2)
    cosines = firsts @ seconds.T
    return Halves(float(cosines.diagonal().mean()), float(cosines[~np.eye(len(long), dtype=bool)].mean()))
