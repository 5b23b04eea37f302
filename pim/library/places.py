"""Where libraries live unless the user says otherwise."""

import os
from pathlib import Path


def default_library() -> Path:
    return Path(os.environ.get("PIM_LIBRARY") or _data() / "library").expanduser()


def sample_library() -> Path:
    return _data() / "sample"


def _data() -> Path:
    from platformdirs import user_data_path

    return user_data_path("eigentag", appauthor=False)
