"""Related items and clusters: how well they follow known sections, and how fast they are.

python -m tests.benchmarks.explore --big ITEMS.jsonl.gz LABELLED.jsonl.gz...

Each labelled file's last 2,200 rows become a library without their tags; the first tag of a row is its
section. Times are CPU times on one thread, with the vectors loaded. The big library is not encoded,
since its vectors have the same size either way.
"""

import argparse
import gzip
import json
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from click.testing import CliRunner
from sklearn.metrics import normalized_mutual_info_score
from threadpoolctl import threadpool_limits

from pim.api import Item, Workspace, silently
from pim.app import pim
from pim.library.importing import import_items, import_paths
from pim.library.library import Library
from pim_plugins.clusters.survey import survey
from pim_plugins.keywords.keywords import keywords
from pim_plugins.related.compare import compare
from pim_plugins.related.for_you import for_you
from pim_plugins.related.search import widened
from pim_plugins.related.similar import beside, like_item, like_text

ROWS = 2200


def quality(library, path):
    with gzip.open(path) as lines:
        rows = [json.loads(line) for line in lines][-ROWS:]
    import_items(library, [Item(row["title"], row["text"], uid=f"row-{n}") for n, row in enumerate(rows)])
    workspace = Workspace(library)
    items = workspace.items(workspace.space(complete=True).ids)
    section = {item.id: "".join(rows[int(item.uid[4:])]["tags"][:1]) for item in items}
    shared = sum(
        section[other] == section[id]
        for id in section
        for other in like_item(workspace, id, 10, None, silently).ids
    )
    result = CliRunner().invoke(
        pim, ["--library", str(library.folder), "clusters", "--count", "20", "--json"]
    )
    clusters = [json.loads(line)["items"] for line in result.stdout.splitlines()]
    pairs = [(section[id], number) for number, ids in enumerate(clusters) for id in ids]
    return shared / (10 * len(section)), normalized_mutual_info_score(*zip(*pairs, strict=True))


def milliseconds(job, cases):
    job(cases[0])
    times = []
    for case in cases:
        start = time.process_time()
        job(case)
        times.append(1000 * (time.process_time() - start))
    return np.percentile(times, [50, 95])


def speed(library, path):
    library.change_settings(encoder="none")
    import_paths(library, [path])
    workspace = Workspace(library)
    ids = workspace.space().ids
    items = list(workspace.items(np.random.default_rng(0).choice(ids, 200)))
    some, quiet = items[:30], {"progress": silently}
    jobs = {
        "Related strip": (lambda item: beside(workspace, item.id, 12, silently), items),
        "Items like a text": (lambda item: like_text(workspace, item.title, 50, None, silently), some),
        "Widened search": (
            partial(widened, workspace, **quiet),
            ["vaccine", "election result", "python"] * 5,
        ),
        "Comparison": (lambda item: compare(workspace, item.id, int(ids[0]), silently), some),
        "For you": (lambda _: for_you(workspace, silently), range(5)),
        "Clusters, count chosen": (lambda _: survey(workspace, None, None, silently), range(3)),
        "Keywords": (partial(keywords, workspace), items),
    }
    print(f"| {len(ids):,} items | median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, (job, cases) in jobs.items():
        print("| {} | {:,.0f} | {:,.0f} |".format(name, *milliseconds(job, cases)), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", nargs="*", type=Path)
    parser.add_argument("--big", type=Path)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        print("| set | ten nearest in the item's section, % | NMI of 20 clusters, % |\n|---|---|---|")
        for path in arguments.labelled:
            with TemporaryDirectory() as folder, Library(Path(folder)) as library:
                near, information = quality(library, path)
            print(
                f"| {path.name.partition('.')[0]} | {100 * near:.1f} | {100 * information:.1f} |", flush=True
            )
        if arguments.big:
            print()
            with TemporaryDirectory() as folder, Library(Path(folder)) as library:
                speed(library, arguments.big)


if __name__ == "__main__":
    main()
