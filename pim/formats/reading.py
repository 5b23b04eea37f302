"""Reading any supported file or folder: which reader takes which file, and what a bad one costs."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from pim.errors import FeedError, FormatError
from pim.formats.source import Failure, Found, Notice, markup, open_bytes
from pim.formats.vault import Vault, is_note

SUPPORTED = "Markdown, text, Evernote .enex, bookmarks HTML, CSV, JSON Lines, OPML and feeds"
_HEAD_BYTES = 65_536
_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "table", ".tsv": "table"}
_BY_CONTENT = {
    "evernote": r"<en-export\b",
    "opml": r"<(?:\w+:)?opml\b",
    "feed_file": r'<(?:\w+:)?(?:rss|feed|RDF)[\s>]|"version"\s*:\s*"[^"]*jsonfeed\.org',
    "bookmarks": r"NETSCAPE-Bookmark-file|<dt>\s*<a\s[^<>]*add_date=|<a\s[^<>]*time_added=|Pocket Export<",
    "jsonl": r'\A\s*\{(?=[^\n]*"(?:title|text)"\s*:)(?![^\n]*jsonfeed\.org)',
}
_ANY_CONTENT = re.compile("|".join(f"(?P<{n}>{sign})" for n, sign in _BY_CONTENT.items()), re.IGNORECASE)
_COLLECTIONS = (".enex", ".opml", ".html", ".htm", ".xml", ".rss", ".atom", ".rdf", ".json", *_BY_SUFFIX)


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    """Everything in a file or folder. A bad file or row comes as a `Failure`, and the rest follows."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where the way to it is barred.)
        return _read_folder(path, day_first)
    if is_note(path):
        from pim.formats.markdown import NoteReader

        return _guarded(path, NoteReader(Vault(path.parent, [path]), day_first).read(path))
    return _guarded(path, _read_collection(path, day_first))


def _read_folder(root: Path, day_first: bool | None) -> Iterator[Found]:
    from pim.formats.markdown import NoteReader

    unreadable: list[OSError] = []
    vault = Vault(root, _files(root, unreadable))
    yield from (Failure(str(error.filename), f"{error.strerror}.") for error in unreadable)
    notes, others = NoteReader(vault, day_first), []
    for path in vault.files:
        if path in vault.attached:
            continue
        if not vault.holds(path):
            yield Notice(str(path), "It is not an ordinary file inside the imported folder.")
        elif is_note(path):
            yield from _guarded(path, notes.read(path))
        elif _suffix(path) in _COLLECTIONS:
            yield from _guarded(path, _read_collection(path, day_first, among_others=True))
        else:
            others.append(path.name)
    if others:
        names = ", ".join(others[:5]) + (f" and {len(others) - 5:,} more" if len(others) > 5 else "")
        yield Notice(str(root), f"No note uses these files, so they were left out: {names}.")
    if len(others) == len(vault.files) and not unreadable:
        yield Failure(str(root), f"The folder holds nothing to import. Eigentag reads {SUPPORTED}.")


def _files(root: Path, unreadable: list[OSError]) -> list[Path]:
    """Notes first and the shallowest first, so that attachments are known as such by their turn."""
    files = []
    for folder, subfolders, names in os.walk(root, onerror=unreadable.append):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        files += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted(files, key=lambda path: (not is_note(path), len(path.parts), str(path)))


def _read_collection(path: Path, day_first: bool | None, among_others: bool = False) -> Iterator[Found]:
    if reader := _BY_SUFFIX.get(_suffix(path)) or _reader_by_content(path):
        # Each reader has slow imports of its own.
        yield from import_module(f"pim.formats.{reader}").read(path, day_first)
    elif among_others and _suffix(path) not in (".enex", ".opml"):
        yield Notice(str(path), "It is in no format that Eigentag reads.")
    elif not path.stat().st_size:
        raise FormatError("It is empty.")
    else:
        unpack = " Unpack it and import the folder." if _suffix(path) in (".zip", ".tar", ".tgz") else ""
        raise FormatError(f"It is in no format that Eigentag reads: {SUPPORTED}.{unpack}")


def _reader_by_content(path: Path) -> str | None:
    with open_bytes(path) as stream:
        sign = _ANY_CONTENT.search(markup(stream.read(_HEAD_BYTES)))
    return sign.lastgroup if sign else None


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _guarded(path: Path, found: Iterator[Found]) -> Iterator[Found]:
    try:
        if path.exists() and not path.is_file():
            raise FormatError("It is not an ordinary file.")
        yield from found
    except (FormatError, FeedError) as error:
        yield Failure(str(path), str(error))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        yield Failure(str(path), "Its gzip compression is damaged or cut short.")
    except UnicodeError:
        yield Failure(str(path), "Its text is damaged or cut short.")
    except OSError as error:
        yield Failure(str(path), f"{error.strerror}.")
