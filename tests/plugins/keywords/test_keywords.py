import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pim.api import Workspace, silently
from pim.model import Item, Kind
from pim_plugins.keywords.dates import dates
from pim_plugins.keywords.keywords import keywords
from pim_plugins.keywords.proposals import propose
from tests.plugins.related.subjects import add

REPORT = Item(
    "Tidal power returns to the estuary",
    "On 12 March 2024 the engineer Mira Okafor told the Bank of Scotland that tidal power is cheap. "
    "Okafor's turbines will feed the grid in 2027. Tidal power needs no dam, and the turbines are quiet.",
)


@pytest.fixture
def of(library, rows):
    """Adds an item, and gives the kind of each of its keywords."""
    return lambda item: {row["text"]: row["kind"] for row in rows("keywords", *add(library, [item]))}


def test_phrases_names_and_dates(of):
    found = of(REPORT)
    assert next(iter(found)) == "tidal power"
    assert found.items() >= {
        ("tidal power", "phrase"),
        ("turbines", "phrase"),
        ("Mira Okafor", "name"),
        ("Bank of Scotland", "name"),
        ("12 March 2024", "date"),
        ("2027", "date"),
    }
    assert not {"Okafor", "power", "March", "told"} & set(found)


def test_what_every_item_says_is_no_keyword(library, of):
    add(library, [Item(f"Newsletter {n}", "Subscribe") for n in range(60)])
    found = list(of(Item("Newsletter: on lichen", "Subscribe")))
    assert found[0] == "lichen"
    assert "Subscribe" not in found


def test_the_library_tells_which_words_of_a_headline_are_names(library, of):
    add(library, [Item(f"Report {n}", "Talks in Lisbon about the heat pump went on.") for n in range(3)])
    found = of(Item("Lisbon Quietly Bans Heat Pump Adverts"))
    assert found["Lisbon"] == "name"
    assert found["heat pump"] == "phrase"
    assert not any("Quietly" in text for text in found)


def test_a_sentence_does_not_make_a_name_of_its_first_word(library, of):
    add(library, [Item("Sale", "A shop for vintage, and more.")])
    found = of(Item("Auction", "Vintage Volvo cars sold well. Pia Berg bought a Galaxy S24 and learned C++."))
    assert {text for text, kind in found.items() if kind == "name"} == {
        "Volvo",
        "Pia Berg",
        "Galaxy S24",
        "C++",
    }


def test_code_and_addresses_in_a_note_are_skipped(of):
    text = (
        "Use `rsync` for **offsite backups**, as [the manual](https://example.org/frobnicate) says.\n\n"
        "```sh\nxyzzy --plugh 2020-01-01\n```\n\n    indented_code\n\nSee https://example.org/quux `a(b)`"
    )
    found = of(Item("Offsite backups", text, Kind.NOTE))
    assert set(found) == {"offsite backups", "rsync", "manual"}


def test_chinese_and_japanese(of):
    chinese = of(Item("北京发布人工智能计划", "2024年6月11日，北京的研究人员讨论了人工智能。"))
    assert chinese.items() >= {("北京", "name"), ("人工智能", "phrase"), ("2024年6月11日", "date")}
    assert set(of(Item("東京でコンピューターを買う"))) == {"東京", "コンピューター"}


@pytest.mark.parametrize(
    "date",
    ["2024-06-11", "11/6/2024", "June 11, 2024", "11th of June", "Sept. 2024", "Q3 2024", "11. Juni 2024",
     "3 de marzo de 2021", "1er août 2020"],
)  # fmt: skip
def test_dates(date):
    line = f"It was {date}, we think."
    assert [line[start:end] for start, end in dates(line)] == [date]


@pytest.mark.parametrize(
    "line",
    ["You may 2 be", "RFC 2119", "version 1.2.2024.5", "25 million 2024", "Marching 2024", "in 2000.5 steps"],
)
def test_what_only_looks_like_a_date(line):
    assert list(dates(line)) == []


def test_proposals_prefer_existing_tags_and_make_none(library, rows, run):
    [item] = add(library, [REPORT])
    workspace = Workspace(library)
    library.index.sync()
    assert propose(workspace, item, silently)[0] == "tidal power"
    assert rows("tags") == []

    add(library, [Item("Other", tags=("energy/Turbine", "cooking"))])
    proposed = propose(workspace, item, silently)
    assert proposed[0] == "energy/Turbine"
    assert not {"turbines", "cooking", "2027"} & set(proposed)

    run("tag", item, "--add", "Tidal Power", "--remove", "energy/Turbine")
    assert not {"tidal power", "Tidal Power", "energy/Turbine", "turbines"} & set(
        propose(workspace, item, silently)
    )


def test_an_item_without_words_and_one_that_is_missing(library, run):
    [item] = add(library, [Item("?")])
    assert "too little text" in run("keywords", item).stderr
    run("keywords", item + 1, status=1)


PIECES = st.sampled_from(
    ["Mira ", "of ", "the ", "kelp ", "NASA", ". ", '"', "`", "\n", "北京", "2024", "-", "&", " "]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.lists(PIECES | st.text(max_size=4)).map("".join), st.sampled_from(Kind))
@example("Mira Mira kelp ", Kind.ARTICLE)
def test_any_text_gives_distinct_keywords(library, text, kind):
    library.index.sync()
    found = [each.text for each in keywords(Workspace(library), Item(text[:20], text, kind))]
    assert len(set(found)) == len(found) <= 16
    assert all(each.strip() for each in found)
