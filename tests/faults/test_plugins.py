"""A plugin that raises or hangs is switched off with a message, and the rest goes on."""

import signal
import sys
import textwrap
import threading

import pytest

from tests.faults.processes import until
from tests.stories import subject_of
from tests.ui.driver import wait_for

HEAD = """
import re, sys, threading

released = threading.Event()

def fault(*_):
    {fault}
"""
PARTS = """
import click
from faulty import fault

command = click.command("faulty")(lambda: fault())

def starts_a_job(host):
    from PySide6.QtWidgets import QLabel
    host.run("faulty", fault, done=print)
    return QLabel()

def paints(host):
    from PySide6.QtWidgets import QWidget
    return type("Painting", (QWidget,), {"paintEvent": fault})()
"""
FAULTS = {
    "raises": "raise ValueError('oops')",
    "exits": "sys.exit(3)",
    "hangs": "released.wait(); raise ValueError",
}
TOLD = "The plugin “faulty” was switched off"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a plugin whose `register` does this, for this process and those that it starts."""
    site = tmp_path / "site"

    def install(fault, register, at_import="", in_parts=""):
        files = {
            "faulty/__init__.py": HEAD.format(fault=FAULTS.get(fault, fault))
            + f"{at_import}\ndef register(registry):\n{textwrap.indent(register, '    ')}\n",
            "faulty/parts.py": PARTS + in_parts,
            "faulty-1.dist-info/METADATA": "Name: faulty\nVersion: 1\n",
            "faulty-1.dist-info/entry_points.txt": "[pim.plugins]\nfaulty = faulty:register\n",
        }
        for name, text in files.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_text(text)
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site))

    before = set(threading.enumerate())
    yield install
    if "faulty" in sys.modules:
        sys.modules["faulty"].released.set()
    until(lambda: all(each in before or "attempt" not in each.name for each in threading.enumerate()))
    for name in ("faulty", "faulty.parts"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("fault", "at_import"), [("raises", "fault()"), ("exits", "fault()"), ("pass", "def (")]
)
def test_one_that_fails_to_load(folder, install, run, rows, fault, at_import):
    install(fault, "pass", at_import)
    result = run("keywords", 1)
    assert result.stdout
    assert result.stderr.count(TOLD) == 1
    assert TOLD in run("suggest").stderr
    listed = {row["name"]: row for row in rows("plugins")}
    assert (listed["faulty"]["on"], listed["tagger"]["on"]) == (False, True)
    assert "failed to load" in listed["faulty"]["error"]
    run("settings", "plugins_off", '["faulty"]')
    assert run("keywords", 1).stderr == ""


@pytest.mark.parametrize(
    ("fault", "at_import"),
    [("hangs", "fault()"), ("raises", "")],
    ids=["hangs at import", "raises in register"],
)
def test_the_window_opens_without_one_that_fails_to_load(folder, install, window, fault, at_import):
    install(fault, "registry.view('Faulty', 'ph.bug', 'faulty:fault')\nfault()", at_import)
    app = window().ready()
    app.told(TOLD)
    app.settle()
    views = app.ask("[view.title for view in window.explore.views]")
    assert "Map" in views
    assert "Faulty" not in views
    assert app.ask("len(messages)") == 1
    app.quit()


def test_one_that_hangs_in_register(folder, install, run, monkeypatch):
    install("hangs", "fault()")
    monkeypatch.setattr("pim.api.plugins.REGISTER_SECONDS", 2)
    assert "did not load within" in run("keywords", 1).stderr


def test_a_command_that_raises(folder, install, run):
    install("raises", "registry.command('faulty', 'faulty.parts:command')")
    said = run("faulty", status=1).stderr
    assert TOLD in said
    assert "ValueError: oops" in said
    assert "in fault" in (folder / "errors.log").read_text()


def test_a_command_that_hangs_yields_to_ctrl_c(folder, install, command):
    install("print(flush=True); released.wait()", "registry.command('faulty', 'faulty.parts:command')")
    hung = command("faulty")
    hung.popen.stdout.readline()
    hung.popen.send_signal(signal.SIGINT)
    assert hung.end(1).strip() == "Aborted!"


@pytest.mark.parametrize(
    ("target", "in_parts"),
    [("faulty.missing:command", ""), ("faulty:fault", ""), ("faulty.parts:command", "fault()")],
    ids=["missing", "no command", "hangs"],
)
def test_a_command_that_fails_to_load(folder, install, run, monkeypatch, target, in_parts):
    install("hangs", f"registry.command('faulty', {target!r})", in_parts=in_parts)
    monkeypatch.setattr("pim.api.plugins.LOAD_SECONDS", 0.5)
    monkeypatch.setenv("PIM_LIBRARY", str(folder))
    helped = run("--help")
    assert TOLD in helped.stderr
    assert "keywords" in helped.stdout
    assert TOLD in run("faulty", status=2).stderr


@pytest.mark.parametrize("fault", ["raises", "hangs"])
def test_commands_go_on_with_the_built_in_tagger(folder, install, run, monkeypatch, fault):
    install(fault, "registry.tagger('faulty:fault')")
    monkeypatch.setattr("pim.api.session.PATIENCE", 0.1)
    result = run("suggest")
    assert result.stderr.count(TOLD) == 1
    assert "baking" in result.stdout


@pytest.mark.parametrize("fault", ["raises", "hangs"])
def test_the_window_goes_on_with_the_built_in_tagger(folder, install, open_window, fault):
    install(fault, "registry.tagger('faulty:fault')")
    driver = open_window(background=False)
    desk, review = driver.window.desk, driver.window.review
    desk.jobs.client.patience = 0.1
    learned = []
    desk.learned.connect(lambda: learned.append(True))
    driver.window.start()
    wait_for(lambda: learned)
    driver.go("Review")
    asked = driver.library.store.reader.get(wait_for(lambda: review.current))
    assert review.verdict.ticked() == [subject_of(asked)]
    assert [TOLD in each for each in driver.messages] == [True]


@pytest.mark.parametrize("fault", ["exits", "hangs"])
def test_a_job_that_fails(folder, install, open_window, fault):
    install(fault, "registry.view('Faulty', 'ph.bug', 'faulty.parts:starts_a_job')")
    driver = open_window(background=False)
    driver.window.desk.jobs.client.patience = 0.1
    driver.window.explore.pick("Faulty")
    driver.go("Explore")
    assert TOLD in wait_for(lambda: driver.messages)[0]
    driver.window.start()
    driver.window.search("comet")
    wait_for(driver.titles)
    assert len(driver.messages) == 1


@pytest.mark.parametrize(
    ("fault", "target"),
    [("hangs", "faulty:fault"), ("raises", "faulty:fault"), ("raises", "faulty.parts:paints")],
    ids=["hangs", "raises", "raises in painting"],
)
def test_a_widget_that_fails(folder, install, window, fault, target):
    install(fault, f"registry.view('Faulty', 'ph.bug', {target!r})")
    app = window(
        setup="from pim.ui import start; start.FROZEN_SECONDS = 0.5" if fault == "hangs" else ""
    ).ready()
    app.ask("window.explore.pick('Faulty'), window.show_page('explore')")
    app.told(TOLD)
    app.ask("driver.go('All items'), driver.reader.list.setFocus(), driver.press('J', 'S')")
    assert app.ask("driver.reader.detail.item.starred, len(messages)") == [True, 1]
    app.quit()


def test_a_worker_that_is_stuck_in_native_code_dies_with_the_window(folder, install, window, tmp_path):
    stuck = tmp_path / "stuck"
    install(
        f"open({str(stuck)!r}, 'w').close(); re.match('(a+)+b', 'a' * 99)", "registry.tagger('faulty:fault')"
    )
    app = window()
    until(stuck.exists)
    app.popen.kill()
    app.end(-signal.SIGKILL)
