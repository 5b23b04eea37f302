"""SQLite's errors, in the user's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pim.errors import DamagedLibraryError, LibraryError


@contextmanager
def in_words(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise explained(error, path) from error


def damaged(path: Path, how: str = "damaged") -> DamagedLibraryError:
    return DamagedLibraryError(
        f"The library's database, {path}, is {how}. `pim restore` brings back the latest backup."
    )


def explained(error: sqlite3.DatabaseError, path: Path) -> LibraryError:
    folder = path.parent
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return damaged(path)
        case 0 if "Could not decode" in str(error):  # Python, not SQLite, notices garbled text.
            return damaged(path)
        case sqlite3.SQLITE_FULL:
            return LibraryError(f"The disk that holds {folder} is full. Free some space and try again.")
        case sqlite3.SQLITE_IOERR:
            return LibraryError(f"The disk that holds {folder} is full or failing.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return LibraryError(f"The library in {folder} is read-only, so nothing can be saved.")
        case sqlite3.SQLITE_BUSY:
            return LibraryError(f"Another program keeps the library in {folder} locked. Try again later.")
    return LibraryError(f"The library in {folder} refused a change: {error}.")
