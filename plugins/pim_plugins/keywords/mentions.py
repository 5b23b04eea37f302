"""Every stretch of a line that could be a key phrase or a name, judged by its shape alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from operator import itemgetter

import regex

from pim.api import says_little
from pim_plugins.keywords.lexicon import has_capital, is_filler

PHRASE_WORDS = 3
NAME_WORDS = 5
JOINERS = {"of", "&", "de", "da", "van", "von", "der", "bin", "al"}

_LETTERS = r"[[\p{L}\p{N}\p{M}]--[\p{scx=Han}\p{scx=Katakana}\p{scx=Hiragana}]]++"
_WORD = regex.compile(rf"(?V1){_LETTERS}(?:(?:[-‐.&_]|['’](?![sS]\b)){_LETTERS})*+(?:\+\+|#)?|&")
_SENTENCE_END = regex.compile(r"[.!?:|•*#>(\[“‘\"—–]|\s['-]")
_MODEL = regex.compile(r"[B-HJ-Z]|[A-Z]\d{2,4}")  # As in Gen X and Galaxy S24.
_HAN = regex.compile(r"\p{Han}++")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_JAPANESE_NOUN = regex.compile(r"\p{Han}{2,8}+|[\p{Katakana}ー]{3,20}+")


class Shape(IntEnum):
    """From the least promising to the most."""

    LOOSE = 0  # Words that merely stand together. They count only if they keep doing so.
    WHOLE = 1  # A word, or all the words between two that say little.
    NAME = 2


@dataclass(frozen=True)
class Mention:
    """`cased` is whether its capitals, or the lack of them, are the writer's own spelling of it."""

    text: str
    shape: Shape
    cased: bool


def mentions(line: str) -> Iterator[Mention]:
    shouted = line.isupper() and len(_WORD.findall(line)) > 2
    headline = shouted or _is_title_case(line)
    for fragment, opens in _fragments(line):
        free = [not headline and not (opens and at == 0) for at in range(len(fragment))]
        run = [
            Mention(word, Shape.WHOLE, not shouted and (is_free or _has_own_case(word)))
            for word, is_free in zip(fragment, free, strict=True)
        ]
        yield from _phrases(run) if headline else _names_and_phrases(run)
    yield from _unspaced(line)


def _fragments(line: str) -> Iterator[tuple[list[str], bool]]:
    """Words with nothing but spaces between them, and whether the first opens a sentence."""
    fragment: list[str] = []
    opens, end = True, 0
    for match in _WORD.finditer(line):
        gap, end = line[end : match.start()], match.end()
        if fragment and gap != " ":
            yield fragment, opens
            fragment, opens = [], bool(_SENTENCE_END.search(gap))
        fragment.append(match[0])
    if fragment:
        yield fragment, opens


def _names_and_phrases(fragment: Sequence[Mention]) -> Iterator[Mention]:
    for is_name, group in groupby(zip(_in_names(fragment), fragment, strict=True), itemgetter(0)):
        run = [word for _, word in group]
        if not is_name or len(run) > NAME_WORDS:
            yield from _phrases(run)
        elif not all(word.text.isupper() and says_little(word.text) for word in run):
            yield _joined(run, Shape.NAME)
            if not run[0].cased:
                yield _joined(run[1:], Shape.NAME)


def _in_names(run: Sequence[Mention]) -> list[bool]:
    """A sentence's first word belongs to a name only if the name goes on after it."""
    capital = [has_capital(word.text) and not is_filler(word.text) for word in run]
    marks = [is_capital and word.cased for is_capital, word in zip(capital, run, strict=True)]
    if marks[1:2] == [True] and capital[0] and (run[0].text == "New" or not says_little(run[0].text)):
        marks[0] = True
    for at, word in enumerate(run[1:], 1):
        joins = word.text in JOINERS and marks[at + 1 : at + 2] == [True]
        marks[at] |= marks[at - 1] and (joins or _MODEL.fullmatch(word.text) is not None)
    return marks


def _phrases(fragment: Sequence[Mention]) -> Iterator[Mention]:
    for filler, group in groupby(fragment, lambda word: is_filler(word.text)):
        run = [] if filler else list(group)
        weak = [True, *(says_little(word.text) for word in run), True]
        for first in range(len(run)):
            if not weak[first + 1]:
                yield run[first]
            for end in range(first + 2, min(first + PHRASE_WORDS, len(run)) + 1):
                inside = weak[first + 1 : end + 1]
                if not all(inside):
                    whole = weak[first] and weak[end + 1] and not any(inside)
                    yield _joined(run[first:end], Shape.WHOLE if whole else Shape.LOOSE)


def _unspaced(line: str) -> Iterator[Mention]:
    """Chinese nouns by a dictionary. In Japanese, a change of script marks where a noun ends."""
    if _KANA.search(line):
        yield from (Mention(noun, Shape.WHOLE, True) for noun in _JAPANESE_NOUN.findall(line))
    elif runs := _HAN.findall(line):
        import rjieba

        for word, part in (pair for run in runs for pair in rjieba.tag(run)):
            if len(word) > 1 and part.startswith(("n", "vn", "j", "l")):
                yield Mention(word, Shape.NAME if part.startswith(("nr", "ns", "nt")) else Shape.WHOLE, True)


def _joined(run: Sequence[Mention], shape: Shape) -> Mention:
    return Mention(" ".join(word.text for word in run), shape, all(word.cased for word in run))


def _is_title_case(line: str) -> bool:
    later = [word for word in _WORD.findall(line)[1:] if word[0].isalpha() and not is_filler(word)]
    plain = [word for word in later if not _has_own_case(word)]
    return sum(word[0].isupper() for word in plain) > 0.8 * len(plain)


def _has_own_case(word: str) -> bool:
    """As iPhone, NASA and C++ have, wherever they stand."""
    return word.endswith(("+", "#")) or regex.search(r"[\p{L}\p{N}]\p{Lu}", word) is not None
