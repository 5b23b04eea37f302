"""The job: from items to topics, with each one's share, items and course over time."""

from dataclasses import dataclass, replace

import numpy as np

from pim.api import Floats, Ids, Progress, Space, TooFewItemsError, Workspace, counted
from pim_plugins.topics import lda, mixing, quality, vocabulary
from pim_plugins.topics.bubbles import bubbles
from pim_plugins.topics.limits import FEWEST_ITEMS

SAMPLE = 20_000
SWEEPS = 40
HOLD_OUT_FROM = 1000
"""From this many items, the check by halves uses items that the model was not fitted to."""
MEMBER_SHARE = 0.5
DOUBT = 5
"""Words of no topic that are added when ranking items, so that three words make no best item."""
PERIODS = 24
DAY = 86_400


@dataclass(frozen=True)
class Topic:
    """`items` are those mostly about it, best first, and `item_shares` its share of each."""

    words: list[str]
    share: float
    coherence: float
    items: Ids
    item_shares: Floats

    @property
    def name(self) -> str:
        return ", ".join(self.words[:3])


@dataclass(frozen=True)
class Topics:
    """Largest first. `drawn` is (topics, terms), `bubbles` (topics, x y radius), `course` (topics, dates)."""

    topics: list[Topic]
    terms: list[str]
    drawn: Floats
    bubbles: Floats
    dates: Ids
    course: Floats
    trials: list[quality.Trial]
    halves: quality.Halves | None


@dataclass(frozen=True)
class Corpus:
    """The items that have terms, with those terms and their vectors."""

    items: Ids
    terms: list[str]
    documents: list[vocabulary.Document]
    vectors: Floats


def find_topics(workspace: Workspace, items: Ids | None, count: int | None, progress: Progress) -> Topics:
    """Topics of some items, or with None of all. It becomes the model that items' mixtures come from."""
    space = workspace.space(progress)
    ids = space.ids if items is None else np.unique(items[space.has(items)])
    corpus = read_corpus(workspace, space, ids, progress)
    _require(len(corpus.items), count)
    documents, vectors, terms = corpus.documents, corpus.vectors, len(corpus.terms)
    fitted, checked = _split(len(documents))
    trials = [] if count else quality.try_counts(documents, vectors, terms, progress)
    count = count or quality.best_count(trials)
    drawn = lda.fit([documents[row] for row in fitted], vectors[fitted], terms, count, SWEEPS, progress)
    mixer = mixing.mixer_of(corpus.terms, drawn, space, corpus.items)
    weights = mixer.weights(space, ids, progress)
    order = np.argsort(-lda.mixtures(weights).sum(axis=0), kind="stable")
    drawn, weights = drawn[order], weights[:, order]
    topics = _described(corpus, drawn, ids, weights)
    mixer = replace(mixer, drawn=mixer.drawn[order])
    mixing.keep(workspace, mixer, [topic.name for topic in topics], [topic.items for topic in topics])
    chances = lda.probabilities(drawn)
    return Topics(
        topics,
        corpus.terms,
        drawn,
        bubbles(chances, np.array([topic.share for topic in topics], np.float32)),
        *over_time(workspace.dates(ids), lda.mixtures(weights)),
        trials,
        quality.split_halves([documents[row] for row in checked], chances),
    )


def read_corpus(workspace: Workspace, space: Space, ids: Ids, progress: Progress) -> Corpus:
    sample = np.sort(np.random.default_rng(0).permutation(ids)[:SAMPLE])
    texts: dict[int, str] = {}
    for item in workspace.items(sample):
        if len(texts) % 1000 == 0:
            progress("Reading items", len(texts), len(sample))
        texts[item.id] = vocabulary.opening(item)
    progress("Finding words and phrases")
    terms, documents = vocabulary.learn(list(vocabulary.without_repeats(texts.values())))
    worded = np.array([item for item, document in zip(texts, documents, strict=True) if document], np.int64)
    return Corpus(worded, terms, [document for document in documents if document], space.vectors(worded))


def over_time(dates: Ids, mixtures: Floats) -> tuple[Ids, Floats]:
    """The middle dates of periods with equally many items, and (topics, periods) shares in them."""
    known = mixtures.any(axis=1)
    dates, mixtures = dates[known], mixtures[known]
    if not len(dates) or np.ptp(dates) < DAY:
        return dates[:0], mixtures[:0].T
    edges = np.quantile(dates, np.linspace(0, 1, np.clip(len(dates) // 50, 4, PERIODS), endpoint=False))
    period = np.searchsorted(edges, dates, side="right")
    periods = [period == each for each in np.unique(period)]
    middles = np.array([np.median(dates[each]) for each in periods], np.int64)
    return middles, np.array([mixtures[each].mean(axis=0) for each in periods]).T


def _split(documents: int) -> tuple[Ids, Ids]:
    """The rows to fit the model to, and the rows to check it on."""
    rows = np.arange(documents)
    held = rows[:: max(documents // 500, 10)]
    return (np.setdiff1d(rows, held), held) if documents >= HOLD_OUT_FROM else (rows, rows)


def _require(items: int, count: int | None) -> None:
    if items < (needed := max(FEWEST_ITEMS, 2 * (count or 0))):
        raise TooFewItemsError(
            f"Too few items for {f'{count} ' if count else ''}topics: that takes {needed} that share some "
            f"words, and here there {'is' if items == 1 else 'are'} {counted(items)}. "
            "Add items, or widen the search."
        )


def _described(corpus: Corpus, drawn: Floats, ids: Ids, weights: Floats) -> list[Topic]:
    tops, mixtures, lengths = quality.top_lists(drawn), lda.mixtures(weights), weights.sum(axis=1)
    coherences = quality.coherences(tops, vocabulary.count_matrix(corpus.documents, len(corpus.terms)))
    totals, topics = mixtures.sum(axis=0, dtype=float), []
    for number, top in enumerate(tops):
        rows = np.flatnonzero(mixtures[:, number] > MEMBER_SHARE)
        rows = rows[np.argsort(-weights[rows, number] / (lengths[rows] + DOUBT), kind="stable")]
        words, share = [corpus.terms[term] for term in top], float(totals[number] / max(totals.sum(), 1))
        topics.append(Topic(words, share, coherences[number], ids[rows], mixtures[rows, number]))
    return topics
