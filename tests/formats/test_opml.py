import io
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.formats import opml
from pim.model import Subscription

URL = "https://example.org/feed"


@pytest.mark.parametrize(
    ("outline", "title"),
    [
        (f'<OUTLINE TITLE="A" XMLURL="{URL}"></OUTLINE>', "A"),
        (f"<outline text='It's' xmlUrl = '{URL}' />", "It's"),
        (f'<outline text="The "Daily" News" xmlUrl="{URL}"/>', 'The "Daily" News'),
        (f'<outline text="a &> b" description="<a href="x" rel="y">z</a><br/>" xmlUrl="{URL}"/>', "a &> b"),
        (f'<outline text="&#233;&eacute;&amp;lt;&notit;" xmlUrl=" {URL}\n"/>', "éé&lt;&notit;"),
        (f'<!-- <outline xmlUrl="https://example.org/old"/> --><outline text="A" xmlUrl="{URL}"/>', "A"),
    ],
)
def test_outlines_as_programs_write_them(load_file, outline, title):
    found = load_file("a.xml", f'<opml><body><outline text="F">{outline}{outline}</outline></body></opml>')
    assert (found.feeds, found.failures) == ([Subscription(URL, title, "F")] * 2, [])


def test_faults_are_named(load_file):
    found = load_file("a.opml", f'<opml><outline type="rss" text="Lost"/><outline xmlUrl="{URL}"/><outl')
    assert found.feeds == [Subscription(URL)]
    assert "Lost" in found.failures[0] and "ends before" in found.failures[1]


names = st.text("a é\"'<>&;=!-", min_size=1).map(lambda name: " ".join(name.split()) or "a")
urls = st.sampled_from([URL, f"{URL}?a=1&copy=2&amp;b"])
folders = st.lists(names, max_size=3).map(lambda levels: "/".join(levels) or None)


@given(st.lists(st.builds(Subscription, urls, names, folders), max_size=5))
def test_what_is_written_is_xml_and_is_read(tmp_path_factory, feeds):
    stream, path = io.BytesIO(), tmp_path_factory.getbasetemp() / "written.opml"
    opml.write(feeds, stream)
    path.write_bytes(stream.getvalue())
    assert len(ElementTree.parse(path).findall(".//*[@xmlUrl]")) == len(feeds)
    assert sorted(opml.read(path), key=repr) == sorted(feeds, key=repr)
