"""Indexing and ranked search, beside SQLite's FTS5 and Whoosh as it comes.

python -m tests.benchmarks.search ITEMS.jsonl.gz

The full-length articles and the tenfold library are made from the same items. Each is measured in a
process of its own. Whoosh as it comes takes minutes, and is timed on the items only.
"""

import argparse
import gzip
import json
import random
import re
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from pim.contracts import Change
from pim.index.analysis import STOP_WORDS
from pim.index.search_index import SearchIndex
from pim.index.snippets import Highlighter

CORPORA = ("items", "articles", "tenfold")
KINDS = ("word", "two words", "two common words", "phrase", "prefix")
BEST = 50
FIRST_SEARCH = """
import pathlib, sys, time, types, numpy
start = time.perf_counter()
from pim.index.search_index import SearchIndex
filters = types.SimpleNamespace(everything=lambda: numpy.ones(int(sys.argv[2]), bool))
SearchIndex(pathlib.Path(sys.argv[1]), None).search(sys.argv[3], filters, limit=50)
print(time.perf_counter() - start)
"""


class Corpus:
    """Articles join 15 texts each. Each item of a further copy gets a new word, so the vocabulary grows."""

    def __init__(self, path, name):
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            self.rows = [(row.get("title", ""), row.get("text", "")) for row in map(json.loads, lines)]
        if name == "articles":
            texts, pick = [text for _, text in self.rows], random.Random(0).choices
            self.rows = [(title, "\n".join(pick(texts, k=15))) for title, _ in self.rows[::5]]
        self.count = len(self.rows) * (10 if name == "tenfold" else 1)
        self.edits = []
        self._everything = np.ones(self.count, bool)

    def changed_since(self, cursor):
        ids = np.arange(self.count) if cursor is None else np.array(self.edits[int(cursor) :], np.int64)
        return Change(str(len(self.edits)), ids, cursor is None)

    def texts(self, ids):
        for item in ids.tolist():
            title, text = self.rows[item % len(self.rows)]
            yield item, title, text if item < len(self.rows) else f"{text} w{item:x}"

    def everything(self):
        return self._everything

    def queries(self, count):
        """Words are drawn from one item's text, so common ones come up most. Phrases keep stop words."""
        chance, queries = random.Random(1), []
        texts = [re.findall(r"\w+", text.lower()) for _, text in chance.choices(self.rows, k=5 * count)]
        telling = [[word for word in text if len(word) > 2 and word not in STOP_WORDS] for text in texts]
        common = [word for word, _ in Counter(word for text in telling for word in text).most_common(100)]
        for text, choice in zip(texts, telling, strict=True):
            if len(choice) > 1:
                one, other = chance.sample(choice, 2)
                start = chance.randrange(len(text) - 1)
                phrase, pair = " ".join(text[start : start + 2]), " ".join(chance.sample(common, 2))
                queries.append((one, f"{one} {other}", pair, f'"{phrase}"', f"{one[:3]}*"))
        return dict(zip(KINDS, zip(*queries[:count], strict=True), strict=True))


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def p95(action, inputs):
    return f"{1000 * np.percentile([seconds(action, each) for each in inputs], 95):.2f}"


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure_ours(corpus, folder):
    index, queries, before = SearchIndex(folder, corpus), corpus.queries(200), peak_megabytes()
    figures = {"indexing, s": f"{seconds(index.sync):.2f}"}
    figures["memory added by indexing, MB"] = f"{peak_megabytes() - before:.0f}"
    figures["on disk, MB"] = f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f}"
    for kind in KINDS:
        figures[f"{kind}, p95 ms"] = p95(lambda query: index.search(query, corpus, limit=BEST), queries[kind])

    def type_(query):
        index.search(query, corpus, typing=True, limit=BEST)

    def snippets(query):
        highlighter = Highlighter(query)
        for _, _, text in corpus.texts(shown[query]):
            highlighter.snippet(text)

    def edit(item):
        corpus.edits.append(item)
        index.sync()

    pairs = queries["two words"][:30]
    shown = {query: index.search(query, corpus, limit=20).ids for query in pairs}
    figures["keystroke, p95 ms"] = p95(type_, [pair[: end + 1] for pair in pairs for end in range(len(pair))])
    figures["20 snippets, p95 ms"] = p95(snippets, pairs)
    figures["did you mean, p95 ms"] = p95(index.did_you_mean, [f"{w[:2]}q{w[2:]}" for w in queries["word"]])
    figures["sync of no change, p95 ms"] = p95(lambda _: index.sync(), range(50))
    figures["sync of one edit, p95 ms"] = p95(edit, [7] * 50)
    figures["term counts of one edit, p95 ms"] = p95(index.term_counts, [np.array([7])] * 50)
    figures["term counts of all, s"] = f"{seconds(index.term_counts):.2f}"
    command = [sys.executable, "-c", FIRST_SEARCH, str(folder), str(corpus.count)]
    firsts = [float(subprocess.check_output([*command, pair])) for pair in pairs[:5]]
    figures["import, open and first search, median ms"] = f"{1000 * np.median(firsts):.0f}"
    return figures


def measure_fts5(corpus, folder):
    with closing(sqlite3.connect(folder / "fts.db")) as db:
        db.execute("CREATE VIRTUAL TABLE items USING fts5(title, text)")

        def fill():
            with db:
                rows = corpus.texts(np.arange(corpus.count))
                db.executemany("INSERT INTO items (rowid, title, text) VALUES (?, ?, ?)", rows)

        def search(query):
            db.execute(f"SELECT rowid FROM items(?) ORDER BY rank LIMIT {BEST}", [query]).fetchall()

        figures = {"indexing, s": f"{seconds(fill):.2f}"}
        return figures | {f"{kind}, p95 ms": p95(search, each) for kind, each in corpus.queries(200).items()}


def measure_whoosh(corpus, folder):
    from whoosh import fields, index, qparser

    stock = index.create_in(folder, fields.Schema(id=fields.STORED, title=fields.TEXT, text=fields.TEXT))
    parser = qparser.MultifieldParser(["title", "text"], stock.schema)

    def fill():
        with stock.writer() as writer:
            for item, title, text in corpus.texts(np.arange(corpus.count)):
                writer.add_document(id=item, title=title, text=text)

    def search(query):
        searcher.search(parser.parse(query), limit=BEST)

    figures = {"indexing, s": f"{seconds(fill):.2f}"}
    with stock.searcher() as searcher:
        return figures | {f"{kind}, p95 ms": p95(search, each) for kind, each in corpus.queries(20).items()}


ENGINES = {"Eigentag": measure_ours, "FTS5": measure_fts5, "Whoosh": measure_whoosh}


def measure(path, name, engine):
    corpus = Corpus(path, name)
    with tempfile.TemporaryDirectory() as folder:
        return f"{engine}, {corpus.count:,} {name}", ENGINES[engine](corpus, Path(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    options = parser.parse_args()
    runs = [(n, e) for n in options.corpora for e in options.engines if e != "Whoosh" or n == "items"]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        columns = dict(pool.submit(measure, options.items, *run).result() for run in runs)
    print("| |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        print("|", row, "|", " | ".join(figures.get(row, "") for figures in columns.values()), "|")


if __name__ == "__main__":
    main()
