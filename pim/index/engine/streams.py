"""Whoosh's file objects, over bytes that have passed their checksum."""

import io
import pickle
from typing import Any

from whoosh.filedb.structfile import StructFile

_SEGMENT_CLASS = ("pim.index.engine.codec", "ArraySegment")


class CheckedStream(StructFile):
    """Whoosh pickles parts of its files. This loads plain values and segments, and never runs other code."""

    def read_pickle(self) -> Any:
        return _Unpickler(io.BytesIO(self.read())).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != _SEGMENT_CLASS:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in an index")
        return super().find_class(module, name)
