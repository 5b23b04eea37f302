"""Eigentag's tagger beside four others: accuracy, trust and training time.

python -m tests.benchmarks.tagging SET.jsonl.gz... [--shuffle SEED] [--plot learning-curve.png]

A set has rows with a title, a text and tags, and at least 2,200 of them. All are in the library. The last
1,000 are the test, and only the rows just before those carry their tags.

Accuracy: how often is the best suggestion one of the item's tags? Trust: the user has only every second tag,
so about half of the items fit none. Of 600 items, those that fit are tagged, and the rest are either marked
as reviewed or left alone ("tags only"). Trust is scored on the suggestions that are shown.
"""

import argparse
import gzip
import json
import random
import time
import warnings
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.preprocessing import normalize

from pim.contracts import SHOWN_FROM, Lessons, silently
from pim.library import learning
from pim.library.importing import import_items
from pim.library.library import Library
from pim.model import Item
from pim.space.encoder import passage
from pim.space.encodings import Encodings
from pim.space.keeper import SpaceKeeper
from pim.space.source import EncoderSource
from pim_plugins.tagger.learn import learn
from tests.benchmarks import tagging_peers as peers

TEST = 1000
COUNTS = (40, 75, 150, 300, 600, 1200)
TRUSTED = 600
SURE = 0.9


def taggers(rows, folder):
    """For each name, a function of (tag names, rows, their tags, reviewed) that trains as a peer does."""
    with Library(folder) as library:
        import_items(
            library, (Item(r["title"], r["text"], url=f"https://example.org/{n}") for n, r in enumerate(rows))
        )
        space = learning.catch_up(library, encode=None)
        if len(space.ids) != len(rows) or not space.encoded().all():
            raise SystemExit(library.spaces.encoder_problem or "This needs the encoder, and no empty rows.")
        encodings = Encodings(next((library.cache / "space").iterdir()), library.store.reader)
        encodings.catch_up()
        words_only = SpaceKeeper(folder / "words", library.index, library.store.reader, "none").current()
    # Eigentag stores no encoding for a script that the encoder can't read, but the peer has no other way.
    encoded, encoder = encodings.of(space.ids), EncoderSource(library.settings.encoder).load()
    for row in np.flatnonzero(~encoded.any(axis=1)):
        encoded[row] = encoder.run(passage(rows[row]["title"], rows[row]["text"]))
    texts = np.array([peers.stemmed(row) for row in rows], object)
    return {
        "2006 method": partial(peer, peers.chandler, texts),
        "paperless-ngx": partial(peer, peers.paperless, texts),
        "TF-IDF, SVM": partial(peer, peers.svm, texts),
        "MiniLM, logistic": partial(peer, peers.minilm, normalize(encoded)),
        "Eigentag, plain rule": partial(eigentag, space, "nearest"),
        "Eigentag, no encoder": partial(eigentag, words_only, "learned"),
        "Eigentag": partial(eigentag, space, "learned"),
    }


def peer(method, features, names, rows, tags, reviewed):
    taught = tags.any(axis=1) | reviewed
    return method(features, rows[taught], tags[taught])


def eigentag(space, rule, names, rows, tags, reviewed):
    items, columns = np.nonzero(tags)
    confirmed = np.column_stack([space.ids[rows[items]], columns])
    lessons = Lessons(
        dict(enumerate(names)), confirmed, confirmed[:0], space.ids[rows if reviewed else rows[:0]]
    )
    model = learn(space, lessons, rule, silently)
    return lambda asked: model.confidences(space.ids[asked]), SHOWN_FROM


def ask(tagger, rows, names, count, reviewed):
    """Train on `count` rows. Returns the test's confidences and truth, the cut, and the seconds it took."""
    test = np.arange(len(rows) - TEST, len(rows))
    truth = np.array([[name in row["tags"] for name in names] for row in rows])
    taught = np.arange(test[0] - count, test[0])
    known = np.flatnonzero(truth[taught].any(axis=0))
    start = time.process_time()
    predict, cut = tagger([names[tag] for tag in known], taught, truth[np.ix_(taught, known)], reviewed)
    seconds = time.process_time() - start
    confidences = np.full((TEST, len(names)), -1.0)
    confidences[:, known] = predict(test)
    return confidences, truth[test], cut, seconds


