import pytest

from pim.api import CancelledError, Item, Workspace, silently
from pim.library import sample
from pim.library.importing import import_items
from pim_plugins.topics import analysis


@pytest.fixture
def filled(library):
    sample.fill(library)
    return library


def about(topics, word):
    (topic,) = [topic for topic in topics if word in topic["words"]]
    return topic


def test_the_samples_themes_are_found_the_same_each_time(filled, rows):
    topics = rows("topics")
    themes = ("dough", "telescope", "pawn", "sql", "python", "chord", "soil", "bike")
    assert len({about(topics, word)["topic"] for word in themes}) == len(themes)
    shares = [topic["share"] for topic in topics]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.01)
    assert min(topic["coherence"] for topic in topics) > 0.1
    assert rows("topics") == topics
    assert len(topics) in [trial["count"] for trial in rows("topics", "--curve")]


def test_a_search_and_a_count(filled, rows):
    query = "tag:baking OR tag:astronomy OR tag:cycling"
    topics, found = rows("topics", query, "--count", 3), rows("search", query, "--limit", 0)
    assert len(topics) == 3
    assert {item for topic in topics for item in topic["items"]} <= {int(item["id"]) for item in found}


def test_a_topic_becomes_a_tag_as_it_was_shown(filled, run, rows):
    assert "pim topics" in run("tagtopic", 1, "chess", status=1).stderr
    chess = about(rows("topics"), "pawn")
    import_items(filled, [Item(f"Volcano {n}", f"Lava, magma and ash {n}") for n in range(40)])
    run("trash", chess["items"][0])
    run("tagtopic", chess["topic"], "chess")
    assert {int(item["id"]) for item in rows("search", "tag:chess")} == set(chess["items"][1:])
    assert "no topic 99" in run("tagtopic", 99, "chess", status=1).stderr


def test_a_new_item_has_a_mixture_even_after_the_model_was_garbled(filled, rows):
    topics = rows("topics")
    text = "Knead the dough, then bake the loaf in the oven. Watch the moon and stars by telescope."
    (note,) = rows("note", "--title", "Both", input=text)
    expected = {about(topics, word)["topic"] for word in ("dough", "telescope")}
    assert {part["topic"] for part in rows("mixture", note["id"])[:2]} == expected
    (file,) = Workspace(filled).cache("topics").iterdir()
    file.write_bytes(file.read_bytes()[:500])
    assert sum(part["share"] for part in rows("mixture", note["id"])) > 0.85


def test_items_beyond_the_sample_are_folded_in_and_unseen_halves_agree(filled, monkeypatch):
    monkeypatch.setattr(analysis, "SAMPLE", 100)
    monkeypatch.setattr(analysis, "HOLD_OUT_FROM", 100)
    found = analysis.find_topics(Workspace(filled), None, 8, silently)
    assert sum(len(topic.items) for topic in found.topics) > 110
    assert found.halves.same > 2 * found.halves.random


def test_it_can_be_cancelled(filled):
    def progress(step, done=0, total=0):
        if step == "Finding topics" and done:
            raise CancelledError

    with pytest.raises(CancelledError):
        analysis.find_topics(Workspace(filled), None, 8, progress)


@pytest.mark.parametrize("texts", [[], ["the and of"] * 30, ["One story, told again"] * 30])
def test_too_few_items(library, run, texts):
    import_items(library, [Item(text=text, url=f"https://a.example/{n}") for n, text in enumerate(texts)])
    assert "Too few items" in run("topics", status=1).stderr


def test_items_that_are_nearly_all_alike(library, rows):
    import_items(library, [Item(f"{['Apple pie', 'Steam train'][n % 2]} {n}") for n in range(40)])
    assert {topic["words"][0] for topic in rows("topics", "--count", 5)} == {"apple pie", "steam train"}
    assert len(rows("topics")) == 2
