"""JSON Lines: one item a line, with everything that the library knows of it."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from pim.errors import FormatError
from pim.formats.dates import Dates
from pim.formats.item_json import item_to_json
from pim.formats.records import item_from_record
from pim.formats.source import RECORD_LIMIT, Failure, Found, check_unicode, streamed, too_large
from pim.model import Item

_DATE_FIELD = re.compile(r'"date"\s*:\s*"([^"]*)"', re.IGNORECASE)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    dates = Dates(day_first, lambda: (raw for line in _lines(path) for raw in _DATE_FIELD.findall(line)))
    for number, line in enumerate(_lines(path), 1):
        if number == 1 and re.match(r"\s*\[\s*(?:\{|$)", line):
            raise FormatError(
                "It is one JSON array, not JSON Lines with an object on each line. `jq -c '.[]'` converts it."
            )
        if not line.isspace():
            try:
                yield _item(_record(line), dates)
            except FormatError as error:
                yield Failure(f"{path}, line {number}", str(error))


def write(items: Iterable[Item], stream: IO[bytes]) -> None:
    for item in items:
        line = json.dumps(item_to_json(item), ensure_ascii=False)
        for separator in "\x85\u2028\u2029":  # Some programs take these for the end of a line.
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(f"{line}\n".encode())


def _lines(path: Path) -> Iterator[str]:
    with streamed(path) as text:
        while line := text.readline(RECORD_LIMIT):
            if len(line) == RECORD_LIMIT:
                raise FormatError(f"A line could not be read. {too_large(RECORD_LIMIT)}")
            yield line


def _record(line: str) -> dict[str, Any]:
    check_unicode(line)
    try:
        record = json.loads(line.removeprefix("\ufeff"))  # Joined files keep their byte-order marks.
        if "\\u" in line and _SURROGATE_ESCAPE.search(line):
            # Text that was cut inside an emoji keeps half of it, which no database takes.
            record = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(record, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise FormatError(f"It is not one whole JSON object ({error.msg}: column {error.pos + 1}).") from None
    except (RecursionError, ValueError):
        raise FormatError("Its JSON is nested too deeply, or holds too long a number.") from None
    if not isinstance(record, dict):
        raise FormatError("It is not a JSON object. JSON Lines has one {…} on each line.")
    return record


def _item(record: dict[str, Any], dates: Dates) -> Item:
    item = item_from_record(record, dates)
    exported_empty = item.uid and "title" in record and "text" in record
    if not (item.title.strip() or item.text.strip() or exported_empty):
        raise FormatError("It has neither a title nor a text.")
    return item
