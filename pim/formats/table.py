"""CSV and its relatives, as spreadsheets, Pocket, Raindrop and Instapaper write them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pim.errors import FormatError
from pim.formats.dates import Dates
from pim.formats.records import field_name, item_from_record
from pim.formats.source import TEXT_LIMIT, Failure, Found, Notice, decoded, read_bytes
from pim.model import Item

HEADER_WITHIN_LINES = 50
_HEADINGS = {
    "title": "title name headline subject heading",
    "text": "text body content contents note notes description summary excerpt selection comment extended",
    "url": "url link href address uri website",
    "tags": "tags tag labels label keywords",
    "date": "date created created_at date_created published published_at added date_added time_added "
    "add_date saved_at timestamp datetime time",
    "categories": "categories category folder",
    "starred": "starred favorite favourite",
    **{name: name for name in ("uid", "guid", "kind", "feed", "author", "rejected", "reviewed", "read")},
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings.split()}
_JOINED_BY = {"text": "\n\n", "tags": ",", "categories": ","}
_NO_VALUE = ("n/a", "na", "null", "none", "nan", "-", "\\n", "#n/a")


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    csv.field_size_limit(TEXT_LIMIT)
    lines = io.StringIO(decoded(read_bytes(path))).readlines()
    delimiter, start, header = _find_header(lines)
    fields = [_field(heading) for heading in header]
    if unused := [
        f"“{h.strip()}”" for h, field in zip(header, fields, strict=True) if h.strip() and not field
    ]:
        yield Notice(str(path), f"These columns were left out: {', '.join(unused)}.")

    def every_date() -> Iterator[str]:
        rows = (row for _, row in _rows(lines, start, delimiter) if row)
        return (cell for row in rows for field, cell in zip(fields, row, strict=False) if field == "date")

    dates = Dates(day_first, every_date)
    for number, row in _rows(lines, start, delimiter):
        try:
            if row is None:
                raise FormatError('A quote is not closed. Inside a quoted cell, write " as "".')
            if row != header and any(cell.strip(" \t\xa0`") for cell in row):
                yield _item(fields, row, dates)
        except FormatError as error:
            yield Failure(f"{path}, line {number}", str(error))


def _field(heading: str) -> str | None:
    return _FIELDS.get(field_name(re.sub(r"\([^()]*\)|[^\w\s-]", "", heading)))


def _find_header(lines: list[str]) -> tuple[str, int, list[str]]:
    """The delimiter, the index of the first line of data, and the row that names most known columns."""
    best, most = None, 0
    filled = ((index, line) for index, line in enumerate(lines) if line.strip())
    for index, line in islice(filled, HEADER_WITHIN_LINES):
        for delimiter in ",;\t|":
            header = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            known = {_field(heading) for heading in header} - {None}
            if len(known) > most and known & {"title", "text", "url"}:
                best, most = (delimiter, index + 1, header), len(known)
    if best is None:
        raise FormatError("It has no header row that names a title, text or url column.")
    return best


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its line number. A broken one is None, and costs only its first line."""
    reread = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            row = next(reader)
        except csv.Error:
            row, reread = None, reread + reader.line_num
        if reread > 20 * len(lines):
            raise FormatError(f"From line {start + 1}, its quotes are too tangled to tell the rows apart.")
        yield start + 1, row
        start += 1 if row is None else reader.line_num


def _item(fields: list[str | None], row: list[str], dates: Dates) -> Item:
    if any(cell.strip() for cell in row[len(fields) :]):
        raise FormatError(
            f"It has {len(row)} cells, but the header has {len(fields)}. Quote cells that hold the separator."
        )
    record: dict[str, str] = {}
    for field, cell in zip(fields, map(str.strip, row), strict=False):
        if not field or not cell or (field in ("url", "date") and cell.casefold() in _NO_VALUE):
            continue
        if field not in record:
            record[field] = cell
        elif field in _JOINED_BY:
            record[field] += _JOINED_BY[field] + cell
    if not record.keys() & {"title", "text", "url"}:
        raise FormatError("It has no title, text or url.")
    defaults = {"kind": "bookmark"} if "url" in record else {"kind": "note", "read": "true"}
    return item_from_record(defaults | record, dates)
