"""What is known of a word before the library is asked."""

from functools import lru_cache

from pim.api import STOP_WORDS, stems, words
from pim_plugins.keywords.dates import MONTHS

LONGEST_WORD = 32

_NO_SUBJECT = {
    *map(str.lower, MONTHS),
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    *("mr", "mrs", "ms", "dr"),
}
_INITIALS = {"US", "IT", "WHO", "UN", "LA"}

Key = tuple[str, ...]


@lru_cache(maxsize=4096)
def key(text: str) -> Key:
    """What all spellings and inflections of a phrase share."""
    return tuple(stems(words(text)))


def contains(whole: Key, part: Key) -> bool:
    return any(whole[at : at + len(part)] == part for at in range(len(whole)))


def has_capital(word: str) -> bool:
    return word != word.lower()


@lru_cache(maxsize=4096)
def is_filler(word: str) -> bool:
    """Whether no phrase runs through a word: a stop word, a letter, an amount or a serial number."""
    if word in _INITIALS:
        return False
    digits = sum(map(str.isdigit, word))
    return (
        not 1 < len(word) <= LONGEST_WORD
        or 2 * digits > len(word)
        or (word[0].isdigit() and not (word.isupper() and digits == 1))
        or word.lower() in _NO_SUBJECT
        or all(part in STOP_WORDS for part in words(word))
    )
