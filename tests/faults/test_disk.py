"""Full, read-only, damaged and foreign libraries get a clear message, and nothing is lost."""

import os
import resource
import shutil
import subprocess

import pytest

from pim.library import backups
from tests.faults.soundness import assert_sound, items, query

WITH_DIALOGS = {
    "setup": "from pim.ui.start import QApplication; QApplication.platformName = lambda: 'a screen'"
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def damage_header(path):
    with path.open("r+b") as file:
        file.write(b"junk" * 64)


def damage_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


def damage_table(path, name):
    ((page,),) = query(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    with path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)


DAMAGE = {
    "header": damage_header,
    "pages": damage_pages,
    "cut short": lambda path: os.truncate(path, 10_000),
    "emptied": lambda path: os.truncate(path, 0),
    "deleted": os.remove,
}


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("Mounting a small disk takes privileges.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def read_only(folder, run):
    """Options for a process that can't write the library. Root has to give up a privilege for that."""
    run("train")
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    yield {"prefix": [] if os.geteuid() else drop}
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)


@pytest.mark.parametrize("room", [0, 40_000, 150_000])
def test_commands_on_a_full_disk(folder, small_disk, run, rows, tmp_path, room):
    folder.symlink_to(shutil.move(folder, small_disk))
    (large := tmp_path / "large.md").write_text("comet " * 100_000)
    before = rows("search", "--limit", 0)
    with pytest.raises(OSError):
        (filler := small_disk / "filler").write_bytes(bytes(5 << 20))
    os.truncate(filler, filler.stat().st_size - room)

    for arguments in (["note", "--title", "Large", large], ["import", large], ["backup"]):
        said = run(*arguments, status=1).stderr.splitlines()[-1]
        assert "disk" in said
        assert "full" in said
    filler.unlink()
    assert rows("search", "--limit", 0) == before
    assert not list(folder.glob("backups/.*"))
    run("note", "--title", "Large", large)
    assert rows("search", "comet is:note")


def test_a_note_stays_on_screen_until_the_disk_has_room(session, folder, window):
    def limit(size):
        resource.prlimit(app.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    backups.make(session.library)
    app = window(setup="import pim.ui.notes.editor as editing; editing.RETRY_MS = 50").ready()
    app.new_note("saved")
    app.settle()
    limit(4096)
    app.ask("driver.type(' and precious')")
    assert "full" in app.until("editor.problem.isVisible() and editor.problem.text()")
    app.ask("driver.go('Review'), driver.go('All items'), driver.reader.step(1)")
    app.popen.terminate()
    assert "could not be saved" in app.until("dialog and text_of(dialog)")
    app.ask("dialog.reject(), window.offer_backups()")
    app.ask("dialog.ok.click()")
    assert "could not be saved" in app.until("dialog and text_of(dialog)")
    app.ask("dialog.reject()")  # That calls the restore off too.
    assert app.ask("editor.isVisible() and editor.body.toPlainText()") == "saved and precious"

    limit(resource.RLIM_INFINITY)
    app.until("not editor.problem.isVisible()")
    app.quit()
    assert items(session.library)[-1].text == "saved and precious"
    assert_sound(session.library)


def test_commands_read_a_read_only_library_and_refuse_to_write(folder, read_only, command):
    before = contents(folder)
    readers = [command(*each, **read_only) for each in (["search", "comet"], ["suggest"], ["tags"])]
    writers = [command(*each, **read_only) for each in (["tag", 1, "--add", "x"], ["backup"], ["refresh"])]
    for each in readers:
        assert b"space" in each.popen.stdout.read()
        assert each.end() == ""
    for each in writers:
        assert "read-only" in each.end(1)
    assert contents(folder) == before


def test_the_window_reads_a_read_only_library(folder, run, request, window):
    run("note", "--title", "Diary", input="old")
    app = window(**request.getfixturevalue("read_only")).ready()
    app.settle()
    app.ask("driver.press('J', 'S')")
    assert app.ask("driver.reader.detail.item.text")
    app.told("read-only")
    app.ask("window.show_item(61), editor.go_to_end(), driver.type(' and new')")
    assert "read-only" in app.until("editor.problem.isVisible() and editor.problem.text()")
    app.ask("driver.press('Ctrl+Q')")
    assert app.ask("editor.isVisible() and editor.body.toPlainText()") == "old and new"
    assert app.ask("[each for each in messages if 'read-only' not in each]") == []
    app.ask("driver.click('Quit and lose it')")
    app.end()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_refused_until_it_is_restored(session, folder, run, rows, damage):
    before = rows("search", "--limit", 0)
    run("tags")
    (folder / "backups/daily-2020-01-01.db").hardlink_to(daily := next(folder.glob("backups/daily*")))
    daily.unlink()
    (folder / "tidied").unlink()
    run("settings", "backups", 1)
    backups = contents(folder / "backups")
    DAMAGE[damage](folder / "library.db")

    for arguments in (["note", "--title", "New"], ["search"], ["backup"]):
        assert "pim restore" in run(*arguments, input="", status=1).stderr
    assert contents(folder / "backups") == backups
    damaged = (folder / "library.db").read_bytes()
    run("restore")
    assert rows("search", "--limit", 0) == before
    assert next(folder.glob("backups/replaced-*/library.db")).read_bytes() == damaged
    assert_sound(session.library)


def test_the_window_offers_the_backup_at_its_start(folder, run, window):
    run("backup")
    damage_table(folder / "library.db", "items")
    app = window(**WITH_DIALOGS)
    assert "damaged" in app.until("dialog and text_of(dialog)")
    app.ask("dialog.ok.click()")
    assert app.until("window and len(driver.titles())") == 60
    app.ask("driver.reader.step(1)")
    app.settle()
    assert app.ask("messages") == []
    app.quit()


def test_the_open_window_offers_the_backup(folder, run, window):
    run("backup")
    damage_table(folder / "library.db", "versions")
    app = window().ready()  # The daily backup finds it.
    assert "damaged" in app.until("dialog and text_of(dialog)")
    app.ask("dialog.ok.click()")
    app.until(f"window and len(list(driver.library.folder.glob({'backups/replaced-*'!r})))")
    app.settle()
    assert app.ask("len(driver.titles()), dialog") == [60, None]
    app.quit()
    assert query(folder / "library.db", "PRAGMA integrity_check") == [("ok",)]


def test_a_library_from_a_newer_version_is_left_untouched(folder, run, window):
    query(folder / "library.db", "PRAGMA user_version = 99")
    before = contents(folder)
    for arguments in (["search"], ["note", "--title", "New"], ["backup"], ["settings", "zoom", 120]):
        assert "newer Eigentag" in run(*arguments, input="", status=1).stderr
    app = window(**WITH_DIALOGS)
    assert "newer Eigentag" in app.until("dialog and text_of(dialog)")
    app.ask("dialog.ok.click()")
    assert "newer Eigentag" in app.end(1)
    assert contents(folder) == before


def test_a_file_is_no_library(session, run, command):
    session.folder.write_text("mine")
    for arguments in (["search"], ["note", "--title", "New"], ["backup"]):
        assert "is a file" in run(*arguments, input="", status=1).stderr
    assert "no backup" in run("restore", status=1).stderr
    assert "is a file" in command().end(1)
    assert session.folder.read_text() == "mine"


@pytest.mark.parametrize("found", ["nothing", "an empty folder", "a shared folder"])
def test_the_library_is_private(session, run, open_window, request, found):
    folder, mask = session.folder, os.umask(0o022)
    request.addfinalizer(lambda: os.umask(mask))
    if found != "nothing":
        folder.mkdir()
    if found == "a shared folder":
        (folder / "other").touch()
    run("note", "--title", "Secret", input="#secret")
    for arguments in (["train"], ["backup"], ["settings", "zoom", 120]):
        run(*arguments)
    open_window(background=False).window.close()
    session.explained(ValueError("secret"))

    def is_private(path):
        return any(
            not each.stat().st_mode & 0o077 for each in (path, *path.parents) if each.is_relative_to(folder)
        )

    assert is_private(folder) == (found != "a shared folder")
    exposed = {path.name for path, data in contents(folder).items() if data.strip() and not is_private(path)}
    assert exposed <= {"tidied"}
