import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.index.analysis import LONGEST_WORD, STOP_WORDS, stems, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Café, STRASSE; Straße İzmir Łódź", "cafe strasse strasse izmir lodz"),
        ("cafe\u0301 co\u00adoperate ﬁne Ｗｉｄｅ", "cafe cooperate fine wide"),
        ("C++17, C#. R page#top a+b Apple™", "c++ 17 c# r page top a b apple"),
        ("don’t e-mail snake_case 12:30", "don t e mail snake case 12 30"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("東京都。Python入門", "東 東京 京 京都 都 python 入 入門 門"),
        ("ｶﾞｽ", "ガ ガス ス"),
        ("\0 \ud800 🔥", ""),
        ("x" * 500, "x" * LONGEST_WORD),
    ],
    ids=range(9),
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize("forms", ["run runs running", "книга книги книгой", "किताब किताबें"])
def test_inflections_share_a_stem(forms):
    assert len(set(stems(words(forms)))) == 1


def test_stop_words_are_folded():
    assert {"the", "und", "les", "и"} <= STOP_WORDS
    assert all(words(word) == [word] for word in STOP_WORDS)


@given(st.text(), st.text())
def test_a_space_always_separates(left, right):
    found = words(f"{left} {right}")
    assert found == words(left) + words(right)
    assert all(word and not any(map(str.isspace, word)) for word in found)
    assert all(stems(found))
