"""Text to the terms of a topic model: stems and two-word phrases, neither very rare nor very common."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from pim.api import STOP_WORDS, Item, is_readable, stems, words

Document = list[int]
"""An item's terms in order, as columns of the vocabulary."""
Counts: TypeAlias = "csr_array[np.float32]"

OPENING = 2000
"""How many characters of an item are read."""
MOST_TERMS = 12_000
COMMONEST = 0.2
PHRASE_NPMI = 0.55
REPEATS = 2
"""How often one sentence is learned from. More is a feed's footer, or one story in many feeds."""

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|\]\([^()\s]*\)|&\w{1,8};")
_SENTENCE_END = re.compile(r"[.!?]\s+|[\n。！？]")
_PAUSE = re.compile(r"[,;:()\[\]{}\"“”|/–—=]")
_GAP = ""
"""Stands for punctuation or a word that was left out. No phrase spans one."""


def opening(item: Item) -> str:
    return f"{item.title[:OPENING]}\n{item.text[:OPENING]}"


def without_repeats(texts: Iterable[str]) -> Iterator[str]:
    seen = Counter[str]()
    for text in texts:
        sentences = dict.fromkeys(_SENTENCE_END.split(text))
        seen.update(sentences.keys())
        yield "\n".join(sentence for sentence in sentences if seen[sentence] <= REPEATS)


def learn(texts: Sequence[str]) -> tuple[list[str], list[Document]]:
    """The terms of some texts, each in its commonest spelling, and the texts in those terms."""
    spelled, stem = [_words(text) for text in texts], _Stems()
    stemmed = [[stem[word] for word in text] for text in spelled]
    rarest = 2 + min(len(texts) // 1500, 6)
    phrases = _phrases(stemmed, rarest + 2)
    joined = [list(_joined(text, phrases)) for text in stemmed]
    holders = Counter(chain.from_iterable(dict.fromkeys(text) for text in joined))
    commonest = most_holders(len(texts))
    terms = [term for term, count in holders.most_common() if rarest <= count <= commonest][:MOST_TERMS]
    columns = {term: column for column, term in enumerate(terms)}
    spellings = _spellings(spelled, stem, phrases)
    documents = [[columns[term] for term in text if term in columns] for text in joined]
    return [spellings[term] for term in terms], documents


def most_holders(items: int) -> float:
    """In how many items a term may occur. In a small search, one theme's words are in half of them."""
    return max(COMMONEST * items, min(0.6 * items, 60))


def count_matrix(documents: Sequence[Document], terms: int) -> Counts:
    """(documents, terms)."""
    starts = np.cumsum([0, *map(len, documents)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(documents), np.int32)
    counts: Counts = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(documents), terms))
    counts.sum_duplicates()
    return counts


class _Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        empty = word in STOP_WORDS or not is_readable(word)
        self[word] = _GAP if empty else stems([word])[0]
        return self[word]


def _words(text: str) -> list[str]:
    """With a stop word in place of each address and punctuation mark."""
    return words(_PAUSE.sub(" a ", _SENTENCE_END.sub(" a ", _ADDRESS.sub(" a ", text))))


def _phrases(texts: list[list[str]], rarest: int) -> set[tuple[str, str]]:
    """Neighbours with a high NPMI: log(p(a, b) / (p(a) p(b))) / -log p(a, b)."""
    singles = Counter(chain.from_iterable(texts))
    pairs = Counter(chain.from_iterable(map(pairwise, texts)))
    total = singles.total()
    return {
        (first, second)
        for (first, second), count in pairs.items()
        if count >= rarest
        and _GAP != first != second != _GAP
        and count * total / (singles[first] * singles[second]) >= (total / count) ** PHRASE_NPMI
    }


def _joined(text: list[str], phrases: set[tuple[str, str]]) -> Iterator[str]:
    waiting = _GAP
    for stem in text:
        if waiting:
            if (waiting, stem) in phrases:
                waiting, stem = f"{waiting} {stem}", _GAP
            yield waiting
        waiting = stem
    if waiting:
        yield waiting


def _spellings(texts: list[list[str]], stem: _Stems, phrases: set[tuple[str, str]]) -> dict[str, str]:
    singles = Counter(chain.from_iterable(texts))
    pairs = (pair for text in texts for pair in pairwise(text) if (stem[pair[0]], stem[pair[1]]) in phrases)
    return {stem[word]: word for word, _ in reversed(singles.most_common())} | {
        f"{stem[first]} {stem[second]}": f"{first} {second}"
        for (first, second), _ in reversed(Counter(pairs).most_common())
    }
