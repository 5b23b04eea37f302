import json
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pim.errors import FeedError
from pim.feeds.dates import parse_date
from pim.feeds.parse import parse_feed
from pim.model import Enclosure
from tests.server import item, rss

URL = "https://example.org/feeds/main.xml"
XHTML = 'type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"'


def atom(*entries):
    inner = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Feed</title>{inner}</feed>'.encode()


def items(data, content_type=None):
    return parse_feed(data, URL, content_type).items


def only(xml):
    (found,) = items(xml if isinstance(xml, bytes) else rss(f"<item>{xml}</item>"))
    return found


@pytest.mark.parametrize(
    ("data", "content_type"),
    [
        (b"\xef\xbb\xbf\r\n " + rss(item("Café “x”")), None),
        (b"\n" + rss(item("Café “x”")).decode().replace("utf-8", "ISO-8859-1").encode("cp1252"), None),
        (rss(item("Café “x”")).decode().replace("utf-8", "utf-16").encode("utf-16"), None),
        (rss(item("Café “x”")).decode().encode("cp1252"), "text/xml; charset=windows-1252"),
        (rss(item("Café “x”", body="STRAY")).replace(b"STRAY", b"\x92"), "text/xml"),
        (b"<br /><b>Warning</b>: late headers\n" + rss(item("Café “x”")) + b"<!-- cache --><p>junk", None),
        (rss(item("Caf\x00é\x0b“x”\x1b")), None),
        (rss("<item><title>Caf&eacute;&nbsp;&#147;x&#x94;&#1;</title></item>"), None),
        (b'<!DOCTYPE rss [<!ENTITY e "&#233;">]>' + rss("<item><title>Caf&e; “x”</title></item>"), None),
    ],
)
def test_text_survives_bytes_and_references(data, content_type):
    assert [each.title for each in items(data, content_type)] == ["Café “x”"]


def test_repairs_leave_the_rest_alone():
    found = only(
        "<title>1 < 2 &#xD83D;&#xDE00; &#xD800; &#99999999; Q&A &unknown;</title>"
        "<link>https://a.org/?a=1&copy=2&amp;reg=3</link>"
        '<description><![CDATA[<a href="https://a.org/?x&amp;y">R&amp;D</a>]]></description>'
    )
    assert found.title == "1 < 2 😀 � � Q&A &unknown;"
    assert found.url == "https://a.org/?a=1&copy=2&reg=3"
    assert found.html == '<a href="https://a.org/?x&amp;y">R&amp;D</a>'


@pytest.mark.parametrize(
    "bad",
    [
        "<item><title>Bad</title><description>one<br>two <b>three</description></item>",
        "<item><title>Bad</title><description>never closed</item>",
        "<item><title>Bad</title><odd:thing/><pubDate>soon</pubDate><link>http://[</link></item>",
        "<item><title>Bad</title><enclosure url=x length=big></item>",
        "<item><title>Bad</title></category></item>",
        "<item><title>Bad</title>",
    ],
)
def test_one_bad_entry_costs_no_other(bad):
    good = [item(f"R&D <{n}>", link=f"https://a.org/?n={n}&copy=1", body="<p>a &lt; b</p>") for n in "12"]
    first, middle, last = items(rss(good[0], bad, good[1]))
    assert (first.title, middle.title, last.title) == ("R&D <1>", "Bad", "R&D <2>")
    assert (last.url, last.html) == ("https://a.org/?n=2&copy=1", "<p>a &lt; b</p>")


def test_a_cut_off_feed_gives_its_whole_entries():
    data = rss(item("One"), item("Two", body="It ends here."))
    assert [each.title for each in items(data[: data.index(b"ends")])] == ["One"]


def test_outside_entities_are_not_read(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert only(doctype.encode() + rss("<item><title>a &x;</title></item>")).title == "a &x;"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b" \n", "empty"),
        (b"<!DOCTYPE html><html><head><title>x</title></head><body><rss></rss></body>", "web page"),
        (b'<opml version="2.0"><body/></opml>', "OPML"),
        (b'{"error": "no"}', "not a JSON Feed"),
        (b'{"version": "https://jsonfeed.org/version/1", "items": [{', "cut short"),
        (b"<rss><channel><title>x</title><item><tit", "cut short"),
        (b"/etc/hosts", "not an RSS"),
        (b"<error><code>5</code></error>", "not an RSS"),
    ],
)
def test_what_is_no_feed_says_what_it_is(data, words):
    with pytest.raises(FeedError, match=words):
        items(data)


