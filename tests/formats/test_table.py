import pytest

from pim.model import Item, Kind

CLEAN = """title,text,url,tags,date
Café crème,"Größe ""one""
two",https://example.org/?a=1&copy=2,food|travel,1970-01-02
Plain,Words,,,1970-01-25
"""
ITEMS = [
    Item(
        "Café crème",
        'Größe "one"\ntwo',
        Kind.BOOKMARK,
        url="https://example.org/?a=1&copy=2",
        tags=("food", "travel"),
        date=86_400,
    ),
    Item("Plain", "Words", Kind.NOTE, date=24 * 86_400, read=True),
]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", ", "),
        "Notes,,,,\nSaved in June\n\n" + CLEAN + ",,,,\n\n",
        CLEAN.replace("title,text,url,tags,date", " Name ,NOTES,Link,Labels,Created At (UTC)"),
        CLEAN.replace("1970-01-02", "02/01/1970").replace("1970-01-25", "25/01/1970"),
        CLEAN.replace("food|travel", "#food #travel"),
        CLEAN.replace("food|travel", "\"['food', 'travel']\""),
        CLEAN.replace("Plain,Words,", "title,text,url,tags,date\nPlain,Words,N/A"),
    ],
)
def test_saved_in_any_way(load_file, content):
    found = load_file("a.csv", content)
    assert (found.items, found.failures) == (ITEMS, [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('"Open,2024-01-01', "quote"),
        ("One, two,2024-01-01", "3 cells"),
        (",2024-01-01", "no title"),
        ("B,01/02/2024", "“01/02/2024” is ambiguous"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(load_file, row, cause):
    found = load_file("a.csv", f'title,date\nA,\n{row}\n"C",\n')
    assert [item.title for item in found.items] == ["A", "C"]
    (failure,) = found.failures
    assert "a.csv, line 3" in failure and cause in failure


def test_unknown_columns_are_named(load_file):
    found = load_file("a.csv", "title,note,excerpt,rating\nA,mine,theirs,5")
    assert found.items[0].text == "mine\n\ntheirs"
    assert "rating" in found.notices[0]


def test_tangled_quotes_are_refused(load_file):
    assert "tangled" in load_file("a.csv", "title,text\n" + 'a","b\n' * 5000).failures[-1]


def test_no_header(load_file):
    assert "no header row" in load_file("a.csv", "A,B\nC,D").failures[0]
