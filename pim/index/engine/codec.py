"""The Whoosh schema, and the codec through which Whoosh's own readers and searcher see the arrays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import analysis, fields, matching, reading
from whoosh.codec import base

from pim.index.analysis import words
from pim.index.array_file import Layout, write_arrays
from pim.index.inversion import Batch
from pim.index.packing import pack, unpack
from pim.index.postings import FIELDS, Postings
from pim.model import Mask

INDEX_NAME = "MAIN"


class WordTokenizer(analysis.Tokenizer):
    def __call__(self, value: str, positions: bool = False, **options: Any) -> Iterator[Any]:
        for position, word in enumerate(words(value)):
            yield analysis.Token(positions, text=word, pos=position, boost=1.0, stopped=False)


SCHEMA = fields.Schema(id=fields.STORED, **{name: fields.TEXT(WordTokenizer()) for name in FIELDS})


class ArraySegment(base.Segment):
    """A segment as the table of contents records it. Making one writes its file."""

    def __init__(self, folder: Path, batch: Batch) -> None:
        super().__init__(INDEX_NAME)
        self.filename: str = self.make_filename(".arr")
        self.layout: Layout = write_arrays(folder / self.filename, batch.arrays())
        self.written = (folder / self.filename).stat().st_mtime_ns
        self.size = batch.size
        self.deleted = pack(np.arange(0))

    def open(self, folder: Path) -> Postings:
        return Postings(folder / self.filename, self.layout)

    def live(self) -> Mask:
        live = np.ones(self.doc_count_all(), np.bool_)
        live[unpack(self.deleted)] = False
        return live

    def codec(self) -> "ArrayCodec":
        return ArrayCodec()

    def doc_count_all(self) -> int:
        return self.layout["ids"][2]

    def deleted_count(self) -> int:
        return len(unpack(self.deleted))


class ArrayCodec(base.Codec):
    def terms_reader(self, storage: Any, segment: ArraySegment) -> "_Terms":
        return _Terms(segment.open(Path(storage.folder)))

    def per_document_reader(self, storage: Any, segment: ArraySegment) -> "_Documents":
        return _Documents(segment.open(Path(storage.folder)), segment.live())


class _Terms(base.TermsReader):
    def __init__(self, postings: Postings) -> None:
        self._postings = postings

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return bool(self._positions(*term))

    def indexed_field_names(self) -> list[str]:
        return sorted(FIELDS)

    def terms(self) -> Iterator[tuple[str, bytes]]:
        return self.terms_from(min(FIELDS), b"")

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[str, bytes]]:
        for field in (name for name in sorted(FIELDS) if name >= fieldname):
            first = self._postings.with_prefix(prefix.decode()).start if field == fieldname else 0
            terms = ((field, self._postings.word(n).encode()) for n in self._postings.vocabulary[first:])
            yield from filter(self.__contains__, terms)

    def term_info(self, fieldname: str, text: bytes) -> Any:
        info = reading.TermInfo()
        lengths = self._postings.lengths[FIELDS.index(fieldname)]
        for document, positions in self._positions(fieldname, text).items():
            info.add_posting(document, len(positions), int(lengths[document]))
        if not info.doc_frequency():
            raise reading.TermNotFound(f"{fieldname}:{text!r}")
        return info

    def frequency(self, fieldname: str, text: bytes) -> int:
        return sum(map(len, self._positions(fieldname, text).values()))

    def doc_frequency(self, fieldname: str, text: bytes) -> int:
        return len(self._positions(fieldname, text))

    def matcher(self, fieldname: str, text: bytes, format_: Any, scorer: Any = None) -> Any:
        found, info = self._positions(fieldname, text), self.term_info(fieldname, text)
        weights, values = list(map(len, found.values())), list(map(format_.encode, found.values()))
        term = (fieldname, text)
        return matching.ListMatcher(list(found), weights, values, format_, scorer, term=term, terminfo=info)

    def _positions(self, fieldname: str, text: bytes) -> dict[int, list[int]]:
        postings, found = self._postings, dict[int, list[int]]()
        first = postings.with_prefix(text.decode())[:1]
        if first and postings.word(first.start) == text.decode():
            positions = postings.positions(first)
            fields = np.searchsorted(postings.field_starts, positions, "right") - 1
            offsets = positions - postings.field_starts[fields]
            for field, offset in zip(fields.tolist(), offsets.tolist(), strict=True):
                if FIELDS[field % 2] == fieldname:
                    found.setdefault(field // 2, []).append(offset)
        return found


class _Documents(base.PerDocumentReader):
    def __init__(self, postings: Postings, live: Mask) -> None:
        self._ids, self._live = postings.ids, live
        self._lengths = dict(zip(FIELDS, postings.lengths.astype(int), strict=True))

    def doc_count(self) -> int:
        return int(self._live.sum())

    def doc_count_all(self) -> int:
        return len(self._live)

    def has_deletions(self) -> bool:
        return not self._live.all()

    def is_deleted(self, docnum: int) -> bool:
        return not self._live[docnum]

    def deleted_docs(self) -> list[int]:
        return np.flatnonzero(~self._live).tolist()

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        return int(self._lengths[fieldname][docnum])

    def field_length(self, fieldname: str) -> int:
        return int(self._lengths[fieldname].sum())

    def stored_fields(self, docnum: int) -> dict[str, int]:
        return {"id": int(self._ids[docnum])}
