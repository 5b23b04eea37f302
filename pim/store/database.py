"""Connections, transactions and migrations."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from pim.errors import LibraryError
from pim.files import replacing
from pim.model import Ids
from pim.store.claims import claim
from pim.store.failures import damaged, explained, in_words
from pim.store.schema import MIGRATIONS

FILE = "library.db"
BACKUPS = "backups"
WAIT_SECONDS = 30
IN = "IN (SELECT value FROM json_each(?))"
"""With `listed`, a membership test for any number of values: f"WHERE id {IN}"."""
LIVE = "NOT (trashed OR dropped)"
"""True of an item that is neither in the trash nor gone with its feed."""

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
        with ExitStack() as opened:
            opened.enter_context(claim(folder))
            opened.callback(self._disconnect)
            self._migrate()
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    def is_writable(self) -> bool:
        return os.access(self.path.parent, os.W_OK) and os.access(self.path, os.W_OK)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise explained(error, self.path) from error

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
        with in_words(self.path), connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            self._format()  # A newer Eigentag may have migrated it since it was opened.
            yield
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
        with in_words(self.path), replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
            self._connection().backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            if not _is_sound(copy):
                raise damaged(self.path)

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            address = self.path.resolve().as_uri()
            if not self.is_writable() and not Path(f"{self.path}-wal").exists():
                address += "?immutable=1"  # SQLite can't make its shared-memory file there.
            with in_words(self.path):
                connection = sqlite3.connect(
                    address, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
                )
            # Thread ids are reused, so the connections of finished threads don't pile up.
            if finished := self._connections.get(threading.get_ident()):
                finished.close()
            self._local.connection = self._connections[threading.get_ident()] = connection
            self.rows("PRAGMA foreign_keys = ON")
            self.rows("PRAGMA journal_size_limit = 16777216")
            self.rows("PRAGMA cache_size = -16000")
        return connection

    def _disconnect(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def _format(self) -> int:
        found: int = self.value("PRAGMA user_version")
        if found > len(MIGRATIONS):
            raise LibraryError(
                f"The library in {self.path.parent} was saved by a newer Eigentag (format {found}; this one "
                f"reads up to {len(MIGRATIONS)}). Nothing was changed. Upgrade Eigentag to open it."
            )
        return found

    def _migrate(self) -> None:
        backups = self.path.with_name(BACKUPS)
        # SQLite would take an emptied file for a new database, and delete the log beside it.
        if not self.path.stat().st_size and any(backups.glob("*.db")):
            raise damaged(self.path, "empty or missing")
        if self._format() == len(MIGRATIONS) and (
            self.value("PRAGMA journal_mode") == "wal" or not self.is_writable()
        ):
            return
        from filelock import FileLock

        # Switching to WAL doesn't wait for other processes, as a transaction would.
        with FileLock(self.path.with_name("migration.lock")):
            found = self._format()
            if found <= 0 and self.value("SELECT 1 FROM sqlite_master"):
                raise LibraryError(f"{self.path} belongs to another program. Choose another folder.")
            if 0 < found < len(MIGRATIONS):
                self.copy_to(backups / f"format-{found}.db")
            self.rows("PRAGMA journal_mode = WAL")
            if found < len(MIGRATIONS):
                self._upgrade("".join(MIGRATIONS[found:]))

    def _upgrade(self, script: str) -> None:
        """One transaction. Foreign keys are off, or rebuilding a table would delete what refers to it."""
        with in_words(self.path), self._connection() as connection:
            connection.executescript(
                f"PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE; {script};"
                f"DELETE FROM undo; PRAGMA user_version = {len(MIGRATIONS)}"
            )
        self.rows("PRAGMA foreign_keys = ON")


def check_copy(path: Path) -> None:
    """Refuse a file that is not a sound library which this version can open."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as copy:
            sound = _is_sound(copy)
            copy.execute("SELECT 1 FROM items, pairs LIMIT 0")
            (found,) = copy.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise LibraryError(f"{path} is not a backup that can be read: {error}.") from error
    if not sound or found > len(MIGRATIONS):
        raise LibraryError(f"{path} is {'from a newer Eigentag' if sound else 'damaged'}.")


def _is_sound(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
