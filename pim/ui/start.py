"""Starting and ending the window's process."""

import contextlib
import hashlib
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QApplication

from pim.api.session import Session
from pim.api.widgets import theme
from pim.errors import DamagedLibraryError, PimError
from pim.library import backups
from pim.ui.dialogs.base import Dialog
from pim.ui.dialogs.prompts import notice
from pim.ui.dialogs.restore import RestoreDialog
from pim.ui.launcher import DESKTOP_NAME
from pim.ui.window import Window
from pim_resources import FOLDER


def run(session: Session) -> None:
    app = QApplication(["eigentag"])
    app.setApplicationDisplayName("Eigentag")
    app.setDesktopFileName(DESKTOP_NAME)
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    if _raise_other_window(session.folder):
        return
    with _signals_close_windows():
        while backup := _show(app, session):
            session.close()
            backups.restore(session.folder, backup)


def _show(app: QApplication, session: Session) -> Path | None:
    """Until the user quits, or picks a backup to restore."""
    try:
        window = Window(session)
    except PimError as error:
        return _refuse(app, session, error)
    with _only_window(session.folder, window):
        sys.excepthook = lambda kind, error, trace: window.desk.report(error)
        app.styleHints().colorSchemeChanged.connect(window.desk.restyled)
        window.show()
        QTimer.singleShot(50, window, window.start)
        # So that the first keystroke in the search box doesn't wait for Whoosh.
        QTimer.singleShot(
            300, window, threading.Thread(target=import_module, args=["pim.index.searching"]).start
        )
        app.exec()
        window.desk.close()
    return window.chosen_backup


def _refuse(app: QApplication, session: Session, error: PimError) -> Path | None:
    """Say why the library won't open, also to someone who started it from a launcher."""
    chosen: list[Path] = []
    if app.platformName() != "offscreen":
        theme.apply("system")
        if isinstance(error, DamagedLibraryError):
            dialog: Dialog = RestoreDialog(None, session.folder, chosen.append, damaged=True)
        else:
            dialog = notice(None, "Eigentag can't open this library", str(error))
        dialog.exec()
    if not chosen:
        raise error
    return chosen[0]


def _socket_name(folder: Path) -> str:
    return f"eigentag-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]}"


def _raise_other_window(folder: Path) -> bool:
    other = QLocalSocket()
    other.connectToServer(_socket_name(folder))
    return other.waitForConnected(500)


@contextlib.contextmanager
def _only_window(folder: Path, window: Window) -> Iterator[None]:
    """Answer a second start by coming to the front, and keep `pim restore` out meanwhile."""

    def come_forward() -> None:
        server.nextPendingConnection().deleteLater()
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()

    QLocalServer.removeServer(_socket_name(folder))  # Left by a crash, since nobody answered.
    server = QLocalServer()
    server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    server.newConnection.connect(come_forward)
    server.listen(_socket_name(folder))
    with contextlib.closing(server), backups.window_open(folder):
        yield


@contextlib.contextmanager
def _signals_close_windows() -> Iterator[None]:
    """Python runs a signal's handler only once Python code runs, so the signal must wake Qt's loop."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.setblocking(False)
        signal.set_wakeup_fd(theirs.fileno())
        notifier = QSocketNotifier(ours.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: (ours.recv(64), QApplication.closeAllWindows()))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        yield
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)
