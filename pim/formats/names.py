"""File names that every system accepts, and that stay apart on one that ignores case."""

import re
import unicodedata
from collections import Counter

from pathvalidate import sanitize_filename

STEM_BYTES = 120
"""Well under 255, because Windows also limits the whole path."""
_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,10}\Z")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif", ".tif", ".tiff")


def is_image(name: str) -> bool:
    return name.lower().endswith(_IMAGES)


def name_key(name: str) -> str:
    """What two names of one file share on macOS or Windows."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())


def safe_name(wanted: str) -> str:
    stem, suffix = _split(wanted)
    printable = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in stem[:1000])
    stem = " ".join(re.sub(r'[<>:"/\\|?*]', " ", printable).split()).lstrip(". ")
    stem = stem.encode()[:STEM_BYTES].decode(errors="ignore").rstrip(". ") or "Untitled"
    return str(sanitize_filename(re.sub(r" +\.", ".", stem) + suffix))


class DistinctNames:
    """Hands out the names of one folder."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def take(self, wanted: str) -> str:
        name = safe_name(wanted)
        (stem, suffix), key = _split(name), name_key(name)
        while self._uses[name_key(name)]:
            self._uses[key] += 1
            name = f"{stem} {self._uses[key]}{suffix}"
        self._uses[name_key(name)] = 1
        return name


def _split(name: str) -> tuple[str, str]:
    match = _SUFFIX.search(name)
    return (name[: match.start()], match[0]) if match else (name, "")
