"""The app's entry in the launcher of a freedesktop.org desktop."""

import re
import sys
from importlib import resources
from pathlib import Path

from platformdirs import user_data_path

from pim.errors import PimError

DESKTOP_NAME = "eigentag"  # The desktop matches a window to its entry by this name.
ENTRY = """\
[Desktop Entry]
Type=Application
Name=Eigentag
GenericName=Feed Reader
Comment=A feed reader and notebook that learns your tags
Exec={command}
Icon={icon}
Terminal=false
Categories=Network;Feed;Qt;
Keywords=RSS;Atom;news;notes;tags;
StartupWMClass={name}
"""
ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def install() -> Path:
    """Add an entry that starts the app the way this process was started, and return its file."""
    entry, icon = _files()
    command = [sys.executable, "-P", str(Path(sys.argv[0]).absolute())]
    text = ENTRY.format(
        command=" ".join(map(_quoted, command)).translate(ESCAPES),
        icon=str(icon).translate(ESCAPES),
        name=DESKTOP_NAME,
    )
    picture = resources.files("pim_resources").joinpath("icon.svg").read_bytes()
    try:
        for path, content in (icon, picture), (entry, text.encode(errors="surrogateescape")):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise PimError(f"Can't write {error.filename}: {error.strerror}.") from error
    return entry


def remove() -> None:
    try:
        for path in _files():
            path.unlink(missing_ok=True)
    except OSError as error:
        raise PimError(f"Can't remove {error.filename}: {error.strerror}.") from error


def _files() -> tuple[Path, Path]:
    if sys.platform in ("win32", "darwin"):
        raise PimError("Launcher entries are for Linux desktops. Here, make a shortcut to the pim command.")
    data = user_data_path()
    return (
        data / "applications" / f"{DESKTOP_NAME}.desktop",
        data / "icons/hicolor/scalable/apps" / f"{DESKTOP_NAME}.svg",
    )


def _quoted(argument: str) -> str:
    """An argument of Exec, whose rules are close to a shell's but not the same."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'
