"""Where a line of text names a day, a month, a quarter or a year."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

OTHER_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "ru")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_YEAR = r"(?:1[5-9]|2[01])\d\d"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NUMBER = r"(?:1[0-2]|0?[1-9])"
_NAMES = [*MONTHS, "Sept", *(month[:3] for month in MONTHS)]
_MONTH = rf"(?:{'|'.join([*_NAMES, *map(str.upper, _NAMES)])})(?![^\W\d])"
_ORDINAL = rf"{_DAY}(?:st|nd|rd|th)?"
_FORMS = (
    rf"{_YEAR}[-/]{_NUMBER}[-/]{_DAY}",
    rf"{_DAY}[./]{_DAY}[./]{_YEAR}",
    rf"{_ORDINAL}\.?(?: of)? {_MONTH}(?:\.?,? {_YEAR})?",
    rf"{_MONTH}\.? {_ORDINAL}(?:,? {_YEAR})?",
    rf"{_MONTH}\.?,? {_YEAR}",
    rf"Q[1-4] {_YEAR}",
    rf"(?:{_YEAR}年)?{_NUMBER}月{_DAY}[日号]|{_YEAR}年(?:{_NUMBER}月)?",
    rf"(?:{_DAY}(?:\.|er)? (?:de )?)(?P<month>[^\W\d_]{{3,12}}) (?:de )?{_YEAR}",
    # A number alone is a year only after a word that says so.
    rf"(?:(?<=\b[Ii]n )|(?<=\b[Ss]ince )|(?<=\b[Uu]ntil )|(?<=\b[Dd]uring )){_YEAR}",
)
_DATE = re.compile(
    rf"(?<![0-9A-Za-z.$£€/-])(?:{'|'.join(_FORMS)})(?:(?<=[年月日号])|(?=T\d)|(?![\w%]|[.,:]\d))"
)


def dates(line: str) -> Iterator[tuple[int, int]]:
    """The start and end of each date."""
    for match in _DATE.finditer(line):
        if not match["month"] or match["month"].lower() in _month_names():
            yield match.span()


@cache
def _month_names() -> frozenset[str]:
    tables = (import_module(f"dateparser.data.date_translation_data.{code}") for code in OTHER_LANGUAGES)
    others = (name for table in tables for month in MONTHS for name in table.info[month.lower()])
    return frozenset([*others, *map(str.lower, MONTHS)])
