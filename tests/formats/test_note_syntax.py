import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.formats.note_syntax import hashtags, link_key, links, marks, rename_hashtag, retarget


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#one and #Two, (#three). #ONE", ["one", "Two", "three"]),
        ("#work/python/ #to-do- **#bold** _#slanted_", ["work/python", "to-do", "bold", "slanted"]),
        ("#हिन्दी #東京。#café #🌲", ["हिन्दी", "東京", "café", "🌲"]),
        ("#c++ #c# but C# and a#b", ["c++", "c#"]),
        ("# Heading #kept\n## Another\n##nor-this", ["kept"]),
        ("#123 #2024-01 #1/2 #3d", ["3d"]),
        ("https://example.org/#top https://example.org/a,#b [up](#top) www.example.org/(#x)", []),
        ("[up]: #top\n\n<a href='x' style='color: #fff'>&#x27;</a> \\#escaped", []),
        ("`#no` ``a ` #no`` #yes <code> #no</code>", ["yes"]),
        ("a stray ` tick\n\n#yes and ` another", ["yes"]),
        ("```c\n#include\n```\n#yes\n~~~\n#unclosed", ["yes"]),
        ("````\n```\n#no\n```\n````\r\n#yes", ["yes"]),
        ("text\n\n    #include\n\n- list\n    - nested #yes\n\n> ```\n> #no\n> ```", ["yes"]),
        ("<!-- #hidden\n\n#too --> #shown", ["shown"]),
        ("[[Note #five]] [[#heading]]", []),
    ],
)
def test_hashtags(text, tags):
    assert hashtags(text) == tags


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("[[One]] [[ Two |label]] [[Three#part]] ![[Four]] [[one]]", ["One", "Two", "Three", "Four"]),
        ("[[C# tips]] [[Issue #5]] | [[Cell\\|label]] |", ["C# tips", "Issue #5", "Cell"]),
        ("[[1]] [[1, 2]] [[2023-09-12]] [[]] [[#here]]", ["2023-09-12"]),
        ("`[[no]]` https://example.org/?a[[no]] [[no]](https://example.org)\n```\n[[ -f x ]]\n```", []),
    ],
)
def test_links(text, titles):
    assert links(text) == titles


def test_marks_give_places_and_labels():
    text = "See [[Trip#Day 1|the trip]] #travel"
    assert [(m.kind, text[m.start : m.end], m.target, m.label) for m in marks(text)] == [
        ("link", "[[Trip#Day 1|the trip]]", "Trip", "the trip"),
        ("tag", "#travel", "travel", "#travel"),
    ]


def test_retarget_keeps_headings_labels_and_code():
    text = "[[old]] [[Old#part|label]] [[Older]] `[[Old]]`"
    assert retarget(text, "Old", "New") == "[[New]] [[New#part|label]] [[Older]] `[[Old]]`"


@given(st.text("ab |#[]`\\\né", max_size=12))
def test_a_link_follows_a_rename_to_any_title(ending):
    title = "T" + ending
    assert [link_key(link) for link in links(retarget("[[Old]]", "Old", title))] == [link_key(title)]


@pytest.mark.parametrize(
    ("new", "expected"),
    [("code", "#code"), ("machine learning", "#machinelearning"), (None, "Py"), ("node.js", "Py")],
)
def test_rename_hashtag(new, expected):
    assert rename_hashtag("#Py #python `#py`", "py", new) == f"{expected} #python `#py`"


@given(st.text("a1 #[]|`\n\r\t~>-\\(<", max_size=60))
def test_marks_never_overlap(text):
    edges = [edge for mark in marks(text) for edge in (mark.start, mark.end)]
    assert edges == sorted(edges)
