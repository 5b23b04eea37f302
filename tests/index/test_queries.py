import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.index.search_index import IndexNotReadyError, SearchIndex
from pim.index.snippets import Highlighter, query_words
from tests.index.library import MemoryLibrary

ITEMS = {
    "cpp": ("Modern C++", "Templates and running programs"),
    "csharp": ("C# records", "A program runs"),
    "c": ("Plain C", "Statistics in R"),
    "mail": ("IT notes", "Send an e-mail at 12:30, see https://example.org/a?b=1"),
    "post": ("Post", "The mail has vitamin E; who knows why?"),
    "band": ("Live", "A long night at the stadium with The Who and many more bands on stage"),
    "cafe": ("Café Müller", "Google's red apple pie"),
    "apple": ("Apple", "Pie that is red, OR so"),
    "hindi": ("हिन्दी", "किताबें और दिन"),
    "gift": ("दान", ""),
    "chinese": ("新闻", "我们在北京大学学习机器学习"),
    "japanese": ("東京タワーに行きました", ""),
    "thai": ("", "ฉันรักภาษาไทยมาก"),
}
NAMES = dict(enumerate(ITEMS, 1))
ALL = set(ITEMS)


@pytest.fixture(scope="module")
def library():
    library = MemoryLibrary(ITEMS.values())
    library.filters = {
        ("tag", "code"): [1, 2, 3],
        ("tag", "two words"): [7],
        ("is", "unread"): [1, 8],
        ("feed", "https://example.org/feed"): [5],
        ("after", "2024-06-01"): [2, 6],
    }
    return library


@pytest.fixture(scope="module")
def index(library, tmp_path_factory):
    index = SearchIndex(tmp_path_factory.mktemp("index"), library)
    index.sync()
    return index


@pytest.fixture(scope="module")
def find(index, library):
    return lambda query, **options: [NAMES[item] for item in index.search(query, library, **options).ids]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("C++", "cpp"),
        ("c#", "csharp"),
        ("C", "c"),
        ("R", "c"),
        ("IT", "mail"),
        ("e-mail", "mail"),
        ("why?", "post"),
        ('"The Who"', "band"),
        ("RUN program", "cpp csharp"),
        ("cafe MULLER", "cafe"),
        ("long night at the stadium many more bands", "band"),
        ("apple's", "cafe apple"),
        ("red,apple", "cafe apple"),
        ("किताब", "hindi"),
        ("दिन", "hindi"),
        ("机器学习", "chinese"),
        ("京", "chinese japanese"),
        ("北大", ""),
        ("タワー", "japanese"),
        ("ภาษา", "thai"),
        ('"apple pie"', "cafe"),
        ("“red apples”", "cafe"),
        ('"apple pie', "cafe"),
        ('"red app*"', "cafe"),
        ("apple -google", "apple"),
        ("apple NOT google", "apple"),
        ('apple -"red apple"', "apple"),
        ("apple NOT -google", "cafe"),
        ("apple AND google", "cafe"),
        ("red google OR so", "cafe apple"),
        ("(red google) OR stadium", "cafe band"),
        ("((red google OR", "cafe"),
        ("OR", "apple"),
        ("runn*", "cpp"),
        ("title:apple", "apple"),
        ("Title:(apple OR pie OR live)", "apple band"),
        ('title:"cafe muller"', "cafe"),
        ('title:"apple pie"', ""),
        ("12:30", "mail"),
        ("https://example.org/a?b=1", "mail"),
        ("vitamin:e", "post"),
        ('tag:"two words"', "cafe"),
        ("feed:https://example.org/feed", "post"),
        ("tag:code -is:unread", "csharp c"),
        ("tag:code -(after:2024-06-01 OR statistics)", "cpp"),
        ("is:unread OR stadium", "cpp apple band"),
        ('tag:(code OR "two words") -program', "c cafe"),
        ("tag:unknown", ""),
        ("?!", ""),
        ("apple ?! -", "cafe apple"),
    ],
)
def test_syntax(find, query, expected):
    assert set(find(query)) == set(expected.split())


