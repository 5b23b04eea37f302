"""The space and the tagger on a large library: CPU time and peak memory.

python -m tests.benchmarks.tagging_speed ITEMS.jsonl.gz [--library FOLDER]

The items need tags on a good share of them. Encoding 100,000 takes minutes; a named library keeps that work.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pim.contracts import Lessons, silently
from pim.library import learning
from pim.library.importing import import_items, import_paths
from pim.library.library import Library
from pim.model import Item
from pim_plugins.tagger.learn import learn


def timed(label, work, repeats=1):
    """Print the median time of the work, and the process's peak memory so far."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"| {label} | {1000 * np.median(seconds):,.0f} | {peak:,} |", flush=True)
    return result


def prepare(folder, items):
    with Library(folder) as library:
        if library.store.reader.is_empty():
            import_paths(library, [items])
        learning.catch_up(library, encode=None)
    for fitted in folder.glob("cache/space/*/fitted.npz"):
        fitted.unlink()


def fit(folder):
    with Library(folder) as library:
        timed("Fit the space", library.spaces.current)


def use(folder):
    with Library(folder) as library:
        space = timed("Load it in a new process", library.spaces.current)
        timed("Ten nearest items", lambda: space.nearest(space.ids[:1], 10), 9)
        timed("Ten items nearest to a text", lambda: space.nearest(f"Election {time.time()}", 10), 9)
        import_items(library, [Item(f"News {time.time()} {number}", "A new item") for number in range(5)])
        library.index.sync()
        space = timed("Fold in five new items", library.spaces.current)

        every = learning.lessons(library)
        tagged = np.random.default_rng(0).permutation(np.unique(every.confirmed[:, 0]))
        few = every.confirmed[np.isin(every.confirmed[:, 0], tagged[:1200])]
        split = np.column_stack([few[:, 0], few[:, 1] * 16 + few[:, 0] % 16])
        names = {tag: f"{every.tags[tag // 16]} {tag % 16}" for tag in split[:, 1].tolist()}
        for label, lessons in {
            f"1,200 tagged items, {len(names)} tags": Lessons(names, split, few[:0], tagged[:0]),
            "1,200 reviewed items": Lessons(every.tags, few, few[:0], np.sort(tagged[:1200])),
            "1,200 tagged items": Lessons(every.tags, few, few[:0], tagged[:0]),
            f"{len(tagged):,} tagged items": every,
        }.items():
            timed(
                f"Learn from {label}", lambda given=lessons: bool(learn(space, given, "learned", silently)), 3
            )
        model = learn(space, every, "learned", silently)
        timed("Confidences for 3,000 items", lambda: model.confidences(space.ids[-3000:]), 9)
        timed(f"Confidences for all {len(space.ids):,}", lambda: model.confidences(space.ids), 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("items", type=Path)
    parser.add_argument("--library", type=Path)
    arguments = parser.parse_args()
    print("| | CPU ms | peak MB |\n|---|--:|--:|", flush=True)
    with TemporaryDirectory() as scratch:
        folder = arguments.library or Path(scratch)
        for step in ((prepare, folder, arguments.items), (fit, folder), (use, folder)):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(*step).result()


if __name__ == "__main__":
    main()
