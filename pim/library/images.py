"""Articles' images, in a cache of bounded size from which the least recently used go first."""

import os
import re
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from zlib import crc32

from pim.contracts import Progress, silently
from pim.errors import FeedError
from pim.files import replacing
from pim.library.library import Library
from pim.library.network import fetching, login_for
from pim.model import Reach

LARGEST = 20 * 2**20

# No SVG: it can name local files and other addresses.
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM|....ftypavi|\x00\x00\x01\x00", re.DOTALL)
_ACCEPT = "image/webp, image/png, image/jpeg, image/gif, image/*;q=0.5"


def cached_image(library: Library, url: str) -> Path | None:
    if library.settings.images:
        with suppress(OSError):
            for path in _folder(library, url).iterdir():
                if path.name == _name(path.read_bytes()):
                    os.utime(path)
                    return path
    return None


def fetch_image(library: Library, item_id: int, url: str, progress: Progress = silently) -> Path:
    """The file of an image in an item. The request goes no further in than the item's text came from."""
    from pim.feeds.fetch import Request

    if not library.settings.images:
        raise FeedError("Images are switched off.")
    if cached := cached_image(library, url):
        return cached
    feed, reach = library.store.feeds.row_of_item(item_id), library.store.entries.page_reach(item_id)
    if reach is None:
        reach = library.store.entries.entry_reach(item_id) or Reach.INTERNET
    with fetching(library, lambda: progress("")) as fetcher:
        body = fetcher.get(Request(url, reach, login_for(feed, url), accept=_ACCEPT, limit=LARGEST)).body
    if not _SIGNATURE.match(body):
        raise FeedError("This is not an image of a kind that can be shown.")
    path = _folder(library, url) / _name(body)
    _make_room(path.parent.parent, library.settings.image_cache_mb * 2**20 - len(body))
    with replacing(path) as scratch:
        scratch.write_bytes(body)
    return path


def _folder(library: Library, url: str) -> Path:
    return library.cache / "images" / sha256(url.encode(errors="replace")).hexdigest()[:32]


def _name(image: bytes) -> str:
    """A file is named by its checksum, so that damage shows."""
    return f"{crc32(image):08x}"


def _make_room(cache: Path, budget: int) -> None:
    files = []
    for path in cache.glob("*/*"):
        with suppress(OSError):
            files.append((path.stat(), path))
    excess = sum(stat.st_size for stat, _ in files) - budget
    for stat, path in sorted(files, key=lambda file: file[0].st_mtime):
        if excess <= 0:
            break
        is_being_written = path.suffix == ".part" and time.time() - stat.st_mtime < 60
        if not is_being_written:
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()
            excess -= stat.st_size
