"""Finding an encoder's two files in a folder or in the user's model cache, and fetching them once."""

import os
from pathlib import Path
from typing import Any

from pim.contracts import Progress

TOKENIZER = "tokenizer.json"
MODELS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TIMEOUT_SECONDS = 10

_STEP = "Downloading the sentence encoder"

# Read when the hub's client is imported. Plain HTTP, unlike Xet, stops as soon as progress raises.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")


def is_folder(name: str) -> bool:
    folder = Path(name).expanduser()
    return folder.is_absolute() or folder.is_dir()


def find(name: str) -> tuple[Path, Path] | None:
    """The tokenizer and the model, without touching the network."""
    tokenizer = _local(name, TOKENIZER)
    model = next(filter(None, (_local(name, file) for file in MODELS)), None)
    return (tokenizer, model) if tokenizer and model else None


def download(name: str, progress: Progress, again: bool) -> None:
    """Fetch from huggingface.co, without the user's token. Raises whatever the hub's client does."""
    from huggingface_hub import close_session, hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(_STEP, int(self.n), int(self.total or 0))

    progress(_STEP)
    close_session()  # A new one reads the proxy again.
    model = next((file for file in MODELS if _is_offered(name, file)), None)
    if model is None:
        raise FileNotFoundError("it has no model in ONNX format")
    for file in (TOKENIZER, model):
        hf_hub_download(name, file, token=False, force_download=again, tqdm_class=Bar)


def _is_offered(name: str, file: str) -> bool:
    """Fails at once when offline, where the download itself would retry for a long time."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    try:
        get_hf_file_metadata(hf_hub_url(name, file), token=False, timeout=TIMEOUT_SECONDS)
    except EntryNotFoundError:
        return False
    return True


def _local(name: str, file: str) -> Path | None:
    if is_folder(name):
        path = Path(name).expanduser() / file
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
    except (ValueError, OSError):
        return None
    return Path(cached) if isinstance(cached, str) else None
