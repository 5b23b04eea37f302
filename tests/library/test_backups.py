import os

import pytest

from pim.errors import LibraryError, NotFoundError
from pim.library import backups, marks, notes


def names(folder):
    return sorted(path.name for path in backups.available(folder))


def titles(rows):
    return sorted(row["title"] for row in rows("search", "note"))


def test_daily_backups_roll_and_others_stay(library):
    library.change_settings(backups=3)
    saved = backups.make(library)
    for name in ("daily-2020-01-01", "daily-2020-01-02", "daily-2020-01-03", "format-1"):
        saved.with_stem(name).write_bytes(saved.read_bytes())
    backups.make_daily(library)
    *earlier, today, format_1, on_request = names(library.folder)
    assert (earlier, format_1) == (["daily-2020-01-02.db", "daily-2020-01-03.db"], "format-1.db")
    assert on_request == saved.name

    data = saved.with_name(today).read_bytes()
    notes.create(library, "Later")
    backups.make_daily(library)
    assert saved.with_name(today).read_bytes() == data


def test_a_clock_that_was_once_ahead_does_not_cost_todays_backup(library):
    library.change_settings(backups=1)
    saved = backups.make(library)
    saved.rename(saved.with_stem("daily-2999-01-01"))
    backups.make_daily(library)
    assert [name.startswith("daily-20") for name in names(library.folder)] == [True]


def test_backups_can_be_off(library):
    library.change_settings(backups=0)
    backups.make_daily(library)
    assert names(library.folder) == []


def test_a_restore_can_itself_be_taken_back(session, run, rows):
    marks.star(session.library, [notes.create(session.library, "Old note")])
    backups.make(session.library)
    notes.create(session.library, "New note")
    assert titles(rows) == ["New note", "Old note"]
    session.close()

    _, aside = backups.restore(session.folder)
    assert session.library.store.undo.latest()
    notes.create(session.library, "Other note")  # It takes the id that the index knew as another's.
    assert titles(rows) == ["Old note", "Other note"]
    assert rows("search", "new") == []
    session.close()
    run("restore", aside / "library.db")
    assert titles(rows) == ["New note", "Old note"]


def test_the_latest_backup_that_is_sound_is_taken(session):
    good = backups.make(session.library)
    os.utime(good, (0, 0))
    good.with_stem("cut").write_bytes(good.read_bytes()[:9000])
    good.with_stem("empty").touch()
    session.close()
    assert backups.restore(session.folder)[0] == good


def test_what_is_no_backup_is_refused(session, rows, tmp_path):
    notes.create(session.library, "A note")
    session.close()
    with pytest.raises(NotFoundError, match="no backup"):
        backups.restore(session.folder)
    (junk := tmp_path / "junk.db").write_text("junk" * 100)
    with pytest.raises(LibraryError, match="not a backup"):
        backups.restore(session.folder, junk)
    assert titles(rows) == ["A note"]


def test_a_newer_versions_backup_is_refused(session, run):
    session.library.store.db.rows("PRAGMA user_version = 99")
    assert "newer" in run("restore", backups.make(session.library), status=1).stderr


def test_a_backup_makes_a_library_on_a_new_machine(library, tmp_path, rows):
    notes.create(library, "A note")
    backups.restore(new := tmp_path / "new", backups.make(library))
    assert [row["title"] for row in rows("--library", new, "search")] == ["A note"]
