"""The columns of the sparse matrices: a stem for each column of terms, and a name for each trait."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pim.index.analysis import STOP_WORDS, stems, words
from pim.index.terms import TermCounts
from pim.model import Floats
from pim.space.algebra import Sparse, incidence, unit_sparse, with_values

TITLE_WEIGHT = 2


@dataclass(frozen=True)
class Vocabulary:
    """`words` has the commonest spelling of each stem. Columns are only ever added."""

    stems: dict[str, int] = field(default_factory=dict)
    words: tuple[str, ...] = ()
    idf: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    traits: dict[str, int] = field(default_factory=dict)

    def with_words(self, spellings: Iterable[str], items: int) -> "Vocabulary":
        """Add unknown stems, each as rare as one item among `items`."""
        wanted = [word for word in spellings if word not in STOP_WORDS]
        new: dict[str, str] = {}
        for stem, word in zip(stems(wanted), wanted, strict=True):
            if stem not in self.stems:
                new.setdefault(stem, word)
        if not new:
            return self
        idf = np.concatenate([self.idf, _idf(np.ones(len(new)), items)])
        return replace(self, stems=_extended(self.stems, new), words=(*self.words, *new.values()), idf=idf)

    def with_traits(self, traits: Sequence[list[str]]) -> "Vocabulary":
        new = dict.fromkeys(trait for row in traits for trait in row if trait not in self.traits)
        return replace(self, traits=_extended(self.traits, new)) if new else self

    def matrices(self, counted: TermCounts) -> tuple[Sparse, Sparse]:
        """Unit rows of (1 + ln count) * IDF, in which a title counts double; and the raw counts."""
        to_stems = self.stemming(counted.words)
        title, text = counted.title @ to_stems, counted.text @ to_stems
        weighed, counts = title * TITLE_WEIGHT + text, title + text
        weighed.sort_indices()
        counts.sort_indices()
        terms = with_values(weighed, (1 + np.log(weighed.data)) * self.idf[weighed.indices])
        return unit_sparse(terms), with_values(weighed, counts.data.clip(0, 65_535).astype(np.uint16))

    def stemming(self, spellings: Sequence[str]) -> Sparse:
        """(spellings, columns): a one at each word's stem. Stop words and unknown words have none."""
        columns = [
            [self.stems[stem]] if stem in self.stems and word not in STOP_WORDS else []
            for word, stem in zip(spellings, stems(spellings), strict=True)
        ]
        return incidence(columns, len(self.words))

    def trait_matrix(self, traits: Sequence[list[str]]) -> Sparse:
        return incidence([sorted({self.traits[trait] for trait in row}) for row in traits], len(self.traits))


def fit_vocabulary(counted: TermCounts) -> Vocabulary:
    """Columns run from the commonest word to the rarest."""
    both = counted.title + counted.text
    commonest = np.argsort(-np.bincount(both.indices, minlength=len(counted.words)), kind="stable")
    vocabulary = Vocabulary().with_words((counted.words[word] for word in commonest), len(counted.ids))
    items_with = np.bincount((both @ vocabulary.stemming(counted.words)).indices)
    return replace(vocabulary, idf=_idf(items_with, len(counted.ids)))


def count_words(texts: Sequence[tuple[str, str]]) -> TermCounts:
    """What the index would count in these (title, text) pairs."""
    parts = [[Counter(words(text[part])) for text in texts] for part in (0, 1)]
    columns = _extended({}, sorted({word for part in parts for counts in part for word in counts}))
    title, text = (
        with_values(
            incidence([[columns[word] for word in counts] for counts in part], len(columns)),
            np.array([count for counts in part for count in counts.values()], np.float32),
        )
        for part in parts
    )
    return TermCounts(np.arange(len(texts)), list(columns), title, text)


def _idf(items_with: np.ndarray, items: int) -> Floats:
    idf: Floats = (1 + np.log((1 + max(items, 1)) / (1 + items_with))).astype(np.float32)
    return idf


def _extended(columns: dict[str, int], new: Iterable[str]) -> dict[str, int]:
    return columns | {name: column for column, name in enumerate(new, len(columns))}
