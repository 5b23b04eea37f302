"""Dates as feeds spell them. The common forms are read here; dateparser is slow, and gets the rest."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache

LONGEST = 80

# English, German, French, Spanish, Italian, Portuguese and Dutch, none of which contradicts another.
_MONTH_NAMES = (
    "jan january januar janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar févr fév février febrero febbraio fev fevereiro februari",
    "mar march mär märz mrz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

# A name with several meanings has the one that feeds mostly intend: CST is Chicago's, IST is India's.
_ZONE_NAMES = {
    -10: "hst", -9: "akst", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt", -4: "edt ast",
    -3.5: "nst", -3: "adt brt art", -2.5: "ndt", -2: "brst", 0: "z ut utc gmt wet", 1: "cet mez bst west wat",
    2: "cest mesz eet sast", 3: "eest msk eat", 5: "pkt", 5.5: "ist", 7: "ict wib", 8: "hkt sgt awst pht",
    9: "jst kst", 9.5: "acst", 10: "aest", 10.5: "acdt", 11: "aedt", 12: "nzst", 13: "nzdt",
}  # fmt: skip
_ZONES = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}

_WORD = r"[^\W\d_]+"
_WEEKDAY = re.compile(rf"^(?:{_WORD}(?:-{_WORD})?\.?, ?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? )")
_TIME = (
    r"(?:(?:t|,? (?:at |- )?)(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d?)(?:[:.](?P<second>\d\d?)(?:[.,]\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?)?"
    r" ?(?P<zone>[a-z]{1,5})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: ?\(.*\)| [a-z]+)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(day + _TIME)
    for day in (
        rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ /-](?P<month>{_WORD})\.?,?[ /-]{_YEAR}",
        r"(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)",
        rf"(?P<month>{_WORD})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<first>\d\d?)[/-](?P<other>\d\d?)[/-]{_YEAR}",
    )
]
_DAY_FIRST = re.compile(r"(?<![\d/:-])(?:1[3-9]|2\d|3[01])[/-]\d\d?[/-]\d\d")


def parse_date(raw: str, day_first: bool = False) -> int | None:
    """Unix seconds, or None for nonsense and placeholders. A time without a zone is taken as UTC.

    `day_first` settles `06/11/2024`, which otherwise is in June.
    """
    text = " ".join(raw.split())
    if not text or len(text) > LONGEST:
        return None
    try:
        moment = _read(text, day_first)
    except (ValueError, OverflowError):
        return None
    if moment is None or not 1900 < moment.year < 3000:
        return None
    seconds = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return seconds if abs(seconds) >= 86_400 else None  # The epoch, in any zone, stands for "no date".


def puts_day_first(dates: Iterable[str]) -> bool:
    """Whether any of one publisher's dates, such as `25/06/2024`, shows that the day comes first."""
    return any(_DAY_FIRST.search(raw) for raw in dates)


def _read(text: str, day_first: bool) -> datetime | None:
    if text.isdecimal() and len(text) in (10, 13):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        # The weekday goes first, because "mar" is Tuesday in three languages.
        text = _WEEKDAY.sub("", text.lower())
    for form in _FORMS:
        if (match := form.fullmatch(text)) and (moment := _assemble(match.groupdict(""), day_first)):
            return moment
    return _read_slowly(text) if len(re.findall(r"\d+", text)) > 1 else None


def _assemble(parts: dict[str, str], day_first: bool) -> datetime | None:
    """None if the name of the month or the zone is unknown here."""
    if "first" in parts:
        day_first = int(parts["first"]) > 12 or (day_first and int(parts["other"]) <= 12)
        day, month = ("first", "other") if day_first else ("other", "first")
        parts |= {"day": parts[day], "month": parts[month]}
    number = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.get(parts["month"])
    if parts["sign"]:
        size = timedelta(hours=int(parts["hours"]), minutes=int(parts["minutes"] or 0))
        offset = size if parts["sign"] == "+" else -size
    elif (hours := _ZONES.get(parts["zone"] or "utc")) is not None:
        offset = timedelta(hours=hours)
    else:
        return None
    if number is None:
        return None
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if parts["half"] and hour <= 12:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    time = timedelta(hours=hour, minutes=int(parts["minute"] or 0), seconds=int(parts["second"] or 0))
    return datetime(year, number, int(parts["day"]), tzinfo=timezone(offset)) + time


@lru_cache(maxsize=1024)
def _read_slowly(text: str) -> datetime | None:
    import dateparser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    moment: datetime | None = dateparser.parse(text, settings=settings)
    return moment
