"""Named arrays in a cache file. Anything wrong with the file reads as no file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pim.files import replacing


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """A full disk or a vanishing folder only costs the next process some time."""
    with suppress(OSError), replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> dict[str, Any]:
    """The zip format checks each array against its CRC."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return {name: archive[name] for name in archive.files}
    except Exception:  # Garbled bytes raise a dozen kinds of error from zipfile, zlib, ast and numpy.
        return {}


def signature(path: Path) -> tuple[int, int, int] | None:
    """Differs once the file has been replaced."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
