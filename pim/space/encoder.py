"""A sentence encoder in ONNX format, run on this machine."""

import os
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from pim.model import Floats

TOKENS = 128
CHARACTERS = 1500
"""More than `TOKENS` tokens need."""

_TOKENS_OF_A_SCRIPT = 1000


class Encoder:
    """Threads may share it."""

    def __init__(self, tokenizer: Path, model: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, max(1, (os.cpu_count() or 1) // 2))
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        editable = Tokenizer.from_file(tokenizer)
        editable.padding, editable.truncation = None, Truncation(max_length=TOKENS)
        self._tokenizer = editable.compile()
        self.width = len(self.run("text"))

    def __call__(self, passage: str) -> Floats:
        """The mean of the tokens' vectors; zeros for no text, or for a script that the model can't read."""
        script = _main_script(passage)
        if script and (script == "LATIN" or self._scripts[script] >= _TOKENS_OF_A_SCRIPT):
            return self.run(passage)
        return np.zeros(self.width, np.float32)

    def run(self, passage: str) -> Floats:
        # One text at a time: a quantised model scales by the range of its whole batch, and pads it.
        tokens = np.array([self._tokenizer.encode(passage).ids], np.int64)
        given = {"input_ids": tokens, "attention_mask": tokens * 0 + 1, "token_type_ids": tokens * 0}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return np.asarray(output.reshape(-1, output.shape[-1]).mean(axis=0), np.float32)

    @cached_property
    def _scripts(self) -> Counter[str]:
        """Tokens by script. An English model has a few hundred Chinese ones, and makes noise of Chinese."""
        tokens = self._tokenizer.get_vocab().values()
        return Counter(_main_script(self._tokenizer.decode([token])) for token in tokens)


def passage(title: str, text: str) -> str:
    """The part of an item that is encoded."""
    return f"{title[:CHARACTERS]}\n{text[:CHARACTERS]}"[:CHARACTERS].encode(errors="replace").decode()


def _main_script(text: str) -> str:
    """Empty without letters. A wide letter, as in Chinese, says about as much as three narrow ones."""
    if text.isascii():
        return "LATIN" if any(map(str.isalpha, text)) else ""
    scripts: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, text)).items():
        scripts[_script(letter)] += count * (3 if unicodedata.east_asian_width(letter) == "W" else 1)
    return max(scripts, key=scripts.__getitem__, default="")


@lru_cache(maxsize=1 << 14)
def _script(letter: str) -> str:
    script = unicodedata.name(unicodedata.normalize("NFKD", letter)[0], "").partition(" ")[0]
    return "CJK" if script in ("HIRAGANA", "KATAKANA") else script