def figures(tagger, rows):
    uses = Counter(tag for row in rows[-TEST - COUNTS[-1] :] for tag in row["tags"])
    names = sorted(uses, key=lambda name: (-uses[name], name))
    for count in COUNTS:
        confidences, truth, _, seconds = ask(tagger, rows, names, count, reviewed=True)
        yield f"top-1, {count:,} tagged", 100 * truth[np.arange(TEST), confidences.argmax(axis=1)].mean()
    for case, reviewed in (("reviewed", True), ("tags only", False)):
        confidences, truth, cut, _ = ask(tagger, rows, names[1::2], TRUSTED, reviewed)
        shown = (confidences >= cut) & (confidences >= np.sort(confidences)[:, -5:][:, :1])
        hits, sure = (shown & truth).sum(), shown & (confidences >= SURE)
        yield f"{case}: F1", 200 * hits / (shown.sum() + truth.sum())
        yield f"{case}: silent off-topic", 100 * np.mean(~shown[~truth.any(axis=1)].any(axis=1))
        yield (
            f"{case}: confidence gap",
            100 * abs(confidences[shown].sum() - hits) / shown.sum() if shown.any() else 100,
        )
        yield f"{case}: right when sure", 100 * truth[sure].mean() if sure.sum() >= 20 else np.nan
    yield f"training on {COUNTS[-1]:,}, CPU ms", 1000 * seconds


def plot(means, sets, path):
    from matplotlib.figure import Figure

    figure = Figure((8, 4.6), layout="constrained")
    axes = figure.subplots()
    styles = ("#999999", "#d55e00", "#e69f00", "#009e73", "#0072b2 :", "#0072b2 --", "#0072b2 -")
    for (name, results), style in reversed(list(zip(means.items(), styles, strict=True))):
        colour, _, line = style.partition(" ")
        values = [results[f"top-1, {count:,} tagged"] for count in COUNTS]
        width = 3 if name == "Eigentag" else 1.5
        axes.plot(COUNTS, values, color=colour, ls=line or "-", lw=width, marker="o", ms=4, label=name)
    axes.set(xscale="log", xlabel="Tagged items", ylabel="Best suggestion is right (%)")
    axes.set_title(f"Learning curve, mean of {sets} sets", loc="left")
    axes.set_xticks(COUNTS, [f"{count:,}" for count in COUNTS])
    axes.minorticks_off()
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=120)


def table(columns):
    print("| |", " | ".join(columns), "|")
    print("|---" + "|--:" * len(columns) + "|")
    for figure in next(iter(columns.values())):
        values = (column[figure] for column in columns.values())
        cells = ("" if np.isnan(value) else f"{value:,.{0 if 'CPU' in figure else 1}f}" for value in values)
        print("|", figure, "|", " | ".join(cells), "|")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="shuffle the rows first")
    parser.add_argument("--plot", type=Path, help="draw the learning curve into this file")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # The peers warn about rare tags, and numpy about empty means.
    results = defaultdict(dict)
    for path in arguments.sets:
        with gzip.open(path) as lines, TemporaryDirectory() as folder:
            rows = [json.loads(line) for line in lines]
            if arguments.shuffle is not None:
                random.Random(arguments.shuffle).shuffle(rows)
            for name, tagger in taggers(rows, Path(folder)).items():
                results[name][path.name.partition(".")[0]] = dict(figures(tagger, rows))
    means = {
        name: {
            figure: np.nanmean([each[figure] for each in sets.values()])
            for figure in next(iter(sets.values()))
        }
        for name, sets in results.items()
    }
    table(means)
    table(results["Eigentag"])
    if arguments.plot:
        plot(means, len(arguments.sets), arguments.plot)


if __name__ == "__main__":
    main()
