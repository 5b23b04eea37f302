"""Starting and ending the window's process."""

import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, QSocketNotifier, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from pim.api.session import Session
from pim.api.watchdog import watchdog
from pim.api.widgets import theme
from pim.errors import DamagedLibraryError, PimError
from pim.library import backups
from pim.ui.dialogs.base import Dialog
from pim.ui.dialogs.prompts import notice
from pim.ui.dialogs.restore import RestoreDialog
from pim.ui.launcher import DESKTOP_NAME
from pim.ui.single import only_window
from pim.ui.window import Window
from pim_resources import FOLDER

FROZEN_SECONDS = 10.0
"""A plugin's widget that holds the window for this long has hung."""
ENDINGS = {getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)}


def run(session: Session) -> None:
    app = QApplication(["eigentag"])
    app.setApplicationDisplayName("Eigentag")
    app.setDesktopFileName(DESKTOP_NAME)
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    with only_window(session.folder) as first, _signals_close_windows() as signals:
        while first and (backup := _show(session, signals)):
            session.close()
            try:
                backups.restore(session.folder, backup)
            except (PimError, OSError) as error:
                _ask(partial(notice, None, "Nothing was restored", str(session.explained(error))))


def _show(session: Session, signals: QSocketNotifier) -> Path | None:
    """Until the user quits, or picks a backup to restore."""
    try:
        window = Window(session)
        window.show()
        gc.freeze()  # A full collection would walk all of Qt's classes, and drop a frame.
    except Exception as error:
        _discard_windows()
        return _refuse(session.folder, session.explained(error))
    sys.excepthook = lambda kind, error, trace: window.desk.report_uncaught(error)
    QApplication.styleHints().colorSchemeChanged.connect(window.desk.restyled)
    QTimer.singleShot(50, window, window.start)
    # So that the first keystroke in the search box doesn't wait for Whoosh.
    QTimer.singleShot(300, window, threading.Thread(target=import_module, args=["pim.index.searching"]).start)
    with watchdog(session.plugins, FROZEN_SECONDS) as alive:
        signals.activated.connect(lambda: alive())  # The event loop turns after the watchdog's signal.
        QApplication.exec()
    sys.excepthook = sys.__excepthook__
    window.desk.close()
    _discard_windows()
    return window.chosen_backup


def _discard_windows() -> None:
    """Even a half-built one has timers, which must not go on to read a library that is closed."""
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, Window):
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _refuse(folder: Path, error: PimError) -> Path:
    """Say why the library won't open, also to someone who started it from a launcher."""
    chosen: list[Path] = []
    if isinstance(error, DamagedLibraryError):
        _ask(lambda: RestoreDialog(None, folder, chosen.append, damaged=True))
    else:
        _ask(lambda: notice(None, "Eigentag can't open this library", str(error)))
    if not chosen:
        raise error
    return chosen[0]


def _ask(dialog: Callable[[], Dialog]) -> None:
    """Without a screen, nobody could answer."""
    if QApplication.platformName() != "offscreen":
        theme.apply("system")
        dialog().exec()


@contextmanager
def _signals_close_windows() -> Iterator[QSocketNotifier]:
    """Python runs a signal's handler only once Python code runs, so the signal must wake Qt's loop."""

    def woken() -> None:
        if ENDINGS & set(ours.recv(4096)):
            QApplication.closeAllWindows()

    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.setblocking(False)
        signal.set_wakeup_fd(theirs.fileno())
        notifier = QSocketNotifier(ours.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(woken)
        for number in ENDINGS:
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, lambda *_: None)
        try:
            yield notifier
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
