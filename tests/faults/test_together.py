"""Several processes on one library, and the ways in which they are ended."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest

from pim.library.subscriptions import add_subscriptions
from pim.model import Subscription
from tests.faults.processes import until
from tests.faults.soundness import assert_sound, items
from tests.server import Server, item, rss
from tests.stories import story


def test_the_user_works_during_a_refresh_while_commands_run(session, folder, window, command):
    release = threading.Event()

    def feed(request):
        number = int(request.path[1:])
        release.wait(None if number == 9 else 0.1 * number)
        made = [story("space", 1000 * (number + 1) + n) for n in range(30)]
        return rss(*(item(each.title, link=each.url, body=each.text) for each in made))

    with Server({f"/{number}": feed for number in range(10)}) as site:
        add_subscriptions(session.library, [Subscription(site.url(path)) for path in site.pages])
        app = window().ready()
        until(lambda: site.requests)
        commands = [
            command("tag", 1, 2, "--add", "from a shell"),
            command("mark", 3, "--star"),
            command("search", "comet"),
        ]
        touched = []
        while len(touched) < 5 or (len(touched) < 30 and not session.library.store.feeds.all()[0].succeeded):
            touched.append(app.ask("driver.press('J', 'S', 'T') or driver.reader.detail.item.id"))
            app.ask("driver.type('mine'), driver.press('Return', 'Esc')")
        app.new_note("typed meanwhile")
        release.set()
        for each in commands:
            each.end()
        app.until("not jobs.is_running('refresh')")
        app.until("('tag', 'from a shell') in window.sidebar.tree.entries")
        assert app.ask("editor.body.toPlainText()") == "typed meanwhile"
        app.quit()

    now = {each.id: each for each in items(session.library)}
    assert len(now) == 60 + 300 + 1
    assert all(now[id].starred and "mine" in now[id].tags for id in touched)
    assert "from a shell" in now[2].tags
    assert now[3].starred
    assert [each.text for each in now.values() if each.kind == "note"] == ["typed meanwhile"]
    assert session.library.store.db.rows("PRAGMA integrity_check") == [("ok",)]


def test_commands_make_one_new_library_between_them(session, command):
    writers = [command("note", "--title", f"Note {number}", os.devnull) for number in range(5)]
    assert [each.end() for each in writers] == [""] * 5
    assert sorted(each.title for each in items(session.library)) == [f"Note {number}" for number in range(5)]
    assert_sound(session.library)


def test_starts_at_the_same_moment_make_one_window_which_a_later_start_raises(folder, window):
    starts = [window(), window()]
    until(lambda: any(each.popen.poll() is not None for each in starts))
    second, first = sorted(starts, key=lambda each: each.popen.poll() is None)
    assert second.end() == ""
    first.ready().ask("window.showMinimized()")
    assert window().end() == ""
    first.until("not window.isMinimized()")

    first.worker()
    first.popen.kill()
    first.end(-signal.SIGKILL)
    window().ready().quit()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP], ids=lambda each: each.name)
def test_a_signal_ends_the_window_with_the_open_note_saved(session, folder, window, number):
    app = window(setup="import pim.ui.notes.editor as editing; editing.SAVE_MS = 10**9").ready()
    app.new_note("last words")
    app.worker()
    os.killpg(app.pid, number)  # As a terminal does, and while the worker is starting.
    assert "Error" not in app.end()
    assert items(session.library)[-1].text == "last words"


def test_ctrl_c_ends_a_command_quietly(command):
    release = threading.Event()
    with Server({"/feed": lambda request: release.wait() and ""}) as site:
        adding = command("add", site.url("/feed"))
        until(lambda: site.requests)
        os.killpg(adding.pid, signal.SIGINT)
        assert adding.end(1).strip() == "Aborted!"
        release.set()


@pytest.mark.parametrize("limit", [1, 0], ids=["within a buffer", "beyond"])
def test_a_closed_pipe_ends_a_command_quietly(folder, command, limit):
    reading, writing = os.pipe()
    os.close(reading)
    listing = command("search", "--json", "--limit", limit, stdout=writing)
    os.close(writing)
    assert listing.end(1) == ""


def test_output_to_a_full_disk_is_an_error(folder, command):
    with Path("/dev/full").open("wb") as full:
        assert "disk is full" in command("search", "--limit", 1, stdout=full).end(1)


def test_a_restore_is_refused_while_a_command_has_the_library_open(folder, command, run, rows, monkeypatch):
    monkeypatch.setattr("pim.store.claims.WAIT_SECONDS", 0)
    run("backup")
    writer = command("note", "--title", "Slow", "--json")
    until(lambda: list(folder.glob("backups/daily*")))
    assert "in use" in run("restore", status=1).stderr
    writer.popen.stdin.write(b"still here")
    writer.popen.stdin.close()
    note = json.loads(writer.popen.stdout.read())
    writer.end()
    assert [each["id"] for each in rows("search", "is:note")] == [note["id"]]
