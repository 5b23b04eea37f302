import os
import shutil

import pytest

from pim.errors import FeedError
from pim.library.images import cached_image, fetch_image
from pim.library.pages import fetch_article
from pim.library.subscribing import subscribe
from tests.feeds.network import at
from tests.feeds.stored import items
from tests.server import Reply, item, redirect, rss

pytest_plugins = ["tests.feeds.fixtures"]

PNG = b"\x89PNG\r\n\x1a\n" + bytes(400_000)


def follow(library, site, host="127.0.0.1", link=""):
    site.pages |= {"/feed": rss(item("One", link=link)), "/a": PNG, "/b": PNG, "/c": PNG}
    subscribe(library, at(site, host, "/feed"))
    return items(library)[0].id


def test_an_image_is_fetched_once_and_again_after_damage(library, site):
    id, url = follow(library, site), site.url("/a")
    assert cached_image(library, url) is None
    path = fetch_image(library, id, url)
    assert fetch_image(library, id, url) == cached_image(library, url) == path
    path.write_bytes(PNG[:100])
    assert fetch_image(library, id, url).read_bytes() == PNG
    shutil.rmtree(library.cache)
    assert fetch_image(library, id, url).read_bytes() == PNG
    assert site.paths.count("/a") == 3
    assert not {"Cookie", "Referer"} & set(site.requests[-1].headers)


def test_the_least_recently_used_make_room(library, site):
    library.change_settings(image_cache_mb=1)
    id = follow(library, site)
    for age, path in enumerate(("/a", "/b")):
        os.utime(fetch_image(library, id, site.url(path)), (age, age))
    cached_image(library, site.url("/a"))
    fetch_image(library, id, site.url("/c"))
    assert [bool(cached_image(library, site.url(path))) for path in ("/a", "/b", "/c")] == [True, False, True]


def test_images_can_be_switched_off(library, site):
    id = follow(library, site)
    fetch_image(library, id, site.url("/a"))
    library.change_settings(images=False)
    with pytest.raises(FeedError, match="switched off"):
        fetch_image(library, id, site.url("/b"))
    assert (cached_image(library, site.url("/a")), site.paths) == (None, ["/feed", "/a"])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (
            Reply('<svg><image href="file:///a"/></svg>', headers={"Content-Type": "image/png"}),
            "not an image",
        ),
        (Reply(headers={"Content-Length": "30000000"}), "limit of 20 MB"),
        (redirect("file:///a.png"), "other than http"),
    ],
)
def test_what_is_refused(library, site, answer, words):
    site.pages["/x"] = answer
    with pytest.raises(FeedError, match=words):
        fetch_image(library, follow(library, site), site.url("/x"))


def test_a_feed_from_the_internet_shows_no_local_image(library, site, other_site, network):
    id = follow(library, site, "news.example")
    site.pages["/out"] = redirect(other_site.url())
    for url in (other_site.url(), at(other_site, "nas.example"), at(site, "other.example", "/out")):
        with pytest.raises(FeedError, match="private address"):
            fetch_image(library, id, url)
    assert other_site.requests == []
    assert fetch_image(library, id, at(site, "other.example", "/a")).exists()


def test_a_local_feed_shows_local_images_but_its_article_from_outside_does_not(library, site, network):
    id = follow(library, site, "nas.example", link=at(site, "news.example", "/post"))
    assert fetch_image(library, id, at(site, "nas.example", "/a")).exists()
    site.pages["/post"] = Reply("The article.", headers={"Content-Type": "text/plain"})
    fetch_article(library, id)
    with pytest.raises(FeedError, match="private address"):
        fetch_image(library, id, at(site, "nas.example", "/b"))


def test_a_feeds_password_opens_only_its_own_images(library, site, other_site):
    id = follow(library, site, "ada:s3cret@127.0.0.1")
    other_site.pages["/a"] = PNG
    for server in (site, other_site):
        fetch_image(library, id, server.url("/a"))
    assert [bool(server.requests[-1].headers["Authorization"]) for server in (site, other_site)] == [
        True,
        False,
    ]
