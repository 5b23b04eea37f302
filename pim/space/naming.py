"""The words that tell groups of items apart."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from pim.index.analysis import is_unspaced
from pim.model import Ids
from pim.space.algebra import Sparse, largest, with_values
from pim.space.space import Space
from pim.space.weak_words import says_little

NAME_WORDS = 6

_CANDIDATES = 120
_WEAK = 0.2
_ALWAYS = 0.8
_LONGEST_JOINED = 6


def telling_words(space: Space, groups: list[Ids]) -> list[tuple[str, ...]]:
    """For each group, the words of highest `weight * ln(1 + share inside / share outside)`.

    A share is of the items that have the word, and `weight` is its summed TF-IDF in the group.
    """
    starts = np.cumsum([0, *map(len, groups)])
    terms, total = space.terms(np.concatenate(groups)), starts[-1]
    members = csr_array((np.ones(total, np.float32), np.arange(total), starts))
    weights, holders = members @ terms, members @ with_values(terms, np.ones_like(terms.data))
    everywhere, names = holders.sum(axis=0), []
    for number, group in enumerate(groups):
        inside = holders[[number]].toarray()[0]
        lift = (inside / len(group)) / ((everywhere - inside + 1) / (total - len(group) + 2))
        scores = weights[[number]].toarray()[0] * np.log1p(lift) * np.where(inside > 1, 1, 0.1)
        best = [column for column in largest(scores, _CANDIDATES) if scores[column] > 0]
        best.sort(key=lambda column: -scores[column] * (_WEAK if says_little(space.words[column]) else 1))
        names.append(_name(space, terms[starts[number] : starts[number + 1]], best))
    return names


def is_readable(word: str) -> bool:
    """Whether a term means something alone, as numbers and single characters don't."""
    return len(word) > 1 and 2 * sum(map(str.isdigit, word)) <= len(word) and not word[0].isdigit()


def _name(space: Space, terms: Sparse, columns: Iterable[int]) -> tuple[str, ...]:
    name: list[str] = []
    for column in columns:
        word = space.words[column]
        if is_readable(word) and not is_unspaced(word):
            name.append(word)
        elif is_readable(word) and not any(word in other for other in name):
            whole = _whole_word(space, terms, column)
            name = [*(other for other in name if other not in whole), whole]
        if len(name) == NAME_WORDS:
            break
    return tuple(name)


def _whole_word(space: Space, terms: Sparse, column: int) -> str:
    """Unspaced text is indexed in pairs of characters. A pair grows by those that usually go with it."""
    word, holding = space.words[column], terms[terms[:, [column]].nonzero()[0]]
    usual = np.flatnonzero(np.bincount(holding.indices) >= max(3, _ALWAYS * holding.shape[0]))
    pairs = [pair for other in usual.tolist() if is_unspaced(pair := space.words[other]) and len(pair) == 2]
    for _ in range(_LONGEST_JOINED - 2):
        longer = [word + pair[1] for pair in pairs if pair[0] == word[-1] and pair not in word]
        longer += [pair[0] + word for pair in pairs if pair[1] == word[0] and pair not in word]
        word = longer[0] if longer else word
    return word
