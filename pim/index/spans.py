"""Where words stand in a text. Folding changes lengths, so places have to be mapped back."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache

from pim.index.analysis import LANGUAGE_NAME, LONGEST_WORD, UNSPACED, fold

_NOT_ASCII = re.compile(r"[^\x00-\x7f]{1,200}")


class FoldedText:
    """`text` is folded as the index folds it, except that ASCII punctuation stays."""

    def __init__(self, original: str) -> None:
        self._length = len(original)
        self._anchors = [0]
        self._shifts = [0]
        self.text = (original if original.isascii() else _NOT_ASCII.sub(self._fold_run, original)).lower()
        self._word = _word_pattern(self.text.isascii())

    def word_at(self, place: int) -> re.Match[str] | None:
        """The word that begins just here. Each character of an unspaced script is a word."""
        return self._word.match(self.text, place)

    def next_word(self, place: int) -> re.Match[str] | None:
        return self._word.search(self.text, place)

    def original_place(self, place: int) -> int:
        return min(place + self._shifts[bisect_right(self._anchors, place) - 1], self._length)

    def _fold_run(self, run: re.Match[str]) -> str:
        folded, changes = _folded(run[0])
        for end, shrinkage in changes:
            self._shifts.append(self._shifts[-1] + shrinkage)
            self._anchors.append(run.start() + end - self._shifts[-1])
        return folded


def word_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each folded word, with where it starts and stops in the text."""
    folded, place = FoldedText(text), 0
    while word := folded.next_word(place):
        place = word.end()
        yield word[0][:LONGEST_WORD], folded.original_place(word.start()), folded.original_place(place)


@lru_cache(maxsize=1 << 14)
def _folded(run: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The folded run and, for each letter whose length changed, its end and how much it shrank."""
    whole = fold(run)
    if len(whole) == len(run):
        return whole, ()
    starts = [place for place, character in enumerate(run) if not (place and _joins_letter(character))]
    pieces, changes = [], []
    for start, end in zip(starts, [*starts[1:], len(run)], strict=True):
        pieces.append(fold(run[start:end]))
        if shrinkage := end - start - len(pieces[-1]):
            changes.append((end, shrinkage))
    return "".join(pieces), tuple(changes)


def _joins_letter(character: str) -> bool:
    """Marks, the vowels and finals of decomposed Korean, and half-width Japanese voicing."""
    return unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff" or character in "ﾞﾟ"


@cache
def _word_pattern(only_ascii: bool) -> re.Pattern[str]:
    """The pattern for all scripts takes milliseconds to compile."""
    if only_ascii:
        return re.compile(f"(?<![a-z0-9])(?:{LANGUAGE_NAME}|[a-z0-9]+)")
    letter = f"[^\\x00-/:-`{{-\\x7f{UNSPACED}]"
    return re.compile(f"[{UNSPACED}]|(?<!{letter})(?:{LANGUAGE_NAME}|{letter}+)")
