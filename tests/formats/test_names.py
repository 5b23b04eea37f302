import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import validate_filename

from pim.formats.names import DistinctNames, name_key, safe_name


@pytest.mark.parametrize(
    ("wanted", "name"),
    [("../a/b: c?.md", "a b c.md"), ("nul .x.md", "nul_.x.md"), ("...md", "Untitled.md"), ("é. ", "é")],
)
def test_safe_name(wanted, name):
    assert safe_name(wanted) == name


tricky = st.sampled_from(
    ["a", "A", "a 2", "a.", "CON", "é", "e\u0301", "ß", "SS", "東" * 200, "東" * 201, ""]
)


@given(st.lists(tricky | st.text(), max_size=20))
def test_any_titles_give_safe_distinct_names(titles):
    names = DistinctNames()
    taken = [names.take(f"{title}.md") for title in titles]
    assert len(set(map(name_key, taken))) == len(titles)
    for name in taken:
        validate_filename(name, max_len=255)
        assert name.endswith(".md") and not name.startswith(".")