def test_a_feed_may_be_empty():
    assert items(rss()) == items(atom()) == []


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("The <details> element", "The <details> element"),
        ("<details> and </details>", "<details> and </details>"),
        ("Why <br> and Vec<T> and <b> matter", "Why <br> and Vec<T> and <b> matter"),
        ("<em>New:</em> <a href='x'><b>the</b></a> <dialog> tag", "New: the <dialog> tag"),
        ("It&amp;#8217;s &lt;b&gt; &amp;amp; more", "It’s <b> & more"),
        ("?a=1&copy=2 &notes;", "?a=1&copy=2 &notes;"),
        ("Two\n  lines", "Two lines"),
    ],
)
def test_rss_titles(written, shown):
    assert only(f"<title>{escape(written)}</title>").title == shown


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        ("<title>Use &lt;b&gt;bold&lt;/b&gt; and &amp;amp; here</title>", "Use <b>bold</b> and &amp; here"),
        ("<title>Menus &amp;amp; Lists</title>", "Menus & Lists"),
        ('<title type="text">It&amp;#8217;s &lt;details&gt;</title>', "It’s <details>"),
        ('<title type="html">&lt;i&gt;A&lt;/i&gt; &amp;lt;details&amp;gt;</title>', "A <details>"),
        ('<title type="html">The &lt;details&gt; element</title>', "The <details> element"),
        (f"<title {XHTML}>A <b>b</b> &lt;c&gt;</div></title>", "A b <c>"),
        ("<source><title>Other</title></source><title>Own</title>", "Own"),
    ],
)
def test_atom_titles(xml, shown):
    assert only(atom(xml)).title == shown


def test_a_missing_title_is_the_first_words():
    found = only(f"<title/><description>{escape('<p>Saw a <b>heron</b>.</p>' + 'word ' * 40)}</description>")
    assert found.title.startswith("Saw a heron. word word")
    assert found.title.endswith("word…")
    assert len(found.title) <= 81


ARTICLE = "The whole article, which goes on for some time."
CAPTION = f"<media:description>{'A very long caption. ' * 9}</media:description>"


@pytest.mark.parametrize(
    "xml",
    [
        f"<description>Short.</description><content:encoded>{ARTICLE}</content:encoded>",
        f"<content:encoded>Listen!</content:encoded><description>{ARTICLE}</description>",
        f"<description>{ARTICLE} Read on.</description><content:encoded>{ARTICLE}</content:encoded>",
        f"<itunes:summary>A teaser.</itunes:summary><description>{ARTICLE}</description>",
        f"<description>Episode 4</description><itunes:summary>{ARTICLE}</itunes:summary>",
        f"<media:content url='a'>{CAPTION}</media:content><description>{ARTICLE}</description>",
        f"<description/><media:group><media:description>{ARTICLE}</media:description></media:group>",
        f"<description>&amp;lt;p&amp;gt;{ARTICLE}&amp;lt;/p&amp;gt;</description>",
        f"<description><p>{ARTICLE}</p></description>",
        f'<encoded xmlns="http://purl.org/rss/1.0/modules/content/">{ARTICLE}</encoded>',
    ],
)
def test_the_article_is_chosen_among_all_bodies(xml):
    assert only(f"<title>T</title>{xml}").text == ARTICLE


def test_atom_bodies_are_read_by_their_type():
    assert only(atom("<content>a &lt;b&gt; c\nd</content>")).html == "<p>a &lt;b&gt; c<br>d</p>"
    assert only(atom("<summary>&lt;p&gt;Mislabelled&lt;/p&gt;</summary>")).text == "Mislabelled"
    assert only(atom('<title>T</title><content type="image/png">AAAA</content>')).text == ""
    assert only(atom('<content type="text/html" mode="base64">PHA+SGk8L3A+</content>')).html == "<p>Hi</p>"
    found = only(atom(f"<summary {XHTML}><details><summary>a</summary>b<br/>&lt;c</details></div></summary>"))
    assert found.text == "a\nb\n<c"


def test_relative_addresses_start_from_the_base_or_the_link():
    body = escape('<img src="a.png">')
    first, second = items(
        atom(
            f'<link href="https://a.org/x/y"/><content type="html" xml:base="https://b.org/z/">{body}</content>',
            f'<link href="https://a.org/x/z"/><content type="html">{body}</content>',
        )
    )
    assert (first.html, second.html) == (
        '<img src="https://b.org/z/a.png">',
        '<img src="https://a.org/x/a.png">',
    )
    assert only("<link>/post</link>").url == "https://example.org/post"
    assert (
        only(rss(item(link="/post"), extra="<link>https://site.org/</link>")).url == "https://site.org/post"
    )


@pytest.mark.parametrize(
    ("xml", "guid", "link"),
    [
        ("<guid>12345</guid>", "12345", None),
        ("<guid>tag:a.org,2024:1</guid>", "tag:a.org,2024:1", None),
        ('<guid isPermaLink="false">https://a.org/?p=1</guid>', "https://a.org/?p=1", None),
        ("<guid>https://a.org/1</guid>", "https://a.org/1", "https://a.org/1"),
        ("<guid>https://a.org/1</guid><link>https://a.org/2</link>", "https://a.org/1", "https://a.org/2"),
        ("<link> www.a.org/1 </link>", None, "https://www.a.org/1"),
        ("<link>javascript:alert(1)</link>", None, None),
    ],
)
def test_guids_and_links(xml, guid, link):
    found = only(f"<title>T</title>{xml}")
    assert (found.guid, found.url) == (guid, link)


