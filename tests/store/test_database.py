import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pim.errors import DamagedLibraryError, LibraryError
from pim.library import marks, notes
from pim.store import changes, database
from pim.store.schema import MIGRATIONS

NOW = len(MIGRATIONS)
REBUILD_TAGS = """
CREATE TABLE new_tags (id INTEGER PRIMARY KEY AUTOINCREMENT, key, name, colour, mode, declared, icon);
INSERT INTO new_tags SELECT id, key, name, colour, mode, declared, 'dot' FROM tags;
DROP TABLE tags;
ALTER TABLE new_tags RENAME TO tags;
"""


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


@pytest.fixture
def before(session):
    marks.star(session.library, [notes.create(session.library, "Kept", "#mine")])
    session.close()
    return dump(session.folder / database.FILE)


def test_a_migration_copies_first_and_may_rebuild_a_table(session, before, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, REBUILD_TAGS])
    store = session.library.store
    assert dump(session.folder / f"backups/format-{NOW}.db") == before
    assert store.db.rows("SELECT user_version, icon FROM pragma_user_version, tags") == [(NOW + 1, "dot")]
    assert store.reader.get(1).tags == ("mine",)
    assert store.undo.latest() is None  # Its steps are in the old format.
    assert store.db.value("PRAGMA foreign_keys")


def test_a_migration_that_fails_changes_nothing(session, before, monkeypatch):
    monkeypatch.setattr(
        database, "MIGRATIONS", [*MIGRATIONS, REBUILD_TAGS, "DELETE FROM pairs; DROP TABLE none;"]
    )
    with pytest.raises(LibraryError, match="no such table"):
        _ = session.library
    assert dump(session.folder / database.FILE) == before


def test_no_migration_without_its_copy(session, before, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, REBUILD_TAGS])
    (session.folder / "backups").write_text("in the way")
    with pytest.raises(LibraryError):
        _ = session.library
    assert dump(session.folder / database.FILE) == before


def test_an_open_library_stops_writing_once_a_newer_version_has_migrated_it(library):
    library.store.db.rows(f"PRAGMA user_version = {NOW + 1}")
    with pytest.raises(LibraryError, match="newer"):
        notes.create(library, "Late")
    assert library.store.reader.is_empty()


def test_another_programs_database_is_left_alone(session, run):
    session.folder.mkdir()
    with closing(sqlite3.connect(path := session.folder / database.FILE)) as other:
        other.execute("CREATE TABLE albums (name)")
    data = path.read_bytes()
    assert "another program" in run("search", status=1).stderr
    assert path.read_bytes() == data


def test_garbled_text_counts_as_damage(library):
    notes.create(library, "Title")
    library.store.db.rows("UPDATE contents SET title = CAST(x'ff00fe' AS TEXT)")
    with pytest.raises(DamagedLibraryError):
        library.store.reader.get(1)


def test_a_failure_undoes_inner_transactions_and_rings_no_bell(library):
    db = library.store.db
    db.bell.unlink(missing_ok=True)
    with pytest.raises(KeyboardInterrupt), db.write():
        notes.create(library, "Half")
        raise KeyboardInterrupt
    assert (library.store.reader.is_empty(), db.bell.exists()) == (True, False)
    notes.create(library, "Whole")
    assert db.bell.exists()


def test_threads_write_in_turn(library):
    with ThreadPoolExecutor(4) as threads:
        ids = list(threads.map(lambda number: notes.create(library, str(number)), range(40)))
    assert [library.store.reader.get(id).title for id in ids] == [str(number) for number in range(40)]


def test_a_lock_that_is_never_released_is_named(session, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    library = session.library
    with (
        closing(sqlite3.connect(library.store.db.path)) as other,
        pytest.raises(LibraryError, match="locked"),
    ):
        other.execute("BEGIN IMMEDIATE")
        notes.create(library, "Waiting")


def test_cursors_give_what_changed_or_a_restart(library, monkeypatch):
    def since(cursor, content_only):
        change = log.since(cursor, content_only)
        return change.ids.tolist(), change.restart

    log, first = library.store.changes, notes.create(library, "First")
    marks.star(library, [first])
    of_content, of_state = log.head(content_only=True), log.head()
    marks.star(library, [first], False)
    second = notes.create(library, "Second")
    assert since(of_content, True) == ([second], False)
    assert since(of_state, False) == ([first, second], False)
    assert since(log.head(), False) == ([], False)
    for unknown in (None, "junk", of_content.split(":")[0] + ":ANOTHER"):
        assert since(unknown, True) == ([first, second], True)

    monkeypatch.setattr(changes, "STATE_CHANGES_KEPT", 0)
    log.prune()
    assert since(of_content, True) == ([second], False)
    assert since(of_state, False) == ([first, second], True)
