import os

import pytest

from pim.formats.dates import iso
from pim.model import Attachment

NOTE = "---\ntitle: Café 1.10\ntags: [no, 007, '12:30']\ndate: 2024-06-25\n---\n\nGröße\n\nend\n"


@pytest.mark.parametrize(
    "content",
    [
        NOTE,
        "\ufeff" + NOTE.replace("\n", "\r\n"),
        NOTE.encode("utf-16"),
        NOTE.encode("cp1252"),
        "\n" + NOTE.replace("tags: [no, 007, '12:30']", "Tags: no, 007, 12:30"),
        NOTE.replace("[no, 007, '12:30']", "#no #007 #12:30"),
        NOTE.replace("[no, 007, '12:30']", "\n  - no\n  - #007\n  - 12:30\n  -"),
        NOTE.replace("date: 2024-06-25", "created: 25 June 2024\nupdated: 2025-01-01\nlatitude: 0.000"),
    ],
)
def test_saved_in_any_way(load_file, content):
    (note,) = load_file("file.md", content).items
    assert (note.title, note.text, note.tags) == ("Café 1.10", "Größe\n\nend", ("no", "007", "12:30"))
    assert iso(note.date) == "2024-06-25T00:00:00Z"


@pytest.mark.parametrize(
    "content",
    [
        "---\ntitle: a: b: [\n---\nBody",
        "---\nJust a rule above\n---\nBody",
        "---\na: &a [x, x]\nb: [*a, *a]\n---\nBody",
        "---\na: " + "[" * 50_000 + "]" * 50_000 + "\n---\nBody",
        'Write <meta charset="latin1"> für é',
    ],
    ids=["broken", "rule", "aliases", "deep", "charset"],
)
def test_files_that_come_in_whole(load_file, content):
    (note,) = load_file("My note.txt", content).items
    assert (note.title, note.text) == ("My note", content)


def test_other_properties_stay_in_the_text(load_file):
    source = (
        '---\nby: [[Ann]]\nplaces:\n- "[[Kyoto]]"\n- Nara\ncolour: "#fa0"\nempty:\ndate: "{{date}}"\n---\nHi'
    )
    (note,) = load_file("a.md", source).items
    properties = "- by: [[Ann]]\n- places: [[Kyoto]], Nara\n- colour: \\#fa0\n- date: {{date}}"
    assert note.text == f"Hi\n\nProperties:\n\n{properties}"


def test_dates_come_from_the_name_or_the_file(load, tmp_path):
    load({"2024-06-25 Trip.md": "a", "Plain.md": "b"})
    os.utime(tmp_path / "imported/Plain.md", (5000, 5000))
    assert [note.date for note in load({}).items] == [1719273600, 5000]


def test_a_folder_settles_the_order_of_dates(load):
    assert "--day-first" in load({"a.md": "---\ndate: 02/01/1970\n---\n"}).failures[0]
    assert load({"b.md": "---\ndate: 25/01/1970\n---\n"}).items[0].date == 86_400


def test_files_become_attachments(load):
    text = '![[my pic.png|300]] ![a](../x/my%20pic.png "t") [d](<data.csv>) <img src="b/my pic.png">'
    code = "\n\n`![](data.csv)`\n\n```\n![[my pic.png]]\n```"
    found = load({"n/a.md": text + code, "x/my pic.png": b"1", "n/b/my pic.png": b"2", "n/data.csv": b"3"})
    (note,) = found.items
    assert note.text == '![](my%20pic.png) ![a](my%20pic.png "t") [d](data.csv) ![](my%20pic%202.png)' + code
    names = ["my pic.png", "data.csv", "my pic 2.png"]
    assert note.attachments == tuple(map(Attachment, names, [b"1", b"3", b"2"]))
    assert (note.categories, found.failures, found.notices) == (("n",), [], [])


def test_links_to_files_become_links_to_titles(load):
    files = {
        "a.md": "[[sub/b#h|x]] [see](sub/b.md) [[c]] [[d]]",
        "sub/b.md": "---\ntitle: Bee\n---\n",
        "c.md": "",
    }
    assert load(files).items[0].text == "[[Bee#h|x]] [[Bee|see]] [[c]] [[d]]"


def test_nothing_outside_the_folder_or_hidden_is_read(load, tmp_path):
    secret = tmp_path / "secret.png"
    secret.write_text("secret")
    text = f"![](../secret.png) ![]({secret}) ![[link.png]] ![](file://{secret}) ![](.hidden/key.png)"
    load({"a.md": text, ".hidden/key.png": "secret", ".trash/old.md": "old"})
    for name in ("link.png", "link.md"):
        (tmp_path / "imported" / name).symlink_to(secret)
    found = load({})
    assert [(note.text, note.attachments) for note in found.items] == [(text, ())]
    assert any("../secret.png" in notice for notice in found.notices)


def test_a_folder_may_mix_formats_and_faults(load):
    found = load(
        {"a.md": "A", "b.md": b"\0\1", "c/d.csv": "title\nD", "e.json": "{}", "f.png": "", "g.enex": "?"}
    )
    assert [item.title for item in found.items] == ["a", "D"]
    assert ["b.md" in found.failures[0], "g.enex" in found.failures[1]] == [True, True]
    assert "e.json" in found.notices[0] and "f.png" in found.notices[1]
