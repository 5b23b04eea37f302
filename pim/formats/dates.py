"""Dates as files spell them. One without a zone is taken as UTC."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property

from pim.errors import FormatError

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST, _LAST = -62_104_060_800, 253_402_214_400  # Years 2 to 9999: year 1 is a placeholder for "no date".
_NUMBER = re.compile(r"-?\d{1,20}(?:[.,]\d+)?")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:]),?(.*)")
_SPREADSHEET_DAYS_TO_EPOCH = 25_569


class AmbiguousDateError(FormatError):
    """Nothing says whether the day or the month comes first."""


def iso(seconds: int) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z")


class Dates:
    """Reads the dates of one file or folder. `neighbours` gives them all, should one be ambiguous."""

    def __init__(
        self, day_first: bool | None = None, neighbours: Callable[[], Iterable[str]] = tuple
    ) -> None:
        self._day_first = day_first
        self._neighbours = neighbours

    def read(self, raw: str) -> int | None:
        if raw.endswith("Z") and (seconds := _from_iso(raw)) and _FIRST <= seconds <= _LAST:
            return seconds  # A short cut for the form that nearly every date has.
        raw = " ".join(raw.split())
        if not raw:
            return None
        seconds = _from_number(raw) if _NUMBER.fullmatch(raw) else self._from_words(raw)
        if seconds is None or seconds > _LAST:
            raise FormatError(
                f"“{raw[:60]}” is not a date. Write it like 2024-06-11 or 2024-06-11T08:00:00Z."
            )
        return seconds if seconds >= _FIRST and raw != "0" else None

    def _from_words(self, raw: str) -> int | None:
        match = _YEAR_LAST.fullmatch(raw)
        spelling = self._year_first(match) if match else raw
        if (seconds := _from_iso(spelling)) is not None or re.fullmatch(r"[\d-]+", spelling):
            return seconds
        from pim.feeds.dates import parse_date

        return parse_date(spelling)

    def _year_first(self, match: re.Match[str]) -> str:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if year < 100:
            year += 2000 if year < 69 else 1900
        day_first = first > 12 if max(first, second) > 12 or first == second else self._order(match)
        day, month = (first, second) if day_first else (second, first)
        return f"{year}-{month:02}-{day:02}{match[5]}"

    def _order(self, match: re.Match[str]) -> bool:
        if self._day_first is not None:
            return self._day_first
        if len(self._orders_seen) == 1:
            return True in self._orders_seen
        if match[2] == "." and not self._orders_seen:
            return True  # Wherever dates have dots, the day comes first.
        raise AmbiguousDateError(
            f"The date “{match[0]}” is ambiguous: the day or the month may come first. "
            "Import again with --day-first or --month-first, or write it like 2024-06-11."
        )

    @cached_property
    def _orders_seen(self) -> set[bool]:
        matches = (_YEAR_LAST.fullmatch(raw.strip()) for raw in self._neighbours())
        pairs = ((int(match[1]), int(match[3])) for match in matches if match)
        return {first > 12 for first, second in pairs if (first > 12) != (second > 12)}


def _from_iso(raw: str) -> int | None:
    try:
        moment = datetime.fromisoformat(raw)
    except ValueError:
        return None
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def _from_number(raw: str) -> int | None:
    """A year, 20240611, 202406110800, a spreadsheet's day, or Unix time in seconds or any thousandth."""
    if len(raw) == 4 and raw.isdigit():
        return _from_iso(f"{raw}-01-01")
    if len(raw) in (8, 12, 14) and raw.startswith(("19", "20")) and raw.isdigit():
        return _from_iso(f"{raw[:8]}T{raw[8:] or '00'}")
    number = float(raw.replace(",", "."))
    if 10_000 <= number < 100_000:
        return round((number - _SPREADSHEET_DAYS_TO_EPOCH) * 86_400)
    while abs(number) >= 1e11:
        number /= 1000
    return int(number) if number == 0 or abs(number) >= 1e7 else None
