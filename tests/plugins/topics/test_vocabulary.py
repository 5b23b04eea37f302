from hypothesis import given
from hypothesis import strategies as st

from pim_plugins.topics.vocabulary import count_matrix, learn, without_repeats

FILLER = [f"filler{a}{b} and other{b}{a}" for a in "bcdfghjklm" for b in "bcdfghjklm"]


def test_words_that_keep_together_become_a_phrase_in_their_commonest_spelling():
    terms, documents = learn(["Black holes spin"] * 4 + ["a black hole"] + FILLER)
    assert "black holes" in terms
    assert [terms[term] for term in documents[4]] == ["black holes"]


def test_no_phrase_spans_punctuation_or_a_stop_word():
    terms, _ = learn(["salt, pepper. Oil and vinegar"] * 6 + FILLER)
    assert sorted(terms) == ["oil", "pepper", "salt", "vinegar"]


def test_rare_and_common_words_numbers_and_addresses_are_left_out():
    texts = [f"{text}, everywhere" for text in FILLER] + ["comet, 2024 https://example.org/path"] * 3
    assert learn(texts)[0] == ["comet"]


def test_a_footer_is_learned_from_only_twice():
    texts = list(without_repeats(f"Story {n}. Sign up for our newsletter" for n in range(5)))
    assert ["newsletter" in text for text in texts] == [True, True, False, False, False]
    assert texts[4] == "Story 4"


@given(st.lists(st.text(max_size=30), max_size=8))
def test_every_term_of_any_text_is_counted(texts):
    terms, documents = learn(texts * 4)
    counts = count_matrix(documents, len(terms))
    assert counts.sum(axis=1).tolist() == [len(document) for document in documents]
    assert (counts.sum(axis=0) >= 2).all()
