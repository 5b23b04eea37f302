"""A space on disk: one large file from the last fit, and a small one for what was folded in since."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from scipy.sparse import csr_array

from pim.model import Floats
from pim.space.algebra import with_values
from pim.space.archive import load_arrays, save_arrays, signature
from pim.space.basis import Basis, Blend
from pim.space.block import Block
from pim.space.lsa import Lsa
from pim.space.neighbours import Pool
from pim.space.space import Space
from pim.space.vocabulary import Vocabulary


class Shelf:
    def __init__(self, folder: Path, encode: Callable[[Sequence[tuple[str, str]]], Floats]) -> None:
        self._fitted, self._recent, self._encode = folder / "fitted.npz", folder / "recent.npz", encode
        self._seen: object = None
        self._fit: tuple[object, str, Basis, Block] | None = None

    def newer(self) -> tuple[Space, str] | None:
        """What another process stored since this one last looked, with its cursor."""
        if self._seen == (found := signature(self._recent)):
            return None
        self._seen = found
        try:
            recent = load_arrays(self._recent)
            notes = json.loads(recent["notes"].tobytes())
            if self._fit is None or self._fit[1] != notes["stamp"]:
                stored, arrays = signature(self._fitted), load_arrays(self._fitted)
                self._fit = stored, str(arrays["stamp"]), _basis(arrays), _block(arrays)
            _, stamp, basis, fitted = self._fit
            if stamp != notes["stamp"]:
                return None
            stems, traits = ({name: at for at, name in enumerate(notes[key])} for key in ("stems", "traits"))
            vocabulary = Vocabulary(stems, tuple(notes["words"]), recent["idf"], traits)
            space = Space(
                recent["live"], recent["slots"], fitted, _block(recent), vocabulary, basis, self._encode
            )
        except KeyError:
            return None
        return space, notes["cursor"]

    def save(self, space: Space, cursor: str) -> None:
        if self._fit is None or self._fit[3] is not space.fitted or self._fit[0] != signature(self._fitted):
            stamp = uuid4().hex
            save_arrays(self._fitted, {"stamp": stamp} | _basis_arrays(space.basis) | _arrays(space.fitted))
            self._fit = signature(self._fitted), stamp, space.basis, space.fitted
        vocabulary = space.vocabulary
        notes = {"stamp": self._fit[1], "cursor": cursor, "words": vocabulary.words}
        text = json.dumps(notes | {"stems": list(vocabulary.stems), "traits": list(vocabulary.traits)})
        rest = {"notes": np.frombuffer(text.encode(), np.uint8), "idf": vocabulary.idf}
        save_arrays(self._recent, rest | {"live": space.ids, "slots": space.slots} | _arrays(space.recent))
        self._seen = signature(self._recent)


def _arrays(block: Block) -> dict[str, Any]:
    arrays = {
        "ids": block.ids,
        "encoded": block.encoded,
        "vectors": block.vectors,
        "counts": block.counts.data,
    }
    return arrays | {
        f"{name}_{part}": getattr(matrix, part)
        for name, matrix in (("terms", block.terms), ("traits", block.traits))
        for part in ("data", "indices", "indptr", "shape")
    }


def _block(arrays: dict[str, Any]) -> Block:
    terms, traits = (
        csr_array(
            (arrays[f"{name}_data"], arrays[f"{name}_indices"], arrays[f"{name}_indptr"]),
            shape=tuple(arrays[f"{name}_shape"]),
        )
        for name in ("terms", "traits")
    )
    counts = with_values(terms, arrays["counts"])
    return Block(arrays["ids"], arrays["encoded"], arrays["vectors"], terms, counts, traits)


def _basis_arrays(basis: Basis) -> dict[str, Any]:
    blend = basis.blend
    return {
        "lsa_axes": blend.lsa.axes,
        "strengths": blend.lsa.strengths,
        "lsa_centre": blend.lsa_centre,
        "encoder_centre": blend.encoder_centre,
        "guess": blend.guess,
        "axes": basis.axes,
        "pool": basis.pool.vectors,
        "crowding": basis.pool.crowding,
    }


def _basis(arrays: dict[str, Any]) -> Basis:
    lsa = Lsa(arrays["lsa_axes"], arrays["strengths"])
    blend = Blend(lsa, arrays["lsa_centre"], arrays["encoder_centre"], arrays["guess"])
    return Basis(blend, arrays["axes"], Pool(arrays["pool"], arrays["crowding"]))
