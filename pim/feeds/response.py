"""An answer from a server, and reading its body within a limit."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from pim.feeds.dates import parse_date
from pim.feeds.failures import FetchError
from pim.model import Reach

LONGEST_WAIT = 86_400


@dataclass(frozen=True, slots=True)
class Place:
    url: str
    reach: Reach


@dataclass(frozen=True, slots=True)
class Response:
    """`start` was asked for, `home` is as far as permanent redirects led, and `source` sent the body.

    Headers have lower-case names, and are read as Latin-1 so that they can be echoed byte for byte.
    """

    status: int
    headers: Mapping[str, str]
    body: bytes
    start: Place
    home: Place
    source: Place

    @property
    def content_type(self) -> str | None:
        return self.headers.get("content-type")

    @property
    def max_age(self) -> int:
        match = re.search(
            r"(?<![\w-])max-age=\"?([0-9]{1,10})", self.headers.get("cache-control", ""), re.IGNORECASE
        )
        return int(match[1]) if match else 0


def retry_after(headers: Mapping[str, str], now: float) -> int:
    """The seconds that a server asks for, by number or by date; 0 if it doesn't."""
    raw = headers.get("retry-after", "").strip()
    seconds = int(raw[:12]) if raw.isdecimal() else (parse_date(raw) or 0) - round(now)
    return min(max(seconds, 0), LONGEST_WAIT)


def read_body(chunks: Iterable[bytes], headers: Mapping[str, str], limit: int) -> bytes:
    """Stops as soon as the body, packed or unpacked, passes `limit` bytes."""
    too_large = FetchError(f"The download is larger than the limit of {limit >> 20} MB.")
    length = headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit:
        raise too_large
    if headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        chunks = _unpacked(iter(chunks))
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _unpacked(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    if first[:1] in (b"", b"<"):  # Some servers say gzip, and send the text as it is.
        yield from chain([first], chunks)
        return
    # "deflate" comes with and without zlib's header.
    unpacker = zlib.decompressobj(47 if first[0] == 0x1F or first[0] & 0x0F == 8 else -15)
    try:
        for chunk in chain([first], chunks):
            while (piece := unpacker.decompress(chunk, 1 << 20)) or unpacker.unconsumed_tail:
                yield piece
                if unpacker.eof:
                    return
                chunk = unpacker.unconsumed_tail
            if unpacker.eof:
                return
    except zlib.error:
        pass
    raise FetchError("The download is damaged: it can't be unpacked.")
