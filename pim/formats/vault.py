"""The files of an imported folder, as its notes refer to them. Nothing outside it is ever read."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pim.formats.names import name_key
from pim.formats.source import FILE_LIMIT, too_large

NOTE_SUFFIXES = (".md", ".markdown", ".mdown", ".txt", ".text")


def is_note(path: Path) -> bool:
    return path.suffix.lower() in NOTE_SUFFIXES


class Vault:
    def __init__(self, root: Path, files: Sequence[Path]) -> None:
        self.root = root
        self.files = files
        self.attached: set[Path] = set()
        """Files that came in with a note, and so are no items of their own."""
        self._real_root = Path(os.path.realpath(root))

    def holds(self, path: Path) -> bool:
        """Whether it is a visible, ordinary file of the folder, wherever links lead."""
        try:
            parts = Path(os.path.realpath(path)).relative_to(self._real_root).parts
            return not any(part.startswith(".") for part in parts) and path.is_file()
        except (OSError, ValueError):
            return False

    def find(self, reference: str, note: Path) -> Path | None:
        """As Obsidian looks: from the note, from the top, then by name anywhere."""
        reference = reference.replace("\\", "/")
        if reference.startswith("//") or ":" in reference.partition("/")[0]:
            return None
        by_name = self._by_name.get(name_key(reference.rpartition("/")[2]))
        for path in (note.parent / reference.lstrip("/"), self.root / reference.lstrip("/"), by_name):
            if path and self.holds(path):
                return Path(os.path.normpath(path))
        return None

    def attach(self, path: Path) -> bytes:
        self.attached.add(path)
        if path.stat().st_size > FILE_LIMIT:
            raise too_large(FILE_LIMIT)
        return path.read_bytes()

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        return {name_key(path.name): path for path in reversed(self.files)}
