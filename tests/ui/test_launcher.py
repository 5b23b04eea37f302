import configparser
import re
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtSvg import QSvgRenderer

from pim.errors import PimError
from pim.ui import launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Launcher entries are for Linux.")


@pytest.fixture(autouse=True)
def data_home(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def read(entry):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(entry, encoding="utf-8")
    return parser["Desktop Entry"]


def arguments(command):
    """Exec as the Desktop Entry Specification reads it: escapes, then quotes, then field codes."""
    text = re.sub(r"\\(.)", lambda match: {"n": "\n", "r": "\r", "t": "\t", "\\": "\\"}[match[1]], command)
    quoted = re.findall(r'"((?:[^"`$\\%]|\\["`$\\]|%%)*)"(?: |$)', text)
    return [re.sub(r"\\(.)", r"\1", argument).replace("%%", "%") for argument in quoted]


def test_install_and_remove(qapp, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["main.py", "launcher"])
    entry = launcher.install()
    assert entry == launcher.install() == tmp_path / "data/applications/eigentag.desktop"
    assert arguments(read(entry)["Exec"]) == [sys.executable, "-P", str(tmp_path / "main.py")]
    assert QSvgRenderer(read(entry)["Icon"]).isValid()
    launcher.remove()
    launcher.remove()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(" \"'`$\\%\n\t;#=fné笔", min_size=1))
def test_any_folder_name_survives(monkeypatch, name):
    monkeypatch.setattr(sys, "argv", [f"/{name}/pim"])
    assert arguments(read(launcher.install())["Exec"])[-1] == f"/{name}/pim"


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "data").touch()
    with pytest.raises(PimError, match=r"Can't write .*data"):
        launcher.install()


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_other_systems_are_told_what_to_do(monkeypatch, platform):
    with monkeypatch.context() as patch, pytest.raises(PimError, match="make a shortcut"):
        patch.setattr(sys, "platform", platform)
        launcher.install()
