"""Every feature's speed, through the command line and the window, beside SQLite's FTS5.

    python -m tests.benchmarks.speed NEWS.jsonl.gz FOLDER_OF_FEEDS [SIZE...]

A size is a number of news items, or "articles" for 10,000 full-length ones. It needs Linux.
"""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.benchmarks import corpus

SIZES = ("1000", "100000", "articles", "1000000")
QUICK = {
    "search": ["search", "government plan", "--json"],
    "search, as a table": ["search", "government plan"],
    "note": ["note", "--title", "A note", os.devnull],
    "tag": ["tag", "5", "--add", "extra"],
    "feeds": ["feeds"],
}
SLOW = {
    "train, building the vectors": ["train"],
    "train again": ["train"],
    "suggest": ["suggest", "--json"],
    "tags": ["tags"],
    "keywords": ["keywords", "5"],
    "related": ["related", "5"],
    "words": ["words", "government"],
    "clusters": ["clusters"],
    "topics": ["topics", "--count", "20"],
    "map": ["map", "--json"],
    "tagmap": ["tagmap"],
    "backup": ["backup"],
}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fill_fts5(path, scratch):
    with gzip.open(path) as lines:
        rows = [(row["title"], row["text"]) for row in map(json.loads, lines)]

    def fill():
        with closing(sqlite3.connect(scratch / "fts5.db")) as db, db:
            db.execute("CREATE VIRTUAL TABLE items USING fts5(title, text, tokenize='porter unicode61')")
            db.executemany("INSERT INTO items VALUES (?, ?)", rows)

    return seconds(fill)


def measure(size, news, feeds, scratch):
    def pim(*arguments):
        command = [sys.executable, "-m", "pim", "--library", scratch / "library", *arguments]
        return seconds(
            lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )

    rows = corpus.articles(feeds, 10_000) if size == "articles" else corpus.news(news, int(size))
    path = corpus.write(scratch / "items.jsonl.gz", rows)
    pim("settings", "encoder", "none")
    fts5, imported = fill_fts5(path, scratch), pim("import", path)
    commands = {
        "filling a bare FTS5 table": fts5,
        "import, with indexing": imported,
        "… times FTS5": imported / fts5,
    }
    commands |= {name: median(pim(*arguments) for _ in range(5)) for name, arguments in QUICK.items()}
    commands |= {name: pim(*arguments) for name, arguments in SLOW.items()}
    commands["export"] = pim("export", scratch / "out.jsonl")
    probe = [sys.executable, "-m", "tests.benchmarks.window", scratch / "library", news, scratch]
    return commands, json.loads(subprocess.run(probe, check=True, stdout=subprocess.PIPE).stdout)


def table(heading, columns, digits):
    print(f"\n| {heading} | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(f'{figures[name]:,.{digits}f}' for figures in columns.values())} |")


def main(news, feeds, *sizes):
    os.environ["PIM_LOOPBACK_ONLY"] = "1"
    os.environ.pop("PIM_ENCODER", None)
    commands, window = {}, {}
    for size in sizes or SIZES:
        title = f"{int(size):,}" if size.isdigit() else size
        with tempfile.TemporaryDirectory() as scratch:
            commands[title], window[title] = measure(size, news, feeds, Path(scratch))
    table("command, in seconds", commands, 2)
    table("window, in ms", window, 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
