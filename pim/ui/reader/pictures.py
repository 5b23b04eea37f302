"""An article's pictures: fetched by the worker, and decoded off the window's thread."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import QBuffer, QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QImage, QImageReader

from pim.jobs.messages import Lane
from pim.ui.desk import Desk

FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp")
"""Not SVG, which can name local files."""
MOST_PIXELS = 60_000_000
MOST_PICTURES = 200
_DECODER = ThreadPoolExecutor(1, "pictures")


class Pictures(QObject):
    ready = Signal(str, QImage)
    _decoded = Signal(int, str, QImage)

    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk, self._item = desk, 0
        self._asked: set[str] = set()
        self._decoded.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, item: int) -> None:
        for url in self._asked:
            self._desk.jobs.cancel(self._key(url))
        self._item, self._asked = item, set()

    def ask(self, url: str, width: int) -> None:
        """A web address, or the name of a note's attachment. Nothing else is ever read."""
        from pim.library import images

        if url in self._asked or len(self._asked) >= MOST_PICTURES:
            return
        self._asked.add(url)
        library, item = self._desk.library, self._item

        def decode(source: Path | bytes) -> None:
            _DECODER.submit(self._decode, item, url, width, source)

        if not url.startswith(("http://", "https://")):
            decode(library.store.notes.attachment(self._item, unquote(url)) or b"")
        elif path := images.cached_image(library, url):
            decode(path)
        else:
            self._desk.jobs.run(
                self._key(url),
                Lane.IMAGES,
                images.fetch_image,
                self._item,
                url,
                done=decode,
                failed=lambda _: None,
            )

    def _deliver(self, item: int, url: str, image: QImage) -> None:
        if item == self._item:
            self.ready.emit(url, image)

    def _key(self, url: str) -> str:
        return f"picture {id(self)} {url}"

    def _decode(self, item: int, url: str, width: int, source: Path | bytes) -> None:
        # The cache may have lost the file, and the view may be gone.
        with suppress(OSError, RuntimeError):
            if item == self._item:
                image = decoded(source.read_bytes() if isinstance(source, Path) else source, width)
                self._decoded.emit(item, url, image)


def decoded(data: bytes, width: int) -> QImage:
    """At most `width` pixels wide. Null for what is no picture, or too large a one."""
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    if reader.format().data() not in FORMATS or reader.size().width() * reader.size().height() > MOST_PIXELS:
        return QImage()
    image = reader.read()
    return (
        image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        if image.width() > width
        else image
    )
