"""Connections, transactions and migrations, with SQLite's errors put into the user's words."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from pim.errors import DamagedLibraryError, LibraryError
from pim.files import replacing
from pim.model import Ids
from pim.store.schema import MIGRATIONS

FILE = "library.db"
WAIT_SECONDS = 30
IN = "IN (SELECT value FROM json_each(?))"
"""With `listed`, a membership test for any number of values: f"WHERE id {IN}"."""

Some = Ids | Sequence[int]


def listed(values: Ids | Iterable[int | str]) -> str:
    return json.dumps(values.tolist() if isinstance(values, np.ndarray) else list(values))


class Database:
    """One library's database, with a connection for each thread that uses it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.bell = folder / "changed"
        """Rewritten after every commit, so that a window can watch for changes without polling."""
        self._local = threading.local()
        self._connections: dict[int, sqlite3.Connection] = {}
        try:
            self._migrate()
        except LibraryError:
            self.close()
            raise

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def columns(self, expressions: Sequence[str], source: str, *values: Any) -> list[Ids]:
        """Integer columns as arrays. Passing each as one string is several times faster than rows."""
        joined = ", ".join(f"group_concat({expression})" for expression in expressions)
        texts = self.rows(f"SELECT {joined} FROM {source}", *values)[0]
        return [np.fromstring(text or "", dtype=np.int64, sep=",") for text in texts]

    def many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.write():
            self._connection().executemany(sql, rows)

    @contextmanager
    def write(self, durable: bool = False) -> Iterator[None]:
        """A transaction; an inner one joins the outer. `durable` also survives a power cut."""
        connection = self._connection()
        if connection.in_transaction:
            yield
            return
        before = connection.total_changes
        try:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error
        if connection.total_changes != before:
            self.ring()

    def ring(self) -> None:
        with suppress(OSError):
            self.bell.write_bytes(b"\n")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one state. Nothing may be written inside."""
        if self._connection().in_transaction:
            yield
            return
        self.rows("BEGIN")
        try:
            yield
        finally:
            self._connection().rollback()

    def copy_to(self, path: Path) -> None:
        """Write a consistent, checked copy while others go on working."""
        try:
            with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
                self._connection().backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise self._damaged()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            address = self.path.resolve().as_uri()
            if not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists():
                address += "?immutable=1"  # SQLite can't make its shared-memory file there.
            try:
                connection = sqlite3.connect(
                    address, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
                )
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from error
            # Thread ids are reused, so the connections of finished threads don't pile up.
            if finished := self._connections.get(threading.get_ident()):
                finished.close()
            self._local.connection = self._connections[threading.get_ident()] = connection
            self.rows("PRAGMA foreign_keys = ON")
            self.rows("PRAGMA journal_size_limit = 16777216")
            self.rows("PRAGMA cache_size = -16000")
        return connection

    def _format(self) -> int:
        found: int = self.value("PRAGMA user_version")
        if found > len(MIGRATIONS):
            raise LibraryError(
                f"The library in {self.path.parent} was saved by a newer Eigentag (format {found}; this one "
                f"reads up to {len(MIGRATIONS)}). Nothing was changed. Upgrade Eigentag to open it."
            )
        return found

    def _migrate(self) -> None:
        if self._format() == len(MIGRATIONS) and self.value("PRAGMA journal_mode") == "wal":
            return
        if not os.access(self.path.parent, os.W_OK) and self._format() == len(MIGRATIONS):
            return
        from filelock import FileLock

        # Switching to WAL doesn't wait for other processes, as a transaction would.
        with FileLock(self.path.with_name("migration.lock")):
            found = self._format()
            if 0 < found < len(MIGRATIONS):
                self.copy_to(self.path.parent / "backups" / f"format-{found}.db")
            self.rows("PRAGMA journal_mode = WAL")
            script = "".join(MIGRATIONS[found:])
            try:
                self._connection().executescript(
                    f"BEGIN IMMEDIATE; {script}; DELETE FROM undo;"
                    f"PRAGMA user_version = {len(MIGRATIONS)}; COMMIT"
                )
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from error

    def _damaged(self) -> DamagedLibraryError:
        return DamagedLibraryError(
            f"The library's database, {self.path}, is damaged. `pim restore` brings back the latest backup."
        )

    def _explained(self, error: sqlite3.DatabaseError) -> LibraryError:
        folder = self.path.parent
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return self._damaged()
            case sqlite3.SQLITE_FULL:
                return LibraryError(f"The disk that holds {folder} is full. Free some space and try again.")
            case sqlite3.SQLITE_IOERR:
                return LibraryError(f"The disk that holds {folder} is full or failing; nothing was changed.")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return LibraryError(f"The library in {folder} is read-only, so nothing can be saved.")
            case sqlite3.SQLITE_BUSY:
                return LibraryError(
                    f"Another program has kept the library locked for {WAIT_SECONDS} seconds."
                )
        return LibraryError(f"The library in {folder} refused a change: {error}.")


def check_copy(path: Path) -> None:
    """Refuse a file that is not a sound library which this version can open."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as copy:
            sound = copy.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
            copy.execute("SELECT 1 FROM items, pairs LIMIT 0")
            (found,) = copy.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise LibraryError(f"{path} is not a backup that can be read: {error}.") from error
    if not sound or found > len(MIGRATIONS):
        raise LibraryError(f"{path} is {'from a newer Eigentag' if sound else 'damaged'}.")
