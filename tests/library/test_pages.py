import pytest

from pim.errors import FeedError
from pim.library import browse, rules, subscriptions
from pim.library.pages import fetch_article, save_bookmark
from pim.library.refresh import refresh
from pim.library.subscribing import subscribe
from pim.model import Kind, SavedSearch
from tests.feeds.network import at
from tests.feeds.stored import items, titled
from tests.server import Reply, item, redirect, rss

pytest_plugins = ["tests.feeds.fixtures"]

PARAGRAPHS = "".join(
    f"<p>Walk {n} went along the canal, where a kingfisher dived again and again.</p>" for n in range(9)
)
PAGE = f"""<!doctype html><html><head><title>Canal notes</title></head><body>
<nav><a href="/">Home menu</a></nav>
<article><h1>Canal notes</h1>{PARAGRAPHS}<p>See <a href="map">the map</a> for the way.</p><img src="bird.jpg">
<pre><code>count = 1
  more = 2</code></pre><table><tr><th>Bird</th><th>Seen</th></tr><tr><td>Heron</td><td>3</td></tr></table>
<script>track()</script></article><footer>Footer words</footer></body></html>"""


def follow(library, site, link, host="127.0.0.1"):
    site.pages |= {"/feed": rss(item("Walk", guid="1", link=link, body="A teaser.")), "/posts/1": PAGE}
    subscribe(library, at(site, host, "/feed"))
    return titled(library, "Walk").id


def test_the_full_article_is_searched_and_outlasts_edits(library, site):
    id = follow(library, site, site.url("/posts/1"))
    fetch_article(library, id)
    site.pages["/feed"] = rss(item("Edited", guid="1", body="Another teaser."))
    refresh(library, everything=True)
    library.index.sync()
    assert list(browse.find(library, "kingfisher")) == [id]
    article = titled(library, "Edited")
    assert f'<a href="{site.url("/posts/map")}">' in article.html
    assert f'<img src="{site.url("/posts/bird.jpg")}">' in article.html
    assert "count = 1\n  more = 2\nBird Seen\nHeron 3" in article.text
    assert not any(words in article.html for words in ("Home menu", "Footer words", "track()"))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Reply(status=404), "nothing at this address"),
        ("<html><body></body></html>", "No article"),
        (Reply(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}), "a file"),
        ("<html><body><p>Pay.</p></body></html>", "shows less|No article"),
        (Reply(headers={"Content-Length": "20000000"}), "limit of 10 MB"),
        ("<i>" * 100_001, "100,000 tags"),
    ],
    ids=range(6),
)
def test_a_page_that_cannot_be_read_changes_nothing(library, site, answer, words):
    site.pages["/bad"] = answer
    id = follow(library, site, site.url("/bad"))
    with pytest.raises(FeedError, match=words):
        fetch_article(library, id)
    assert titled(library, "Walk").text == "A teaser."


def test_a_feed_may_always_want_the_article_and_rules_see_it(library, site):
    follow(library, site, site.url("/posts/1"))
    subscriptions.set_full_text(library, library.store.feeds.all()[0].id, True)
    rules.save(library, SavedSearch("Birds", "kingfisher", star=True))
    site.pages["/feed"] = rss(
        item("New", guid="2", link="/posts/1"), item("Lost", guid="3", link="/x", body="Short.")
    )
    refresh(library, everything=True)
    refresh(library, everything=True)
    assert [(each.title, each.starred, len(each.text) > 100) for each in items(library)] == [
        ("New", True, True),
        ("Lost", False, False),
        ("Walk", False, False),
    ]
    assert site.paths.count("/x") == 1


@pytest.mark.parametrize("by_redirect", [False, True])
def test_a_link_from_the_internet_cannot_lead_inwards(library, site, other_site, network, by_redirect):
    site.pages["/out"] = redirect(other_site.url())
    link = at(site, "other.example", "/out") if by_redirect else other_site.url()
    with pytest.raises(FeedError, match="private address"):
        fetch_article(library, follow(library, site, link, "news.example"))
    assert other_site.requests == []


def test_a_bookmark_has_its_pages_text_and_no_copy(library, site):
    site.pages["/posts/1"] = PAGE
    saved = save_bookmark(library, site.url("/posts/1#end"))
    assert save_bookmark(library, site.url("/posts/1#end")) == saved
    (bookmark,) = items(library)
    assert (bookmark.kind, bookmark.title, bookmark.url) == (
        Kind.BOOKMARK,
        "Canal notes",
        site.url("/posts/1#end"),
    )
    assert (saved.problem, "kingfisher" in bookmark.text) == (None, True)


def test_a_bookmark_is_kept_when_its_page_cannot_be_read(library, site):
    saved = save_bookmark(library, site.url("/later").replace("//", "//ada:s3cret@"))
    assert "nothing at this address" in saved.problem
    assert titled(library, site.url("/later")).id == saved.id
    site.pages["/later"] = PAGE
    assert save_bookmark(library, site.url("/later")).problem is None
    assert titled(library, "Canal notes").id == saved.id
