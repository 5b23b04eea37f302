"""Pairs of tags that may be one tag under two names."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pim.api import Floats, Space, is_under, stems, words
from pim_plugins.maps.tag_space import TagSpace

FEWEST_ITEMS = 5
SAME_ITEMS = 0.8
SAME_WORDS = 0.85
SAME_THEME = 0.5


@dataclass(frozen=True)
class Merge:
    """`tag` is the less used."""

    tag: str
    into: str
    reason: str


def worth_merging(tags: TagSpace, space: Space) -> list[Merge]:
    """The surest first. A tag and its parent are apart on purpose."""
    sizes = tags.together.diagonal()
    enough = np.minimum.outer(sizes, sizes) >= FEWEST_ITEMS
    jaccard = tags.together / (np.add.outer(sizes, sizes) - tags.together)
    spellings = np.array([_spelling(name) for name in tags.names])
    signs = {
        "nearly the same name": spellings[:, None] == spellings,
        "on nearly the same items": enough & (jaccard >= SAME_ITEMS),
        "items use the same words": enough
        & (tags.by_content >= SAME_THEME)
        & (_likeness(tags, space) >= SAME_WORDS),
    }
    found: dict[tuple[str, str], Merge] = {}
    for reason, holds in signs.items():
        for larger, smaller in np.argwhere(np.triu(holds, 1)):
            tag, into = tags.names[smaller], tags.names[larger]
            if not (is_under(tag, into) or is_under(into, tag)):
                found.setdefault((tag, into), Merge(tag, into, reason))
    return list(found.values())


def _spelling(name: str) -> str:
    """The same for `e-books` and `ebook`. Names with symbols or digits, such as `.net`, stand as they are."""
    plain = name[0].isalpha() and all(letter.isalpha() or letter in " -_/" for letter in name)
    return stems(["".join(words(name)) or name])[0] if plain else name


def _likeness(tags: TagSpace, space: Space) -> Floats:
    """(tags, tags): the mean cosine between two tags' items, over the larger of the means within each.

    It is about 1 for two samples of one theme, however small. No item is compared with itself.
    """
    ids, columns = np.unique(np.concatenate(tags.examples), return_inverse=True)
    sizes, terms = np.array([len(each) for each in tags.examples]), space.terms(ids)
    holds = csr_array((np.ones(len(columns), np.float32), columns, np.cumsum([0, *sizes])))
    sums, worded = holds @ terms, holds.multiply(np.diff(terms.indptr) > 0)
    selves = (worded @ holds.T).toarray()
    means = ((sums @ sums.T).toarray() - selves) / (np.outer(sizes, sizes) - selves).clip(1)
    return np.asarray(means / np.maximum.outer(means.diagonal(), means.diagonal()).clip(1e-4), np.float32)
