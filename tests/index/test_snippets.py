import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.index.analysis import words
from pim.index.snippets import Highlighter, query_words


def marked(text, spans):
    return [text[start:stop] for start, stop in spans]


def test_query_words_are_the_positive_ones():
    assert query_words('Café "red apples" -pie tag:x title:run* NOT (a b) cafe') == [
        "cafe",
        "red",
        "apples",
        "run",
    ]


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("run", "Running, runs; prune rung", ["Running", "runs"]),
        ("die", "Dying and died", ["Dying", "died"]),
        ("cafe strasse", "Straße ﬁ cafe\u0301 “Café”", ["Straße", "cafe\u0301", "Café"]),
        ("C++", "C and C++, not C#", ["C++"]),
        ('"the who"', "The man who saw The\nWho", ["The\nWho"]),
        ("e-mail", "Mail by e-mail or email", ["e-mail", "email"]),
        ("app* -pie tag:red", "Red apple pie, happy", ["apple"]),
        ("北京", "我在北京，不在南京。", ["北京"]),
        ("python", "学Python吧", ["Python"]),
        ("किताब", "मेरी किताबें।", ["किताबें"]),
        ("b", "<b>&amp;</b>", ["b", "b"]),
    ],
)
def test_spans(query, text, expected):
    assert marked(text, Highlighter(query).spans(text)) == expected


def test_a_word_being_typed_is_marked_whole():
    assert Highlighter("app", typing=True).spans("An apple") == [(3, 8)]
    assert Highlighter("app").spans("An apple") == []


def test_a_snippet_shows_where_the_words_meet():
    text = (
        "The filler. " * 1_800
        + "A zebra. "
        + "The filler. " * 40
        + "One zebra\n\nand a lion. "
        + "More. " * 99
    )
    line, spans = Highlighter("the zebra lion").snippet(text, 80)
    assert line[0] == line[-1] == "…"
    assert "zebra and a lion" in line
    assert marked(line, spans)[-2:] == ["zebra", "lion"]


def test_a_snippet_without_a_match_is_the_beginning():
    assert Highlighter("zebra").snippet("One two three four five six", 20) == ("One two three four…", [])
    assert Highlighter("").snippet(" Short\ntext ") == ("Short text", [])


@given(st.text(), st.text(), st.sampled_from(["Zebra", "Größe", "東京", "हिन्दी"]), st.integers(0, 900))
def test_a_word_is_marked_whatever_surrounds_it(before, after, word, repeats):
    text = f"{before * repeats} {word} {after}"
    line, spans = Highlighter(word).snippet(text, 60)
    assert len(line) <= 60
    assert words(word) in [words(part) for part in marked(line, spans)]
    assert word in marked(text, Highlighter(word).spans(text))
