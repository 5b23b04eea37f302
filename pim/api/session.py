"""One process's library and plugins, and the words for anything that goes wrong in either."""

import errno
import os
import threading
import time
import traceback
from collections.abc import Collection
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

from pim import settings
from pim.api.plugins import Plugins
from pim.api.watchdog import watchdog
from pim.contracts import Lessons, Progress, TagModel
from pim.errors import LibraryError, PimError, PluginError
from pim.jobs.messages import PATIENCE
from pim.library import upkeep
from pim.library.library import Library, Tagger

if TYPE_CHECKING:
    from pim.space.space import Space

LOG = "errors.log"
LOG_BYTES = 1_000_000


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.closing = ExitStack()
        """What must end with the session, before its library."""
        self._library: Library | None = None
        self._opening = threading.Lock()

    @property
    def library(self) -> Library:
        """Opened on first use."""
        with self._opening:
            if self._library is None:
                if self.folder.is_file():
                    raise LibraryError(f"{self.folder} is a file, but a library is a folder.")
                self._library = self.closing.enter_context(Library(self.folder, self._tagger))
                upkeep.mend_cache(self._library)
            return self._library

    @cached_property
    def plugins(self) -> Plugins:
        return Plugins(settings.load(self.folder).plugins_off)

    def close(self) -> None:
        self.closing.close()
        self._library = None

    def untold_failure(self) -> PluginError | None:
        """Takes the next of the plugins' failures. It looks for no plugins if nothing else has."""
        return self.plugins.failures.pop(0) if "plugins" in vars(self) and self.plugins.failures else None

    def switch_off(self, plugins: Collection[str]) -> None:
        self.plugins.off.update(plugins)

    def holding_up(self, frame: FrameType | None) -> str | None:
        return self.plugins.holding_up(frame)

    def explained(self, error: BaseException) -> PimError:
        """Any error as one for the user. The details of an unexpected one go to the library's log."""
        if isinstance(error, PimError):
            return error
        if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
            return PimError("Some of that text is not valid UTF-8. Check your terminal's encoding.")
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return LibraryError("The disk is full. Free some space and try again.")
        if isinstance(error, OSError) and error.filename:
            inside = str(error.filename).startswith(f"{self.folder}{os.sep}")
            if inside and self.folder.is_dir() and not os.access(self.folder, os.W_OK):
                return LibraryError(f"The library in {self.folder} is read-only, so nothing can be saved.")
            return PimError(f"Can't use {error.filename}: {error.strerror}.")
        detail = f"{type(error).__name__}: {error}."
        with suppress(OSError):
            detail += f" The details are in {self._log(error)}."
        if plugin := Plugins().culprit(error.__traceback__):
            return PluginError(plugin, detail)
        return PimError(f"Something unexpected went wrong. {detail}")

    def _log(self, error: BaseException) -> Path:
        log = self.folder / LOG
        log.touch(mode=0o600)
        entry = f"{time.ctime()}\n{''.join(traceback.format_exception(error))}\n"
        log.write_bytes(log.read_bytes()[-LOG_BYTES:] + entry.encode(errors="replace"))
        return log

    def _tagger(self) -> Tagger | None:
        taggers = self.plugins.contributions("tagger")
        if len(taggers) > 1 and threading.current_thread() is threading.main_thread():
            return self._learn_or_fall_back
        return self.plugins.load(taggers[-1]) if taggers else None

    def _learn_or_fall_back(
        self, space: "Space", lessons: Lessons, rule: str, progress: Progress
    ) -> TagModel:
        """A command goes on with the next tagger. In the window, the worker's failure leads to the same."""

        def watched(step: str, done: int = 0, total: int = 0) -> None:
            alive()
            progress(step, done, total)

        *outside, last = reversed(self.plugins.contributions("tagger"))
        for each in outside:
            try:
                learn: Tagger = self.plugins.load(each)
                with watchdog(self.plugins, PATIENCE) as alive:
                    return learn(space, lessons, rule, watched)
            except Exception as error:
                if not isinstance(failure := self.explained(error), PluginError):
                    raise
                self.plugins.fail(failure)
        built_in: Tagger = self.plugins.load(last)
        return built_in(space, lessons, rule, progress)
