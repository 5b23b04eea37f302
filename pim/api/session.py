"""One process's library and plugins, and the words for anything that goes wrong in either."""

import errno
import threading
import time
import traceback
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import FrameType

from pim import settings
from pim.api.plugins import Plugins
from pim.errors import LibraryError, PimError, PluginError
from pim.library.library import Library, Tagger

LOG = "errors.log"
LOG_BYTES = 1_000_000


class Session:
    def __init__(self, folder: Path, plugins_off: Collection[str] = ()) -> None:
        self.folder = folder
        self._off = plugins_off
        self._library: Library | None = None
        self._opening = threading.Lock()

    @property
    def library(self) -> Library:
        """Opened on first use."""
        with self._opening:
            self._library = self._library or Library(self.folder, self._tagger)
            return self._library

    @cached_property
    def plugins(self) -> Plugins:
        return Plugins({*self._off, *settings.load(self.folder).plugins_off})

    def close(self) -> None:
        if self._library is not None:
            self._library.close()
            self._library = None

    def culprit(self, frames: Iterable[FrameType]) -> str | None:
        return self.plugins.culprit(frames)

    def explained(self, error: BaseException) -> PimError:
        """Any error as one for the user. The details of an unexpected one go to the library's log."""
        if isinstance(error, PimError):
            return error
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return LibraryError("The disk is full. Free some space and try again.")
        if isinstance(error, OSError) and error.filename:
            return PimError(f"Can't use {error.filename}: {error.strerror}.")
        log = self.folder / LOG
        with suppress(OSError):
            earlier = log.read_bytes()[-LOG_BYTES:] if log.exists() else b""
            entry = f"{time.ctime()}\n{''.join(traceback.format_exception(error))}\n"
            log.write_bytes(earlier + entry.encode(errors="replace"))
        detail = f"{type(error).__name__}: {error}. The details are in {log}."
        if plugin := self.culprit(frame for frame, _ in traceback.walk_tb(error.__traceback__)):
            self.plugins.off.add(plugin)
            return PluginError(plugin, detail)
        return PimError(f"Something unexpected went wrong. {detail}")

    def _tagger(self) -> Tagger | None:
        taggers = self.plugins.contributions("tagger")
        return taggers[-1].load() if taggers else None
