"""What every reader shares: opening a file within limits, and naming what could not be read."""

import gzip
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import IO, cast

from w3lib.encoding import html_to_unicode, read_bom, to_unicode

from pim.errors import FormatError
from pim.model import Item, Subscription

MB = 1_000_000
FILE_LIMIT = 250 * MB
"""For a file that is read whole, and for an attachment."""
RECORD_LIMIT = 500 * MB
"""For one line of JSON or one Evernote note, attachments included."""
TEXT_LIMIT = 20 * MB


@dataclass(frozen=True, slots=True)
class Failure:
    """A file or row that was not imported."""

    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that was left out without being a fault, such as a column with no counterpart."""

    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


Found = Item | Subscription | Failure | Notice


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def read_bytes(path: Path, limit: int = FILE_LIMIT) -> bytes:
    data = bytearray()
    if path.stat().st_size > limit:
        raise too_large(limit)
    with open_bytes(path) as stream:
        while chunk := stream.read(MB // 10):
            data += chunk
            if len(data) > limit:
                raise too_large(limit)
    return bytes(data)


def markup(data: bytes) -> str:
    return html_to_unicode(None, data)[1]


def plain_text(data: bytes) -> str:
    # A note may quote `<meta charset=…>`, which says nothing of the note's own encoding.
    encoding, _ = html_to_unicode(None, data.replace(b"<", b" "))
    return to_unicode(data, encoding).removeprefix("\ufeff")


def decoded(data: bytes) -> str:
    """The text of a file, with plain newlines."""
    return plain_text(data).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def streamed(path: Path) -> Iterator[IO[str]]:
    """A file of a format that is Unicode by definition. Other bytes come as lone surrogates."""
    with open_bytes(path) as stream:
        encoding, mark = read_bom(stream.read(4))
        stream.seek(len(mark or b""))
        with io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape") as text:
            yield text


def check_unicode(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise FormatError("It is not in UTF-8. Save the file with that encoding.") from None


def too_large(limit: int) -> FormatError:
    return FormatError(f"It is over the limit of {limit // MB} MB.")


def derived_uid(*parts: str | int | None) -> str:
    """A uid that is the same at every import, for an item that has none."""
    return blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def content_uid(item: Item) -> str:
    return derived_uid(item.kind, item.title, item.text)
