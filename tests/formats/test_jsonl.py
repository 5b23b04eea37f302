import gzip

import pytest

from pim.formats import jsonl
from pim.model import Item, Kind

LINES = (
    '{"title": "Café", "tags": ["a, b"], "read": true}\n{"text": "x\u2028y", "kind": "note", "url": null}\n'
)
ITEMS = [Item("Café", tags=("a, b",), read=True), Item(text="x\u2028y", kind=Kind.NOTE)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.JSONL", "\ufeff" + LINES.replace("\n", "\r\n\r\n")),
        ("a.ndjson", LINES.encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.json", LINES.replace('"title"', '"Title"').replace("true", '"yes"')),
    ],
)
def test_saved_in_any_way(load_file, name, content):
    found = load_file(name, content)
    assert (found.items, found.failures) == (ITEMS, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"title": "cut', "JSON object"),
        (b"7", "JSON object"),
        (b'{"tags": ["a"]}', "neither a title nor a text"),
        (b'{"title": "caf\xe9"}', "UTF-8"),
        (b'{"title": ["a"]}', "title"),
        (b'{"title": "a", "kind": "poem"}', "poem"),
        (b'{"title": "a", "read": "perhaps"}', "perhaps"),
        (b'{"title": "a", "date": "01/02/2024"}', "--day-first"),
        (b'{"title": "a", "versions": [3]}', "versions"),
        (b'{"title": "a", "attachments": [{"name": "a", "data": "?"}]}', "attachments"),
        (b'{"title": ' + b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_costs_no_other(load_file, line, cause):
    found = load_file("a.jsonl", b'{"title": "1"}\n' + line + b'\n{"title": "3"}')
    assert [item.title for item in found.items] == ["1", "3"]
    (failure,) = found.failures
    assert "a.jsonl, line 2" in failure and cause in failure


def test_a_later_line_settles_the_order_of_dates(load_file):
    found = load_file("a.jsonl", '{"title": "a", "date": "02/01/1970"}\n{"title": "b", "date": "25/01/1970"}')
    assert [item.date for item in found.items] == [86_400, 24 * 86_400]


def test_html_is_cleaned_and_gives_the_text(load_file):
    (item,) = load_file("a.jsonl", '{"html": "<p onclick=x>Hi<script>x()</script></p>"}').items
    assert (item.html, item.text) == ("<p>Hi</p>", "Hi")


def test_half_an_emoji_is_replaced(load_file):
    (item,) = load_file("a.jsonl", r'{"title": "\ud83d\ude00 \ud83d"}').items
    assert item.title == "😀 \ufffd"


def test_an_array_gets_one_message(load_file):
    (failure,) = load_file("a.jsonl", '[\n{"title": "a"},\n{"title": "b"}\n]').failures
    assert "JSON array" in failure


def test_a_cut_gzip_file_gives_what_it_has(load_file):
    data = gzip.compress("".join(f'{{"title": "{n}"}}\n' for n in range(20_000)).encode())
    found = load_file("a.jsonl.gz", data[:-100])
    assert len(found.items) > 10_000
    assert "cut short" in found.failures[0]


def test_an_endless_line_is_refused(load_file, monkeypatch):
    monkeypatch.setattr(jsonl, "RECORD_LIMIT", 1000)
    assert "limit" in load_file("a.jsonl.gz", gzip.compress(b"x" * 5000)).failures[0]
