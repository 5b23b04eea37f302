"""The example of docs/plugins.md, built and installed as its author would."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel

from pim.library import notes
from tests.ui.driver import wait_for

EXAMPLE = Path(__file__).with_name("example_plugin")
MANUAL = Path(__file__).parents[2] / "docs/plugins.md"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, EXAMPLE], check=True)
    return site


@pytest.fixture
def installed(site, monkeypatch, library):
    monkeypatch.syspath_prepend(site)
    notes.create(library, "Short", "A few words.")
    notes.create(library, "Long", "word " * 2500)


def test_it_adds_a_command_until_it_is_switched_off(installed, run, rows):
    assert rows("minutes", "-few") == [{"title": "Long", "minutes": 13}]
    assert "Show how long items take" in run("--help").stdout
    assert {"name": "reading-time", "on": True, "error": None} in rows("plugins")
    run("settings", "plugins_off", '["reading-time"]')
    assert "No such command" in run("minutes", status=2).stderr


def test_it_adds_a_list_and_a_panel(installed, open_window, rows):
    driver = open_window()
    driver.go("Long reads")
    wait_for(lambda: driver.titles() == ["Long"])
    driver.reader.step(1)
    strip = driver.reader.detail.context
    strip.tabs.setCurrentIndex(
        [strip.tabs.tabText(n) for n in range(strip.tabs.count())].index("Reading time")
    )
    wait_for(lambda: "13 minutes" in [each.text() for each in strip.findChildren(QLabel)])
    driver.click("Read later")
    assert [row["title"] for row in rows("search", "tag:later")] == ["Long"]


def test_the_manual_shows_it_and_names_the_whole_contract():
    from pim.api import Registry, Workspace
    from pim.api.widgets import Host

    manual = MANUAL.read_text(encoding="utf-8")
    for path in (EXAMPLE / "pyproject.toml", *EXAMPLE.glob("reading_time/*.py")):
        assert path.read_text(encoding="utf-8") in manual
    names = [name for part in (Registry, Workspace, Host) for name in vars(part) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in manual] == []
