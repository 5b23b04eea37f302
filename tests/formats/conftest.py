from types import SimpleNamespace

import pytest

from pim.formats.reading import read
from pim.formats.source import Failure, Notice
from pim.model import Item, Subscription


@pytest.fixture
def load(tmp_path):
    """Write {name: text or bytes} into a folder, and read the path `only`, or else the folder."""

    def load(files, only="", day_first=None):
        root = tmp_path / "imported"
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = list(read(root / only, day_first))
        return SimpleNamespace(
            items=[each for each in found if isinstance(each, Item)],
            feeds=[each for each in found if isinstance(each, Subscription)],
            failures=[str(each) for each in found if isinstance(each, Failure)],
            notices=[str(each) for each in found if isinstance(each, Notice)],
        )

    return load


@pytest.fixture
def load_file(load):
    return lambda name, content, **options: load({name: content}, name, **options)
