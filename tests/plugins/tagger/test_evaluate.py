import json
import random

import numpy as np

from pim.library.importing import import_items
from pim_plugins.tagger.evaluation import Score, score
from tests.stories import stories, story


def test_figures():
    confidences = np.array([[0.9, 0.5], [0.3, 0.1], [0.6, 0.2], [0.1, 0.1]])
    truth = np.array([[1, 0], [1, 0], [0, 1], [0, 0]], bool)
    assert score(confidences, truth, np.array([7, 8])) == [
        Score(7, 2, top1=1, precision=0.5, recall=0.5, f1=0.5),
        Score(8, 1, top1=0, precision=0, recall=0, f1=0),
        Score(None, 3, top1=0.6667, precision=0.3333, recall=0.3333, f1=0.3333),
    ]


def test_the_library_is_scored_beside_the_plain_rule(library, rows, run):
    import_items(library, stories(10, 2))
    *tags, overall = rows("evaluate")
    assert {row["tag"] for row in tags} == {"space", "baking", "cycling"}
    assert (overall["tag"], overall["items"], overall["top1"], overall["nearest_top1"]) == (None, 30, 1, 1)
    assert "(all tags)" in run("evaluate").stdout


def test_a_file_of_random_tags_scores_like_chance_and_is_not_imported(rows, tmp_path):
    chance = random.Random(0)
    made = [story("chess", number) for number in range(120)]
    lines = [json.dumps({"title": it.title, "text": it.text, "tags": [chance.choice("wxyz")]}) for it in made]
    (file := tmp_path / "labelled.jsonl").write_text("\n".join(lines))
    overall = rows("evaluate", file)[-1]
    assert overall["items"] == 120 and overall["top1"] < 0.4
    assert rows("search") == []


def test_too_few_tagged_items(run):
    assert "at least 5 tagged items" in run("evaluate", status=1).stderr
