"""Whoosh's own searcher is the oracle: on an index that Whoosh wrote, and on ours through the codec."""

import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pim.index import updating
from pim.index.analysis import stems, words
from pim.index.engine.codec import SCHEMA
from pim.index.search_index import SearchIndex
from tests.index.library import MemoryLibrary

# isort: split
from whoosh import query as whoosh_query
from whoosh.filedb.filestore import RamStorage
from whoosh.index import open_dir

WORDS = ["run", "runs", "Running", "rung", "the", "who", "café", "cafes", "C++", "c", "東京", "京都", "हिन्दी"]
VOCABULARY = sorted(set(words(" ".join(WORDS))))

texts = st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join)
steps = st.lists(st.tuples(st.integers(0, 25), st.none() | st.tuples(texts, texts)), min_size=1, max_size=12)
histories = st.lists(steps, min_size=2, max_size=6)
fields = st.sampled_from(["", "", "title:"])
leaves = st.one_of(
    st.tuples(
        st.just("phrase"), fields, st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
    ),
    st.tuples(st.just("word"), fields, st.sampled_from(WORDS)),
    st.tuples(st.just("prefix"), fields, st.sampled_from(["r", "runn", "c", "cafe", "हि", "z"])),
)
trees = st.recursive(
    leaves,
    lambda inner: st.tuples(st.sampled_from(["and", "or", "and not"]), inner, inner),
    max_leaves=4,
)


def typed(tree):
    kind, left, right = tree
    if kind in ("word", "phrase", "prefix"):
        return left + {"word": "{}", "phrase": '"{}"', "prefix": "{}*"}[kind].format(right)
    return {"and": "({} {})", "or": "({} OR {})", "and not": "({} -{})"}[kind].format(
        typed(left), typed(right)
    )


def whoosh_hits(tree, searcher):
    """Whoosh finds each word, prefix and phrase. Sets join them: its `AndNot` lets excluded hits by."""
    kind, left, right = tree
    if kind in ("and", "or", "and not"):
        join = {"and": set.intersection, "or": set.union, "and not": set.difference}[kind]
        return join(whoosh_hits(left, searcher), whoosh_hits(right, searcher))
    queries = []
    for field in ["title"] if left else ["title", "text"]:
        if kind == "prefix":
            queries.append(whoosh_query.Prefix(field, right))
        else:
            queries += [whoosh_query.Phrase(field, form).normalize() for form in inflections(words(right))]
    return {hit["id"] for query in queries for hit in searcher.search(query, limit=None)}


def inflections(phrase):
    if not phrase:
        return [[]]
    forms = [word for word in VOCABULARY if stems([word]) == stems(phrase[:1])]
    return [[form, *rest] for form in forms for rest in inflections(phrase[1:])]


def stock_index(library):
    index = RamStorage().create_index(SCHEMA)
    with index.writer() as writer:
        for item, (title, text) in library.items.items():
            writer.add_document(id=item, title=title, text=text)
    return index


def replay(history, folder):
    """Sync after each round of additions, edits and deletions, with tiny segments so that they merge."""
    library = MemoryLibrary()
    index = SearchIndex(folder, library)
    with patch.multiple(updating, BATCH_SIZE=500, SMALL_SIZE=40):
        for round_ in history:
            for item, content in round_:
                if item in library.items:
                    library.edit(item, *content) if content else library.delete(item)
                elif content:
                    library.add(*content)
            index.sync()
            yield library, index


class Unfiltered:
    """Lets deleted items through, so that only the index can keep them out."""

    def everything(self):
        return np.ones(100, bool)


@given(histories, st.lists(trees, min_size=3, max_size=5))
def test_hits_are_those_of_whoosh(history, queries):
    with tempfile.TemporaryDirectory() as folder:
        for library, index in replay(history, Path(folder)):
            with stock_index(library).searcher() as stock, open_dir(folder).searcher() as through_codec:
                assert through_codec.doc_count() == len(library.items)
                for tree in queries:
                    expected = whoosh_hits(tree, stock)
                    assert sorted(index.search(typed(tree), Unfiltered()).ids) == sorted(expected)
                    assert whoosh_hits(tree, through_codec) == expected


@given(histories, st.lists(trees, min_size=3, max_size=5), st.integers(1, 4))
def test_ranking_does_not_depend_on_history_or_limit(history, queries, limit):
    with tempfile.TemporaryDirectory() as folder:
        *_, (library, index) = replay(history, Path(folder, "edited"))
        fresh = SearchIndex(Path(folder, "fresh"), library)
        fresh.sync()
        for query in map(typed, queries):
            ranking = fresh.search(query, library).ids.tolist()
            assert index.search(query, library).ids.tolist() == ranking
            assert index.search(query, library, limit=limit).ids.tolist() == ranking[:limit]


@given(histories, st.none() | st.lists(st.integers(0, 30)))
def test_term_counts_are_the_words_of_each_item(history, chosen):
    with tempfile.TemporaryDirectory() as folder:
        for library, index in replay(history, Path(folder)):
            counts = index.term_counts(None if chosen is None else np.array(chosen, np.int64))
            ids = sorted(item for item in library.items if chosen is None or item in chosen)
            assert counts.ids.tolist() == ids
            assert counts.words == sorted(
                {word for item in ids for word in words(" ".join(library.items[item]))}
            )
            for field, matrix in enumerate([counts.title, counts.text]):
                assert (matrix.format, matrix.dtype) == ("csr", np.float32)
                assert matrix.data.all()
                for item, row in zip(ids, matrix.toarray(), strict=True):
                    found = Counter(dict(zip(counts.words, row, strict=True)))
                    assert found == Counter(words(library.items[item][field]))
