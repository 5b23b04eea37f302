"""What Qt needs from Linux and aborts without: system libraries, a font and a display that answers."""

import ctypes
import os
import shlex
import shutil
import sys
from pathlib import Path

from pim.errors import PimError

# What PySide6's wheels link to and don't carry, with the package that holds it for apt and for pacman.
COMMON = {
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libzstd.so.1": ("libzstd1", "zstd"),
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb.so.1": ("libxcb1", "libxcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
WAYLAND = {
    "libwayland-client.so.0": ("libwayland-client0", "wayland"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
}
LIBRARIES = COMMON | X11 | WAYLAND
FONT = "a font"
FONT_FOLDER = Path("/usr/share/fonts")
FONT_PACKAGES = {
    "apt-get": "fonts-dejavu-core",
    "dnf": "dejavu-sans-fonts",
    "zypper": "dejavu-fonts",
    "pacman": "ttf-dejavu",
}
INSTALL = {
    "apt-get": "install -y --no-install-recommends",
    "dnf": "install -y",
    "zypper": "--non-interactive install",
    "pacman": "-S --needed --noconfirm",
}
WITHOUT_DESKTOP = {"offscreen", "minimal", "minimalegl", "vnc", "eglfs", "linuxfb", "vkkhrdisplay"}


def ensure(headless: bool = False) -> None:
    """Make sure that Qt can start, or raise a PimError that says how. Root gets what is missing installed."""
    if sys.platform != "linux":
        return
    platform = "offscreen" if headless else _platform()
    needed = list(COMMON | {"xcb": X11, "wayland": WAYLAND}.get(platform, {}))
    if missing := _missing(needed):
        _install(missing)
        if missing := _missing(needed):
            raise PimError(f"The install failed. {_advice(missing)}")
    if platform == "xcb" and not _x11_answers():
        raise _no_window(f"the display “{os.environ['DISPLAY']}” doesn't answer")


def _platform() -> str:
    """The first platform with a chance, of those that Qt will try in turn."""
    asked = os.environ.get("QT_QPA_PLATFORM")
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    for choice in (asked or ("wayland;xcb" if wayland else "xcb")).split(";"):
        name = choice.partition(":")[0].lower()
        if name in WITHOUT_DESKTOP or (name == "xcb" and os.environ.get("DISPLAY")):
            return name
        if name.startswith("wayland") and _wayland_answers():
            return "wayland"
    if asked:
        raise _no_window(f"there is no display for QT_QPA_PLATFORM={asked}")
    raise _no_window("the Wayland display doesn't answer" if wayland else "there is no display")


def _no_window(cause: str) -> PimError:
    return PimError(f"Can't open the window: {cause}. The command line works without one: see --help.")


def _wayland_answers() -> bool:
    import socket

    if "WAYLAND_SOCKET" in os.environ:  # The compositor started us, already connected.
        return True
    path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", "wayland-0"))
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(path))
    except OSError:
        return False
    return True


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server restarts when its last client leaves, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, ctypes.byref(ctypes.c_int())))
    return not xcb.xcb_connection_has_error(connection)


def _missing(libraries: list[str]) -> list[str]:
    return [name for name in libraries if not _loads(name)] + ([] if _has_font() else [FONT])


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    """Fontconfig knows every place for fonts but is slow to start, so the usual place comes first."""
    if any(FONT_FOLDER.rglob("*.[ot]t[fc]")):
        return True
    if not _loads("libfontconfig.so.1"):
        return False
    fontconfig = ctypes.CDLL("libfontconfig.so.1")
    fontconfig.FcConfigGetFonts.restype = ctypes.POINTER(ctypes.c_int)  # A font set starts with its size.
    fontconfig.FcInitReinitialize()
    fonts = fontconfig.FcConfigGetFonts(None, 0)
    return bool(fonts and fonts[0])


def _install(missing: list[str]) -> None:
    import subprocess

    commands = _commands(missing)
    if os.geteuid() != 0 or not commands:
        raise PimError(_advice(missing))
    print(f"Installing what Qt needs: {shlex.join(commands[-1])}", file=sys.stderr)
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for command in commands:  # One dead source fails apt's update, though the install may still work.
        subprocess.call(command, env=environment, stdin=subprocess.DEVNULL, stdout=2)


def _advice(missing: list[str]) -> str:
    if line := "; ".join(f"sudo {shlex.join(command)}" for command in _commands(missing)):
        return f"Qt needs system packages that this machine lacks. Install them with:\n\n    {line}"
    return f"Qt needs {', '.join(missing)}. Install what is missing with your system's package manager."


def _commands(missing: list[str]) -> list[list[str]]:
    manager = next(filter(shutil.which, INSTALL), None)
    if manager is None:
        return []
    packages = dict.fromkeys(_package(manager, name) for name in missing)
    install = [manager, *INSTALL[manager].split(), *packages]
    return [["apt-get", "update"], install] if manager == "apt-get" else [install]


def _package(manager: str, name: str) -> str:
    if name == FONT:
        return FONT_PACKAGES[manager]
    debian, arch = LIBRARIES[name]
    return {"apt-get": debian, "pacman": arch}.get(manager, f"{name}()(64bit)")  # RPM finds one by its file.
