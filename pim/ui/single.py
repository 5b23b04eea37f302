"""One window for each library: a second start only brings the first to the front."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile, Qt
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QApplication

WAIT_SECONDS = 10
"""For a window that holds the lock but does not answer. Two windows are better than none."""


@contextmanager
def only_window(folder: Path) -> Iterator[bool]:
    """Yields False if another process has this library's window. A lock settles two starts at once."""
    name = f"eigentag-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]}"
    lock, deadline = QLockFile(QDir.temp().filePath(f"{name}.lock")), time.monotonic() + WAIT_SECONDS
    while not lock.tryLock(20) and lock.error() == QLockFile.LockError.LockFailedError:
        if _knock(name):
            yield False
            return
        if time.monotonic() > deadline:
            break
    QLocalServer.removeServer(name)  # Left by a crash.
    with closing(QLocalServer()) as server:
        server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        server.newConnection.connect(lambda: _come_forward(server))
        server.listen(name)
        yield True
    lock.unlock()


def _knock(name: str) -> bool:
    other = QLocalSocket()
    other.connectToServer(name)
    return other.waitForConnected(500)


def _come_forward(server: QLocalServer) -> None:
    server.nextPendingConnection().deleteLater()
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window.parent() is None:
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.raise_()
            window.activateWindow()
