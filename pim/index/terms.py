"""The item-by-word matrix, taken from the index so that text is cut into words only once."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from pim.model import Ids, Mask

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from pim.index.postings import Postings
    from pim.index.snapshot import Snapshot


@dataclass(frozen=True)
class TermCounts:
    """`title` and `text` are (ids, words). Both lists ascend, and every word occurs in some row."""

    ids: Ids
    words: list[str]
    title: csr_array[np.float32]
    text: csr_array[np.float32]


def term_counts(snapshot: Snapshot, ids: Ids | None) -> TermCounts:
    from scipy.sparse import csr_array, vstack

    parts = []
    for segment, postings, live in zip(
        snapshot.commit.segments, snapshot.postings, snapshot.live, strict=True
    ):
        wanted = live if ids is None else live & np.isin(postings.ids, ids)
        if wanted.any():
            # Opened afresh, so that the whole index does not stay in memory afterwards.
            parts.append(_of_segment(segment.open(snapshot.folder), wanted))
    if not parts:
        empty = csr_array(np.zeros((0, 0), np.float32))
        return TermCounts(np.arange(0), [], empty, empty)
    if len(parts) == 1:
        return parts[0]

    words = sorted({word for part in parts for word in part.words})
    numbers = dict(zip(words, count()))
    columns = [np.array([numbers[word] for word in part.words], np.int32) for part in parts]
    found = np.concatenate([part.ids for part in parts])
    order = np.argsort(found, kind="stable")

    def stacked(matrices: list[csr_array[np.float32]]) -> csr_array[np.float32]:
        widened = [
            csr_array((matrix.data, column[matrix.indices], matrix.indptr), (matrix.shape[0], len(words)))
            for matrix, column in zip(matrices, columns, strict=True)
        ]
        whole: csr_array[np.float32] = vstack(widened, format="csr", dtype=np.float32)
        return whole if np.array_equal(found, found[order]) else whole[order]

    title, text = stacked([part.title for part in parts]), stacked([part.text for part in parts])
    return TermCounts(found[order], words, title, text)


def _of_segment(postings: Postings, wanted: Mask) -> TermCounts:
    from scipy.sparse import csc_array

    documents, *counts = postings.counts(postings.vocabulary)
    kept = wanted[documents].nonzero()[0]
    starts = np.searchsorted(kept, postings.posting_starts)
    used = np.diff(starts).nonzero()[0]
    rows = (np.cumsum(wanted, dtype=np.int32) - 1)[documents[kept]]
    column_starts = np.append(starts[used], len(kept)).astype(np.int32)
    ids = postings.ids[wanted]
    matrices = []
    for in_field in counts:
        matrix = csc_array(
            (in_field[kept], rows, column_starts), (len(ids), len(used)), np.float32, copy=True
        )
        matrix.eliminate_zeros()
        matrices.append(matrix.tocsr())
    return TermCounts(ids, list(map(postings.word, used.tolist())), *matrices)