def test_a_negation_alone_gives_everything_else_unranked(index, library, find):
    assert set(find("-apple", limit=2)) == ALL - {"cafe", "apple"}
    assert not index.search("-apple", library).ranked
    assert index.search("tag:code OR apple", library).ranked


def test_filters_alone_need_no_index(library, tmp_path):
    index = SearchIndex(tmp_path / "missing", library)
    assert index.search("tag:code -is:unread", library).ids.tolist() == [3, 2]
    assert len(index.search("", library).ids) == len(ITEMS)
    with pytest.raises(IndexNotReadyError):
        index.search("apple", library)
    assert not (tmp_path / "missing").exists()


def test_ranking(find):
    assert find("apple") == ["apple", "cafe"]
    assert find("running") == ["cpp", "csharp"]
    assert find("runs") == ["csharp", "cpp"]
    assert find("The Who") == ["band", "post"]


def test_the_last_word_is_a_prefix_while_it_is_typed(find):
    assert find("red goo", typing=True) == ["cafe"]
    assert find('"red app', typing=True) == ["cafe"]
    assert (
        find("apples", typing=True) == find("apple -g", typing=True) == find("apple tag:", typing=True) != []
    )
    assert find("red goo") == find("red goo ", typing=True) == find("goo red", typing=True) == []


def test_widened_words_rank_lower_and_never_exclude(find):
    assert find("stadium", widen={"stadium": ["vitamins"]}) == ["band", "post"]
    assert find("who -stadium", widen={"stadium": ["vitamin"]}) == ["post"]


def test_hits_stay_within_the_masks(index):
    class Shorter:
        def everything(self):
            return np.array([False, False, True, True])

    assert index.search("program OR apple", Shorter()).ids.tolist() == [2]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("stadum", "stadium"),
        ('title:Aplpe OR ("red aple" -stadum) tag:stadum', 'title:apple OR ("red apple" -stadum) tag:stadum'),
        ("statistcz", "statistics"),
        ("Müllre", "muller"),
        ("apples stadi* 北大 zzzzzz", None),
    ],
)
def test_did_you_mean(index, query, expected):
    assert index.did_you_mean(query) == expected


def test_did_you_mean_sees_past_rare_typos_and_deleted_words(tmp_path):
    library = MemoryLibrary([("goverment", ""), ("zebra", ""), *[("government", "")] * 100])
    index = SearchIndex(tmp_path, library)
    index.sync()
    assert index.did_you_mean("goverment zebre") == "government zebra"
    library.delete(2)
    index.sync()
    assert index.did_you_mean("government zebre") is None


def test_deep_and_huge_queries(find):
    assert find("(" * 20_000 + "stadium" + ")" * 20_000) == ["band"]
    assert find("NOT " * 20_000 + "stadium") == ["band"]
    assert find("zz OR -(qq OR " * 50 + "stadium") == ["band"]
    assert find("zz OR (night " * 2_000 + "stadium") == ["band"]
    assert find(" OR ".join(f"w{number}" for number in range(3_000)) + " OR stadium") == ["band"]
    assert find("x" * 1_000_000) == find('"' + "the " * 5_000) == []


PIECES = [
    *'()"-*:, \\',
    " OR ",
    "NOT ",
    " AND ",
    "title:",
    "tag:",
    "code",
    "apple",
    "the",
    "京",
    "é",
    "\ud800",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), max_size=10), st.booleans()
)
def test_no_input_is_an_error(index, library, queries, typing):
    for query in queries:
        hits = index.search(query, library, typing=typing)
        assert len(set(hits.ids)) == hits.total
        assert hits.ranked or not query_words(query) or typing
        assert index.did_you_mean(query) != query
        assert len(Highlighter(query, typing).snippet(query, 20)[0]) <= 20
