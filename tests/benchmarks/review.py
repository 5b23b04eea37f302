"""A user who reviews 20 items a day from nothing: the queue's order beside newest first.

    python -m tests.benchmarks.review SET.jsonl.gz...

A set's last 1,000 rows are in the library throughout, are never asked, and are the test: how often is the
best suggestion right? Of the 1,200 before them, 120 arrive each day and 20 get their true tags.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path
from statistics import mean

from pim.api.session import Session
from pim.library import learning, review
from pim.library.importing import import_items
from pim.model import Item

DAYS, ARRIVING, ANSWERS, TESTED = 10, 120, 20, 1000
RERANK_EVERY = 5
"""In the window, an answer re-ranks all but the few items that are already listed."""
SHOWN_DAYS = (1, 2, 3, 5, 7, 10)


def by_queue(library, besides):
    return [question.item for question in review.questions(library, besides, RERANK_EVERY)]


def newest_first(library, besides):
    catalog = library.catalog()
    return catalog.newest(catalog.undecided() & ~catalog.of(besides))[:RERANK_EVERY].tolist()


def simulate(library, rows, choose):
    """Each day's share of right best suggestions on the test rows."""
    rows = rows[-TESTED:] + rows[-TESTED - DAYS * ARRIVING : -TESTED]
    truth = {id: row["tags"] for id, row in enumerate(rows, 1)}
    items = [Item(row["title"], row["text"], url=f"urn:{id}", date=id) for id, row in enumerate(rows, 1)]
    tested, asked = list(range(1, TESTED + 1)), []
    import_items(library, items[:TESTED])
    for day in range(DAYS):
        import_items(library, items[TESTED + day * ARRIVING :][:ARRIVING])
        learning.catch_up(library, encode=None)
        for _ in range(ANSWERS // RERANK_EVERY):
            for id, offered in learning.suggest(library, choose(library, tested + asked)).items():
                asked.append(id)
                review.answer(library, id, truth[id], offered)
        best = learning.suggest(library, tested)
        yield mean(bool(best[id]) and best[id][0].tag in truth[id] for id in tested)


def main(*paths):
    curves = {"the queue": [], "newest first": []}
    for path in paths:
        with gzip.open(path) as lines:
            rows = [json.loads(line) for line in lines]
        for name, choose in zip(curves, (by_queue, newest_first), strict=True):
            with tempfile.TemporaryDirectory() as folder, (library := Session(Path(folder)).library):
                curves[name].append(list(simulate(library, rows, choose)))
        print(Path(path).name, *(f"{100 * mean(each[-1]):.1f}" for each in curves.values()), file=sys.stderr)
    print(
        f"| top-1, % | {' | '.join(f'day {day}' for day in SHOWN_DAYS)} |\n|---|{'---:|' * len(SHOWN_DAYS)}"
    )
    for name, sets in curves.items():
        print(
            f"| {name} | {' | '.join(f'{100 * mean(s[day - 1] for s in sets):.1f}' for day in SHOWN_DAYS)} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
