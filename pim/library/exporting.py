"""Writing the library out. An export appears whole or not at all, and replaces nothing unasked."""

import gzip
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import numpy as np

from pim.contracts import Progress, silently
from pim.errors import FormatError
from pim.files import replacing
from pim.formats import jsonl, opml
from pim.library.library import Library
from pim.model import Ids, Item, Subscription

FORMATS = ("jsonl", "opml", "markdown")
_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".opml": "opml", ".md": "markdown", "": "markdown"}


def format_of(path: Path) -> str:
    suffix = "" if path.is_dir() else Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _BY_SUFFIX:
        raise FormatError(
            f"“{suffix}” names no export format. Use .jsonl, .opml or a folder's name, or give --format."
        )
    return _BY_SUFFIX[suffix]


def export(
    library: Library,
    path: Path,
    format: str | None = None,
    overwrite: bool = False,
    progress: Progress = silently,
) -> int:
    """Returns the number of items written or, for OPML, of feeds."""
    try:
        return _export(library, Path(os.path.realpath(path)), format or format_of(path), overwrite, progress)
    except OSError as error:
        raise FormatError(f"Can't export to {path}: {error.strerror}.") from error


def _export(library: Library, path: Path, format: str, overwrite: bool, progress: Progress) -> int:
    if format == "opml":
        feeds = [Subscription(f.url, f.title, f.folder, f.site) for f in library.store.feeds.all()]
        with _new_file(path, overwrite) as stream:
            opml.write(feeds, stream)
        return len(feeds)
    catalog = library.catalog()
    ids = np.flatnonzero(catalog.everything() | catalog.trash())
    if format == "jsonl":
        with _new_file(path, overwrite) as stream:
            jsonl.write(_items(library, ids, progress), stream)
    else:
        from pim.formats import markdown_export

        with _new_folder(path, overwrite) as folder:
            markdown_export.write(_items(library, ids, progress), folder)
    return len(ids)


def _items(library: Library, ids: Ids, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(library.store.reader.load_whole(ids)):
        if done % 100 == 0:
            progress("Exporting", done, len(ids))
        yield item


@contextmanager
def _new_file(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():
        raise FormatError(f"{path} is not a file. Name a file to write.")
    _check_free(path, overwrite)
    with replacing(path) as scratch:
        with gzip.open(scratch, "wb", 6) if path.suffix.lower() == ".gz" else scratch.open("wb") as stream:
            yield cast(IO[bytes], stream)
        _check_free(path, overwrite)


@contextmanager
def _new_folder(path: Path, overwrite: bool) -> Iterator[Path]:
    """Yield a scratch folder, whose files go to `path` if the block succeeds."""
    if path.exists() and not path.is_dir():
        raise FormatError(f"{path} is a file. A Markdown export needs a folder.")
    _check_free(path, overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=path if path.exists() else path.parent, prefix=".", suffix=".part"))
    try:
        yield scratch
        _check_free(path, overwrite)
        _move(scratch, path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _check_free(path: Path, overwrite: bool) -> None:
    if overwrite:
        return
    if path.is_file():
        raise FormatError(f"{path} already exists. Choose another name, or replace it with --overwrite.")
    if path.is_dir() and any(not entry.name.startswith(".") for entry in path.iterdir()):
        raise FormatError(
            f"{path} is not empty. Choose another folder, or replace files of the same name with --overwrite."
        )


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for entry in list(source.iterdir()):
            _move(entry, target / entry.name)
    else:
        source.replace(target)
