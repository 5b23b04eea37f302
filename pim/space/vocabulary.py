"""The columns of the sparse matrices: a stem for each column of terms, and a name for each trait."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import eye_array

from pim.index.analysis import STOP_WORDS, stems, words
from pim.index.terms import TermCounts
from pim.model import Floats, Ids
from pim.space.algebra import Sparse, incidence, unit_sparse, with_values

TITLE_WEIGHT = 2

_PAGE = 4096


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
        room = counted.title.nnz + counted.text.nnz
        weights, counts, columns = (
            np.empty(room, np.float32),
            np.empty(room, np.uint16),
            np.empty(room, np.int32),
        )
        starts, end = [np.zeros(1, np.int32)], 0
        for title, text in _pages(counted, self.stemming(counted.words)):
            weighed, plain = (title * TITLE_WEIGHT + text).sorted_indices(), (title + text).sorted_indices()
            terms = with_values(weighed, (1 + np.log(weighed.data)) * self.idf[weighed.indices])
            page = slice(end, end + terms.nnz)
            weights[page], columns[page] = unit_sparse(terms).data, terms.indices
            counts[page] = plain.data.clip(0, 65_535)
            starts.append(end + terms.indptr[1:])
            end = page.stop
        shape = len(counted.ids), len(self.words)
        terms = Sparse((weights[:end], columns[:end], np.concatenate(starts)), shape=shape)
        return terms, with_values(terms, counts[:end])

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
    spelled = _items_with(counted, eye_array(len(counted.words), dtype=np.float32, format="csr"))
    commonest = (counted.words[word] for word in np.argsort(-spelled, kind="stable"))
    vocabulary = Vocabulary().with_words(commonest, len(counted.ids))
    items_with = _items_with(counted, vocabulary.stemming(counted.words))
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


def _pages(counted: TermCounts, to_columns: Sparse) -> Iterator[tuple[Sparse, Sparse]]:
    """Counts in titles and in texts, some items at a time: whole copies of long articles take gigabytes."""
    for start in range(0, len(counted.ids), _PAGE):
        rows = slice(start, start + _PAGE)
        yield counted.title[rows] @ to_columns, counted.text[rows] @ to_columns


def _items_with(counted: TermCounts, to_columns: Sparse) -> Ids:
    items = np.zeros(to_columns.shape[1], np.int64)
    for title, text in _pages(counted, to_columns):
        items += np.bincount((title + text).indices, minlength=len(items))
    return items


def _idf(items_with: np.ndarray, items: int) -> Floats:
    idf: Floats = (1 + np.log((1 + max(items, 1)) / (1 + items_with))).astype(np.float32)
    return idf


def _extended(columns: dict[str, int], new: Iterable[str]) -> dict[str, int]:
    return columns | {name: column for column, name in enumerate(new, len(columns))}
