"""The sample library, which lives apart from the user's own."""

import time
from dataclasses import replace

from pim.library.library import Library
from pim.model import Item
from pim_resources import FOLDER


def fill(library: Library) -> None:
    """Put the sample into an empty library, with its dates moved up to the present."""
    if library.store.reader.is_empty():
        from pim.formats.reading import read
        from pim.library.importing import import_items

        items = [item for item in read(FOLDER / "sample.jsonl") if isinstance(item, Item)]
        shift = int(time.time()) - 600 - max(item.date or 0 for item in items)
        import_items(library, [replace(item, date=(item.date or 0) + shift) for item in items])
