"""Topics beside gensim's LdaModel, in CPU time on one thread. Needs the `bench` extra.

python -m tests.benchmarks.topics ITEMS.jsonl.gz

Both learn the same terms of the first 20,000 items. gensim's time is its fit alone. Ours is the whole
job on a library whose index and vectors are up to date. NPMI is the usual one, without smoothing,
over the ten most probable terms of each topic and the items that hold them.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from threadpoolctl import threadpool_limits

from pim.api import Workspace, silently
from pim.library.library import Library
from pim_plugins.topics.analysis import find_topics, read_corpus
from pim_plugins.topics.vocabulary import count_matrix

ITEMS, COUNT = 20_000, 30


def npmi(weights, counts):
    holds, scores = counts.sign().tocsc(), []
    for top in np.argsort(-weights, axis=1)[:, :10]:
        joint = (holds[:, top].T @ holds[:, top]).toarray().astype(float) / counts.shape[0] + 1e-12
        pmi = np.log(joint / np.outer(joint.diagonal(), joint.diagonal()))
        scores.append((pmi / -np.log(joint))[np.triu_indices(len(top), 1)].mean())
    return f"{np.mean(scores):.3f}"


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def compare(workspace):
    space = workspace.space(complete=True)
    ids = space.ids[:ITEMS]
    corpus = read_corpus(workspace, space, ids, silently)
    counts = count_matrix(corpus.documents, len(corpus.terms))
    bags = list(Sparse2Corpus(counts, documents_columns=False))
    model, seconds = timed(LdaModel, bags, COUNT, dict(enumerate(corpus.terms)), passes=10, random_state=0)
    print("| method | items | topics | seconds | NPMI | halves of one item | random halves |")
    print("|---|---|---|---|---|---|---|")
    score = npmi(model.get_topics(), counts)
    print(f"| gensim, 10 passes | {len(ids):,} | {COUNT} | {seconds:.1f} | {score} | | |")
    for name, items, count in (
        ("Eigentag", ids, COUNT),
        ("Eigentag, choosing the count", ids, None),
        ("Eigentag, choosing the count", space.ids, None),
    ):
        found, seconds = timed(find_topics, workspace, items, count, silently)
        score = npmi(found.drawn, counts) if items is ids else ""
        print(
            f"| {name} | {len(items):,} | {len(found.topics)} | {seconds:.1f} | {score} "
            f"| {found.halves.same:.2f} | {found.halves.random:.2f} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path)
    file = parser.parse_args().items
    with (
        threadpool_limits(1),
        TemporaryDirectory() as folder,
        Library(Path(folder)) as library,
        Workspace(library).scratch(file) as workspace,
    ):
        compare(workspace)


if __name__ == "__main__":
    main()