@pytest.mark.parametrize(
    ("xml", "categories"),
    [
        ("<category>a, b,,A</category>", ("a", "b")),
        ("<category>Washington, D.C.</category><category>US</category>", ("Washington, D.C.", "US")),
        ("<category>Warhammer 40,000</category>", ("Warhammer 40,000",)),
        ("<dc:subject>linux</dc:subject><slash:section>tech</slash:section>", ("linux", "tech")),
        ('<category term="c-17" label="Bread"/><category term="rye"/>', ("Bread", "rye")),
        ('<category domain="https://a.org/"><![CDATA[Q&amp;A]]></category>', ("Q&A",)),
        ('<category scheme="http://schemas.google.com/g/2005#kind" term="http://a.org/#post"/>', ()),
    ],
)
def test_categories(xml, categories):
    assert only(f"<title>T</title>{xml}").categories == categories


def test_enclosures_are_offered_once_and_only_from_the_web():
    found = only(
        '<link>https://a.org/1</link><enclosure url="https://a.org/1.mp3" type="audio/mpeg" length="12"/>'
        '<media:content url="https://a.org/1.mp3" type="audio/mpeg"/><enclosure url="file:///a.mp3"/>'
        '<media:content url="https://a.org/1.mp4" medium="video" fileSize="n/a"/>'
    )
    assert found.enclosures == (
        Enclosure("https://a.org/1.mp3", "audio/mpeg", 12),
        Enclosure("https://a.org/1.mp4"),
    )


def test_dates_follow_the_feeds_habit_and_prefer_publication():
    first, _ = items(rss(item("A", date="06/11/2024"), item("B", date="25/10/2024")))
    assert first.date == parse_date("2024-11-06")
    found = only(atom("<title>T</title><updated>2024-06-12</updated><published>2024-06-11</published>"))
    assert found.date == parse_date("2024-06-11")


def test_authors():
    assert only("<title>T</title><author>ada@a.org (Ada L.)</author>").author == "Ada L."
    assert (
        only(
            atom("<title>T</title>" + "<author><name>A</name></author><author><name>B</name></author>")
        ).author
        == "A, B"
    )


def test_only_identical_entries_and_atom_revisions_collapse():
    same = {"guid": "g", "link": "https://a.org/"}
    assert len(items(rss(item("A", **same), item("A", **same), item("B", **same)))) == 2
    revision = (
        '<id>{}</id><link href="https://a.org/{}"/><title>{}</title><updated>2024-06-{}</updated>'.format
    )
    found = items(
        atom(revision("g", 1, "Old", 10), revision("g", 1, "New", 12), revision("g", 2, "Other", 11))
    )
    assert [each.title for each in found] == ["New", "Other"]
    assert len(items(atom(revision("", 1, "A", 10), revision("", 1, "B", 12)))) == 2


def test_rss_1_and_prefixed_atom():
    rdf = (
        b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
        b"<channel><title>Feed</title></channel><image><title>Logo</title></image>"
        b'<item rdf:about="urn:1"><title>One</title><dc:date>2024-06-11</dc:date></item></rdf:RDF>'
    )
    feed = parse_feed(rdf, URL)
    assert (feed.title, feed.items[0].guid, feed.items[0].date) == ("Feed", "urn:1", parse_date("2024-06-11"))
    prefixed = (
        b'<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:title>One</a:title></a:entry></a:feed>'
    )
    assert only(prefixed).title == "One"


def test_json_feed_passes_over_what_has_the_wrong_type():
    good = {
        "id": 7,
        "external_url": "https://a.org/",
        "content_html": "<p>Hi \ud800</p>",
        "authors": [{"name": "Ada"}, 5],
        "attachments": [{"url": "/a.mp3", "mime_type": "audio/mpeg"}],
    }
    odd = {"id": None, "title": "Odd", "tags": {"a": 1}, "url": [], "date_published": True}
    feed = {"version": "https://jsonfeed.org/version/1.1", "items": [None, good, "x", odd]}
    first, second = items(json.dumps(feed).encode())
    assert (first.guid, first.url, first.author, first.text) == ("7", "https://a.org/", "Ada", "Hi ?")
    assert first.enclosures == (Enclosure("https://example.org/a.mp3", "audio/mpeg"),)
    assert (second.title, second.guid, second.url, second.categories) == ("Odd", None, None, ())


NAMES = (
    "item entry title link guid author name category description content source image enclosure media:group"
)
PIECES = [
    *(
        form.format(name)
        for name in NAMES.split()
        for form in ("<{}>", "</{}>", "<{} href='x' type='html'/>")
    ),
    *("<![CDATA[", "]]>", "<!--", "<!", "<![", "<?", "&", "&#xD800;", "&#x;", "<", "text", " xml:base='//['"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_damage_gives_items_or_a_clear_error(damage):
    with suppress(FeedError):
        assert items(rss(item("First"), damage))[0].title == "First"
