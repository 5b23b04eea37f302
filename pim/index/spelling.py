"""Did you mean: the library's commonest word within a slip or two of one that it hardly has."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from pim.index.analysis import is_unspaced
from pim.index.array_file import Array
from pim.index.engine import Variations, damerau_levenshtein
from pim.index.lexer import tokens
from pim.index.postings import Postings
from pim.index.query import parse, positive_terms, slots
from pim.index.searching import match_term
from pim.index.snapshot import Snapshot
from pim.index.spans import word_spans

MOST_WORDS = 20
MOST_CANDIDATES = 500
TWO_SLIPS_FROM = 6
RARE = 3
FAR_COMMONER = 100
"""Feeds have typos too. A word in `RARE` items or fewer gives way to one this many times as common."""


def did_you_mean(query: str, snapshot: Snapshot) -> str | None:
    leaves = (slot[0] for term in positive_terms(parse(query)) for slot in slots(term))
    typed = dict.fromkeys(leaf.text for leaf in leaves if isinstance(leaf, Variations))
    corrections = {word: _correction(word, snapshot) for word in islice(typed, MOST_WORDS)}
    pieces, copied = [], 0
    for token in tokens(query):
        if token.field in (None, "title"):
            for word, start, stop in word_spans(token.text):
                if correction := corrections.get(word):
                    pieces += [query[copied : token.start + start], correction]
                    copied = token.start + stop
    return "".join(pieces) + query[copied:] if pieces else None


def _correction(word: str, snapshot: Snapshot) -> str | None:
    if len(word) < 3 or is_unspaced(word) or any(map(str.isdigit, word)):
        return None
    items = _items_with(word, snapshot)
    if items:
        return _nearest(word, 1, FAR_COMMONER * items, snapshot) if items <= RARE else None
    nearest = _nearest(word, 1, 1, snapshot)
    return _nearest(word, 2, 1, snapshot) if nearest is None and len(word) >= TWO_SLIPS_FROM else nearest


def _nearest(word: str, slips: int, fewest_items: int, snapshot: Snapshot) -> str | None:
    candidates: Counter[str] = Counter()
    for postings in snapshot.postings:
        candidates.update(_similar_words(word, slips, postings))
    for candidate, _ in candidates.most_common(MOST_CANDIDATES):
        is_near = damerau_levenshtein(word, candidate, slips) <= slips
        if is_near and _items_with(candidate, snapshot) >= fewest_items:
            return candidate
    return None


def _items_with(word: str, snapshot: Snapshot) -> int:
    return int(np.count_nonzero(match_term(Variations(None, word), snapshot, snapshot.id_limit).found))


@dataclass(frozen=True)
class _Outlines:
    """The length of each word, and a bit for each letter in it. A slip changes either only a little."""

    lengths: Array
    letters: Array

    @classmethod
    def of(cls, lines: str) -> "_Outlines":
        codes = np.frombuffer(lines.encode("utf-32-le"), "<u4")
        ends = np.flatnonzero(codes == ord("\n")) + 1
        lengths = np.diff(ends, prepend=0)
        bits = (codes != ord("\n")).astype(np.uint32) << (codes & 31)
        return cls(lengths.astype(np.int16), np.bitwise_or.reduceat(bits, ends - lengths))


_outlines: WeakKeyDictionary[Postings, _Outlines] = WeakKeyDictionary()


def _similar_words(word: str, slips: int, postings: Postings) -> dict[str, int]:
    """Words that their outline does not rule out, with the number of documents that have each."""
    if postings not in _outlines:
        _outlines[postings] = _Outlines.of(postings.spellings())
    known, typed = _outlines[postings], _Outlines.of(f"{word}\n")
    longer = known.lengths - typed.lengths
    gained = np.bitwise_count(known.letters & ~typed.letters) + np.maximum(-longer, 0)
    lost = np.bitwise_count(typed.letters & ~known.letters) + np.maximum(longer, 0)
    numbers = np.flatnonzero((gained <= slips) & (lost <= slips))
    counts = postings.posting_starts[numbers + 1] - postings.posting_starts[numbers]
    return dict(zip(map(postings.word, numbers.tolist()), counts.tolist(), strict=True))
