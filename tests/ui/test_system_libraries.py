import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import PySide6
import pytest

from pim.errors import PimError
from pim.ui import system_libraries
from pim.ui.system_libraries import COMMON, WAYLAND, X11, ensure

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Qt's wheels are complete elsewhere.")
ABSENT = "libeigentag-absent.so.1"


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)


@pytest.fixture
def lacking(monkeypatch, tmp_path):
    """A machine that lacks a library, and whose only programs are those put in the returned folder."""
    monkeypatch.setitem(COMMON, ABSENT, ("absent1", "absent"))
    monkeypatch.setitem(system_libraries.LIBRARIES, ABSENT, COMMON[ABSENT])
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def add_program(path, script=""):
    path.write_text(f'#!/bin/sh\necho "$@" >> "$0.log"\n{script}\n')
    path.chmod(0o755)


def test_a_complete_machine_passes_in_silence(monkeypatch, capfd):
    ensure(headless=True)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb;offscreen:configfile=screens.json")
    ensure()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "there is no display"),
        ({"DISPLAY": "nonsense"}, "“nonsense” doesn't answer"),
        ({"WAYLAND_DISPLAY": "/" + "long" * 40}, "Wayland display doesn't answer"),
        ({"WAYLAND_DISPLAY": "/no/such/socket", "DISPLAY": "nonsense"}, "“nonsense” doesn't answer"),
        ({"QT_QPA_PLATFORM": "cocoa", "DISPLAY": "nonsense"}, "QT_QPA_PLATFORM=cocoa"),
    ],
)
def test_without_a_display_it_points_to_the_command_line(monkeypatch, variables, cause):
    monkeypatch.setattr(system_libraries, "X11", {})  # A machine that only runs the tests may lack these.
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(PimError, match=f"{cause}.*command line"):
        ensure()


def test_a_wayland_desktop_needs_nothing_of_x11(monkeypatch, lacking):
    monkeypatch.delitem(COMMON, ABSENT)
    monkeypatch.setitem(X11, "libeigentag-x11.so.1", ("", ""))
    monkeypatch.setattr(system_libraries, "WAYLAND", {ABSENT: ("", "")})
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(f"{folder}/wayland-1")
        compositor.listen()
        for name, value in ("XDG_RUNTIME_DIR", folder), ("WAYLAND_DISPLAY", "wayland-1"), ("DISPLAY", "x"):
            monkeypatch.setenv(name, value)
        with pytest.raises(PimError, match=f"^Qt needs {ABSENT}. Install"):
            ensure()


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("apt-get", "sudo apt-get update; sudo apt-get install -y --no-install-recommends absent1"),
        ("dnf", f"sudo dnf install -y '{ABSENT}()(64bit)'"),
        ("zypper", f"sudo zypper --non-interactive install '{ABSENT}()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm absent"),
    ],
)
def test_a_user_gets_the_line_and_nothing_is_run(lacking, manager, line):
    add_program(lacking / manager)
    with pytest.raises(PimError) as error:
        ensure(headless=True)
    assert str(error.value).splitlines()[-1].strip() == line
    assert not list(lacking.glob("*.log"))


def test_root_installs_even_if_the_update_fails_and_hears_if_it_did_not_help(monkeypatch, lacking):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    add_program(lacking / "apt-get", "exit 100")
    with pytest.raises(PimError, match=r"(?s)The install failed.*absent1"):
        ensure(headless=True)
    assert (lacking / "apt-get.log").read_text() == "update\ninstall -y --no-install-recommends absent1\n"


@pytest.mark.parametrize("has_fonts", [True, False])
def test_fontconfig_decides_when_the_usual_folder_is_empty(tmp_path, has_fonts):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    script = "from pim.ui import system_libraries as s; s.FONT_FOLDER /= 'absent'; print(s._missing([]))"
    variables = {} if has_fonts else {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | variables, text=True)
    assert printed.strip() == ("[]" if has_fonts else "['a font']")


@pytest.mark.skipif(not shutil.which("objdump"), reason="Needs objdump.")
@pytest.mark.parametrize(("plugin", "listed"), [("offscreen", {}), ("xcb", X11), ("wayland*", WAYLAND)])
def test_the_lists_cover_what_the_installed_qt_links_to(plugin, listed):
    qt = Path(PySide6.__file__).parent / "Qt"
    files = [*qt.glob(f"plugins/platforms/libq{plugin}.so"), qt / "lib/libQt6Widgets.so.6"]
    outside = set()
    for file in files:
        headers = subprocess.check_output(["objdump", "-p", file], text=True)
        for name in re.findall(r"NEEDED\s+(\S+)", headers):
            if not (qt / "lib" / name).exists():
                outside.add(name)
            elif qt / "lib" / name not in files:
                files.append(qt / "lib" / name)
    on_any_linux = re.compile(r"ld-linux|lib(c|m|z|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
    assert {name for name in outside if not on_any_linux.match(name)} <= set(COMMON | listed)
