"""How well the maps separate and relate tags, and how fast the map of items is.

python -m tests.benchmarks.maps TAGGED.jsonl.gz... [--large ITEMS.jsonl.gz]

Separation: the share of an item's ten nearest on the map that have a tag of its, on 1,500 random
items, which is about what MDS can lay out. "Placed" is for the other items, added to that map.
Related tags: each tag's three nearest are found on half the items; in the other half, the share of
them that meet it more often than chance. Merges: the items of five tags are dealt between the tag and
a new name.
"""

import argparse
import os
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.spatial import KDTree
from sklearn.manifold import MDS
from threadpoolctl import threadpool_limits

from pim.api import Workspace, silently
from pim.library.library import Library
from pim_plugins.maps import layout
from pim_plugins.maps.item_map import map_items
from pim_plugins.maps.merges import worth_merging
from pim_plugins.maps.positions import PERPLEXITY
from pim_plugins.maps.tag_space import tag_space

LAID_OUT, PLANTED = 1500, 5


@contextmanager
def opened(file):
    with (
        TemporaryDirectory() as folder,
        Library(Path(folder)) as library,
        Workspace(library).scratch(file) as workspace,
    ):
        yield workspace, workspace.space(complete=True)


def separation(workspace, space):
    ids = np.random.default_rng(0).permutation(space.ids)
    vectors, tags = space.vectors(ids), [set(item.tags) for item in workspace.items(ids)]
    anchors = vectors[:LAID_OUT]

    def agreement(places, rows):
        nearest = KDTree(places).query(places[rows], 11)[1][:, 1:]
        return np.mean([bool(tags[a] & tags[b]) for a, near in zip(rows, nearest, strict=True) for b in near])

    mds = MDS(2, n_init=1, init="classical_mds", random_state=0).fit_transform(anchors)
    ours = layout.tsne(anchors, PERPLEXITY)
    grown = np.vstack([ours, layout.place(ids[LAID_OUT:], vectors[LAID_OUT:], anchors, ours)])
    first, rest = np.split(np.arange(len(ids)), [LAID_OUT])
    return [
        f"{share:.0%}" for share in (agreement(mds, first), agreement(ours, first), agreement(grown, rest))
    ]


def relatedness(workspace, space):
    seen, unseen = (tag_space(workspace, space, space.ids[half::2], silently) for half in (0, 1))
    sizes = unseen.together.diagonal()
    meet = unseen.together * len(space.ids[1::2]) > np.outer(sizes, sizes)
    others = meet[~np.eye(len(meet), dtype=bool)]
    rows = {name: row for row, name in enumerate(unseen.names)}
    pairs = [
        (name, seen.names[other]) for tag, name in enumerate(seen.names) for other in seen.related(tag)[:3]
    ]
    hits = [meet[rows[a], rows[b]] for a, b in pairs if a in rows and b in rows]
    return [f"{np.mean(hits):.0%}", f"{others.mean():.0%}"] if others.any() else ["", ""]


def merges(workspace, space):
    """Planted pairs found, and pairs offered that involve no new name."""
    lessons, random = workspace.lessons(), np.random.default_rng(0)
    pairs, names, planted = lessons.confirmed.copy(), dict(lessons.tags), []
    for tag in random.choice(sorted(lessons.tags), PLANTED, replace=False).tolist():
        twin = max(names) + 1
        names[twin] = f"twin {twin}"
        pairs[(pairs[:, 1] == tag) & (random.random(len(pairs)) < 0.5), 1] = twin
        planted.append({names[tag], names[twin]})
    workspace.lessons = lambda: replace(lessons, tags=names, confirmed=pairs)
    offered = [{m.tag, m.into} for m in worth_merging(tag_space(workspace, space, None, silently), space)]
    others = [pair for pair in offered if pair <= set(lessons.tags.values())]
    return [f"{sum(pair in offered for pair in planted)} of {PLANTED}", str(len(others))]


def speed(workspace, space):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from pim.api.widgets import series_colour
    from pim_plugins.maps.item_plane import ItemPlane

    app, times = QApplication([]), [time.process_time()]
    for _ in range(2):
        found = map_items(workspace, None, False, silently)
        times.append(time.process_time())
    plane = ItemPlane(workspace)
    plane.resize(1000, 600)
    plane.show()
    plane.show_items(found, found.clusters, [series_colour(n) for n in range(len(found.clusters))])
    plane.fit()
    for step in range(41):
        plane.box.translateBy(x=0.01 * (-1) ** step)
        app.processEvents()
        times.append(time.process_time())
    first, again, _, *pans = np.diff(times)
    print("\n| items | first map | map from kept places | a frame of panning |\n|---|---|---|---|")
    print(f"| {len(space.ids):,} | {first:.1f} s | {again:.1f} s | {1000 * np.median(pans):.0f} ms |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagged", type=Path, nargs="*")
    parser.add_argument("--large", type=Path)
    arguments = parser.parse_args()
    print(
        "| data | MDS | Eigentag | placed | related tags meet | any tags meet | twins found | other pairs |"
    )
    print("|---|---|---|---|---|---|---|---|")
    with threadpool_limits(1):
        for file in arguments.tagged:
            with opened(file) as data:
                cells = [file.name.partition(".")[0], *separation(*data), *relatedness(*data), *merges(*data)]
            print(f"| {' | '.join(cells)} |", flush=True)
        if arguments.large:
            with opened(arguments.large) as data:
                speed(*data)


if __name__ == "__main__":
    main()
