import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.feeds.identity import match, trace_of
from pim.model import Enclosure, Item


def post(title, guid=None, url=None, date=1, text="", **more):
    return trace_of(Item(title, text, guid=guid, url=url and f"https://a.org/{url}", date=date, **more))


def imported(trace):
    return trace._replace(words=None, version=None)


A, B = post("A", "g", "a"), post("B", "g", "b")


@pytest.mark.parametrize(
    ("known", "entries", "matches"),
    [
        pytest.param([A], [post("Edited", "g", "moved", 2)], {0: 0}, id="a guid follows any edit"),
        pytest.param([post("A", "http://a/1")], [post("Edited", "https://a/1")], {0: 0}, id="guid to https"),
        pytest.param(
            [post("A")._replace(url="http://a.org/a")], [post("Edited", url="a")], {0: 0}, id="link to https"
        ),
        pytest.param([A], [post("A", "new", "a")], {0: 0}, id="a rewritten guid"),
        pytest.param([A], [post("A", "new", "a", 2)], {}, id="a repeated notice"),
        pytest.param([A], [B, post("Edited", "g", "a")], {1: 0}, id="a guid becomes shared"),
        pytest.param([A, B], [post("C", "g", "c")], {}, id="a once shared guid stands alone"),
        pytest.param([A], [post("Edited", None, "a")], {0: 0}, id="guids go"),
        pytest.param([post("A", None, "a")], [post("Edited", "g", "a")], {0: 0}, id="guids come"),
        pytest.param([A], [post("B", "g", "a"), A], {1: 0}, id="guid and link both shared"),
        pytest.param([post("A", url="x"), post("B", url="x")], [post("C", url="x")], {}, id="a shared link"),
        pytest.param(
            [post("A", "1", "a"), post("B", "2", "b")],
            [post("C", "1", "c"), post("A", "2", "a"), post("B", "3", "b")],
            {1: 0, 2: 1},
            id="guids are positions",
        ),
        pytest.param([post("A", "1")], [post("A", "2"), post("A", "1")], {1: 0}, id="twins keep their guids"),
        pytest.param(
            [post("", enclosures=(Enclosure("1"),))],
            [post("", enclosures=(Enclosure("2"),))],
            {},
            id="only files",
        ),
        pytest.param([imported(post("A", date=99))], [post("A", date=None)], {0: 0}, id="imported, undated"),
        pytest.param([imported(post("A"))], [post("A", date=2)], {}, id="imported, another day"),
    ],
)
def test_matching(known, entries, matches):
    assert match(entries, known) == matches


few = st.sampled_from([None, "1", "2"])
feeds = st.lists(st.builds(post, st.sampled_from("ABC"), few, few, st.sampled_from([None, 1])), unique=True)


@given(st.lists(feeds, max_size=4))
def test_fetching_again_finds_nothing_new(fetches):
    known = []
    for entries in fetches:
        matches = match(entries, known)
        assert len(set(matches.values())) == len(matches)
        for position, entry in enumerate(entries):
            if position in matches:
                known[matches[position]] = entry
            else:
                known.append(entry)
        assert [known[old] for _, old in sorted(match(entries, known).items())] == entries
