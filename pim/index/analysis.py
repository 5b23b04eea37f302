"""Text to words, the same for documents, queries and the tagger."""

import re
import string
import threading
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import Stemmer

import pim_resources

LONGEST_WORD = 64
"""Longer words are cut to this many characters."""

# Thai and Lao, Myanmar, Khmer, kana and Han have no spaces. Korean joins its particles to the word.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
)
LANGUAGE_NAME = r"[a-z](?:\+\+|#(?![a-z]))"
"""C++, C# and their like are words of their own."""

_ACCENTS = (
    (0x0300, 0x036F), (0x0591, 0x05C7), (0x0640, 0x0640), (0x064B, 0x065F), (0x0670, 0x0670),
    (0x093C, 0x093C), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF), (0x20D0, 0x20FF), (0xFE00, 0xFE2F),
    (0xE0100, 0xE01EF),
)  # fmt: skip
# Unicode decomposes none of these, except й, which Russian counts as a letter of its own.
_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_KEPT = {"й": "й", "Й": "й", "+": "+", "#": "#", "＋": "+", "＃": "#", "♯": "#", "\u200b": " ", "ʼ": " "}
_LANGUAGES = {0x03: "greek", 0x04: "russian", 0x06: "arabic", 0x09: "hindi"}

_IN_CHUNKS = (string.ascii_letters + string.digits + "+#").encode()
_CHUNK_BYTES = bytes(byte if byte in _IN_CHUNKS or byte > 127 else 32 for byte in range(256)).lower()
_ASCII_WORD = re.compile(f"{LANGUAGE_NAME}|[a-z0-9]+")


def _read_stop_words() -> frozenset[str]:
    lines = (Path(pim_resources.__file__).parent / "stopwords.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


STOP_WORDS = _read_stop_words()


def words(text: str) -> list[str]:
    """Folded, unstemmed words in order. Unspaced scripts give each character and each pair between."""
    return [word for chunk in chunks(text) for word in chunk_words(chunk)]


def chunks(text: str) -> list[bytes]:
    """A first, fast cut at ASCII spaces and punctuation. Nearly every chunk is one finished word."""
    return text.encode("utf-8", "replace").translate(_CHUNK_BYTES).split()


def chunk_words(chunk: bytes) -> list[str]:
    if chunk.isalnum():
        return [chunk[:LONGEST_WORD].decode()]
    folded = fold(chunk.decode())
    if folded.isascii():
        return [word[:LONGEST_WORD] for word in _ASCII_WORD.findall(folded)]
    found: list[str] = []
    for unspaced, word in _any_word().findall(folded):
        found += _characters_and_pairs(unspaced) if unspaced else [word[:LONGEST_WORD]]
    return found


def fold(text: str) -> str:
    """Lower case without accents, and a space for each character that is no part of a word."""
    composed = unicodedata.normalize("NFC", text)
    return unicodedata.normalize("NFC", "".join(map(fold_character, composed)))


@lru_cache(maxsize=1 << 16)
def fold_character(character: str) -> str:
    if character in _KEPT:
        return _KEPT[character]
    if unicodedata.category(character) == "Cf":
        return ""
    if not _is_in_words(character):
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(
        _LETTERS.get(part, part) if _is_in_words(part) else " " for part in parts if not _is_accent(part)
    )


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{UNSPACED}]", word) is not None


def stems(words: Iterable[str]) -> list[str]:
    """Snowball stems of folded words. The script picks the language; Latin letters are read as English."""
    english = _stemmers.of("english").stemWord
    return [english(word) if word.isascii() else _foreign_stem(word) for word in words]


def _foreign_stem(word: str) -> str:
    language = _LANGUAGES.get(ord(word[0]) >> 8)
    return (language and _stemmers.of(language).stemWord(word)) or word


class _Stemmers(threading.local):
    """A stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.of = cache(lambda language: Stemmer.Stemmer(language, 0))


_stemmers = _Stemmers()


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile(f"([{UNSPACED}]+)|({LANGUAGE_NAME}|[^ +#{UNSPACED}]+)")


def _characters_and_pairs(run: str) -> list[str]:
    return [run[start // 2 : (start + 1) // 2 + 1] for start in range(2 * len(run) - 1)]


def _is_in_words(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"


def _is_accent(character: str) -> bool:
    return _is_in_words(character) and any(first <= ord(character) <= last for first, last in _ACCENTS)
