"""The encoder that the settings name: off, not yet here, broken or ready."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

import numpy as np

from pim.contracts import Progress
from pim.errors import CancelledError
from pim.model import Floats
from pim.space import download
from pim.space.archive import signature
from pim.space.encoder import Encoder, passage


class EncoderSource:
    """Threads may share it. The model is loaded when it is first needed."""

    def __init__(self, name: str) -> None:
        self.name = name.strip()
        self.off = self.name.lower() in ("", "none")
        self.problem: str | None = None
        self._encoder: Encoder | None = None
        self._broken: object = None
        self._lock = threading.Lock()
        self._remembered = lru_cache(maxsize=2048)(Encoder.__call__)  # Tag names return at every training.

    def key(self) -> str:
        """A name for what is derived with this encoder. A folder's model may be swapped for another."""
        if self.off:
            return "words"
        files = download.find(self.name) if download.is_folder(self.name) else None
        sizes = [file.stat().st_size for file in files or ()]
        return sha256(ascii((self.name, sizes)).encode()).hexdigest()[:12]

    def is_here(self) -> bool:
        if self.off or self._encoder:
            return not self.off
        files = download.find(self.name)
        return files is not None and self._broken != list(map(signature, files))

    def load(self) -> Encoder | None:
        with self._lock:
            if self._encoder is None and self.is_here() and (files := download.find(self.name)):
                try:
                    self._encoder, self.problem = Encoder(*files), None
                except Exception as error:  # The errors of onnxruntime share no other base.
                    self._broken = list(map(signature, files))
                    self.problem = f"The encoder {self.name} can't be loaded: {_first_line(error)}"
            return self._encoder

    def fetch(self, progress: Progress) -> bool:
        if self.off or self.load():
            return not self.off
        found = download.find(self.name) is not None
        if download.is_folder(self.name):
            if not found:
                self.problem = f"The encoder's folder {self.name} needs tokenizer.json and model.onnx."
            return False
        try:
            download.download(self.name, progress, again=found)
        except CancelledError:
            raise
        except Exception as error:  # The hub's client and its HTTP library share no other base.
            self.problem = f"The encoder {self.name} could not be downloaded: {_first_line(error)}"
            return False
        return self.load() is not None

    def encode(self, texts: Sequence[tuple[str, str]]) -> Floats:
        """(texts, width) for (title, text) pairs. The width is 0 without a usable encoder."""
        if (encoder := self.load()) is None:
            return np.zeros((len(texts), 0), np.float32)
        vectors = [self._remembered(encoder, passage(*text)) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), encoder.width)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
