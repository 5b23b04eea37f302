"""Words such as "new", "make" and "really". They are no stop words, but they make poor names."""

import re
from functools import cache

from pim_resources import FOLDER

_ADVERB = re.compile(r".{3}(?:[^aibmop]ly|[dlprsv]ily|ably)$")
_NOUNS = {"news", "rights", "meeting", "meetings", "savings", "goods"}


def says_little(word: str) -> bool:
    return word.lower() in _weak_words() or _ADVERB.search(word.lower()) is not None


@cache
def _weak_words() -> frozenset[str]:
    lines = (FOLDER / "weak_words.txt").read_text("utf-8").splitlines()
    bases = [word for line in lines if not line.startswith("#") for word in line.split()]
    roots = (
        root for word in bases for root in (word, word.removesuffix("e"), word + word[-1], f"{word[:-1]}i")
    )
    inflected = (root + ending for root in roots for ending in ("es", "ed", "ing"))
    return frozenset({*bases, *(f"{word}s" for word in bases), *inflected}) - _NOUNS
