import gzip
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.errors import CancelledError, FormatError
from pim.feeds.clean import clean_html
from pim.library import notes, subscriptions, tagging
from pim.library.exporting import export
from pim.library.importing import import_items, import_paths
from pim.library.library import Library
from pim.model import Attachment, Enclosure, Item, Kind, Origin, Subscription, Verdict, Version, tag_key
from tests.library.test_importing import stored

pieces = st.sampled_from(
    [
        "---\n",
        "\r\n",
        "\n",
        " ",
        "#tag ",
        "[[A]]",
        "![](a.png)",
        "no",
        "null",
        ": ",
        "\ufeff",
        "\x85",
        "'",
        "é",
    ]
)
texts = st.lists(pieces | st.text(max_size=5), max_size=6).map("".join)
titles = texts | st.sampled_from(["A", "a", "CON", "../..", "Articles", "東" * 300])
tags = (st.sampled_from(["tag", "a, b", "#c", "007", "work/python", "null"]) | st.text(max_size=4)).filter(
    tag_key
)
times = st.integers(-(10**9), 4 * 10**9)
urls = st.sampled_from(["https://example.org/a", "http://example.org/b?c=1&copy=2"])
file_names = st.sampled_from(["a.png", "A.png", "b c.md", "../d.jsonl", "e.gz", ".f"]) | st.text(min_size=1)


def some(values):
    return st.lists(values, max_size=2).map(tuple)


items = st.builds(
    Item,
    uid=st.uuids().map(str),
    kind=st.sampled_from(Kind),
    title=titles,
    text=texts,
    html=st.sampled_from(["", clean_html('<p>a &amp; <a href="https://example.org/">b</a>\n</p>', None)]),
    url=st.none() | urls,
    date=st.none() | times,
    author=texts,
    guid=st.none() | texts.filter(bool),
    feed=st.none() | urls,
    feed_title=st.sampled_from(["", "Blog"]),
    categories=some(texts),
    enclosures=some(st.builds(Enclosure, urls, st.just("audio/mpeg"), st.integers(0, 10**10))),
    tags=some(tags),
    automatic=some(tags),
    rejected=some(tags),
    origins=st.dictionaries(tags, st.sampled_from(Origin), max_size=3),
    verdicts=some(st.builds(Verdict, tags, st.booleans(), times, st.none() | st.floats(0, 1))),
    versions=some(st.builds(Version, times, titles, texts)),
    attachments=some(st.builds(Attachment, file_names, st.binary(max_size=8))),
    **dict.fromkeys(["read", "starred", "reviewed", "trashed"], st.booleans()),
)


def by_uid(library):
    return {item.uid: replace(item, id=0) for item in stored(library)}


@pytest.mark.parametrize("name", ["out.jsonl", "out"])
@given(rows=st.lists(items, max_size=4), title=titles, text=texts, tag=tags)
def test_an_export_comes_back_unchanged(tmp_path_factory, name, rows, title, text, tag):
    folder = tmp_path_factory.mktemp("round")
    with Library(folder / "old") as old, Library(folder / "new") as new:
        import_items(old, rows)
        note = notes.create(old, "Draft", "#tag and a good many words")
        notes.save(old, note, title, text)
        tagging.set_tags(old, [note], add=[tag])
        tagging.set_tags(old, [note], remove=["tag"])
        before = by_uid(old)
        assert export(old, folder / name) == len(before)
        for library, added in ((new, len(before)), (old, 0)):
            report = import_paths(library, [folder / name])
            assert (report.added, report.failures, report.notices) == (added, (), ())
            assert by_uid(library) == before


def test_markdown_reads_well_in_other_programs(library, tmp_path):
    note = notes.create(library, "Trip: day 1")
    picture = notes.attach(library, note, "my map.png", b"png")
    notes.save(library, note, "Trip: day 1", f"#travel {picture}")
    export(library, tmp_path / "out")
    written = (tmp_path / "out" / "Trip day 1.md").read_text()
    (file,) = (tmp_path / "out").glob("Attachments/*/my map.png")
    assert "\ntags:\n- travel\n" in written
    assert written.endswith(f"---\n#travel ![my map.png](Attachments/{file.parent.name}/my%20map.png)")


def test_opml_has_folders_and_no_passwords(library, tmp_path):
    subscriptions.add_subscriptions(library, [Subscription("https://me:secret@example.org/f", "F", "A/B")])
    assert export(library, tmp_path / "out.opml") == 1
    assert "secret" not in (tmp_path / "out.opml").read_text()
    with Library(tmp_path / "new") as new:
        import_paths(new, [tmp_path / "out.opml"])
        (feed,) = new.store.feeds.all()
    assert (feed.url, feed.title, feed.folder) == ("https://example.org/f", "F", "A/B")


def test_gzip(library, tmp_path):
    notes.create(library, "A")
    export(library, tmp_path / "out.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()))["title"] == "A"


@pytest.mark.parametrize(("target", "file"), [("a.jsonl", "a.jsonl"), ("a.opml", "a.opml"), ("", "A.md")])
def test_nothing_is_overwritten_unasked(library, tmp_path, target, file):
    notes.create(library, "A")
    (out := tmp_path / "out").mkdir()
    for name in (file, "other"):
        (out / name).write_text("mine")
    with pytest.raises(FormatError, match="--overwrite"):
        export(library, out / target)
    assert (out / file).read_text() == "mine"
    export(library, out / target, overwrite=True)
    assert {path.name: path.read_text() == "mine" for path in out.iterdir()} == {file: False, "other": True}


@pytest.mark.parametrize("name", ["a.jsonl", "a"])
def test_a_stopped_export_leaves_nothing(library, tmp_path, name):
    import_items(library, [Item(str(number)) for number in range(150)])

    def cancel_midway(step, done=0, total=0):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        export(library, tmp_path / "out" / name, progress=cancel_midway)
    assert list((tmp_path / "out").iterdir()) == []
