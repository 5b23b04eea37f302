import pytest

from pim.errors import FeedError, NotFoundError
from pim.library import marks, subscriptions, tagging
from pim.library.refresh import refresh
from pim.library.subscribing import discover, subscribe
from pim.model import Subscription
from tests.feeds.network import at
from tests.feeds.stored import items, titled, titles
from tests.server import Reply, item, redirect, rss

pytest_plugins = ["tests.feeds.fixtures"]

FEED = rss(item("One", guid="1", categories=["bread", "rye"]), item("Two", guid="2", categories=["bread"]))


def page(*links, body=""):
    head = "".join(f'<link rel="Alternate" type="application/rss+xml" href="{link}">' for link in links)
    return f"<!doctype html><html><head><title>Site</title>{head}</head><body>{body}</body></html>"


def folders(library):
    return [feed.folder for feed in library.store.feeds.all()]


@pytest.fixture
def feed(library, site):
    site.pages["/feed"] = FEED
    return subscribe(library, site.url("/feed"), " Food / Baking/").id


def test_subscribing_again_makes_no_copy(library, site, feed):
    site.pages |= {"/old": redirect("/feed", 301), "/": page("/feed")}
    for address in (site.url("/feed"), f"feed://127.0.0.1:{site.port}/feed", site.url("/old"), site.url()):
        assert subscribe(library, address).id == feed
    assert [(each.url, each.folder) for each in library.store.feeds.all()] == [
        (site.url("/feed"), "Food/Baking")
    ]
    assert titles(library) == ["One", "Two"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [(page(), "no feed was found"), (page("/lost"), "nothing at this address"), (Reply(status=500), "fault")],
)
def test_a_failure_stores_nothing(library, site, answer, words):
    site.pages["/"] = answer
    with pytest.raises(FeedError, match=words):
        subscribe(library, site.url())
    assert library.store.reader.is_empty()


def test_discovery_confirms_all_alternates_and_puts_comments_last(library, site):
    site.pages |= {
        "/blog/": page("comments/feed", "broken", "posts", "/moved", "news"),
        "/blog/comments/feed": rss(title="Talk"),
        "/blog/broken": page(),
        "/blog/posts": rss(title="Posts"),
        "/moved": redirect("/blog/posts"),
        "/blog/news": rss(title="News"),
    }
    found = discover(library, site.url("/blog/"))
    assert [each.title for each in found] == ["Posts", "News", "Talk"]
    assert subscribe(library, site.url("/blog/")).title == "Posts"
    assert subscribe(library, site.url("/blog/"), choice=found[1].url).title == "News"


@pytest.mark.parametrize(
    ("home", "path"), [(page(body='<a href="/x/all">RSS</a>'), "/x/all"), (page(), "/index.xml")]
)
def test_feeds_that_a_page_does_not_announce_are_found(library, site, home, path):
    site.pages |= {"/": home, path: FEED}
    assert subscribe(library, site.url()).url == site.url(path)


def test_an_address_without_a_scheme_may_be_plain_http(library, site, network):
    site.pages["/feed"] = FEED
    assert subscribe(library, f"news.example:{site.port}/feed").url == at(site, "news.example", "/feed")


def test_a_page_on_the_internet_cannot_announce_a_local_feed(library, site, other_site, network):
    other_site.pages["/feed"] = FEED
    site.pages["/"] = page(other_site.url("/feed"), at(other_site, "nas.example", "/feed"))
    with pytest.raises(FeedError, match="private address"):
        subscribe(library, at(site, "news.example"))
    assert other_site.requests == []


def test_a_password_opens_the_page_and_its_feed_but_no_other_site(library, site, other_site):
    def guarded(answer):
        return lambda request: answer if request.headers["Authorization"] else Reply(status=401)

    site.pages |= {"/": guarded(page(other_site.url("/feed"), "/feed")), "/feed": guarded(FEED)}
    feed = subscribe(library, site.url().replace("//", "//ada:s3cret@"))
    assert (feed.url, feed.has_password, refresh(library, everything=True).fetched) == (
        site.url("/feed"),
        True,
        1,
    )
    assert other_site.requests[0].headers["Authorization"] is None
    subscriptions.change_address(library, feed.id, site.url("/elsewhere"))
    assert library.store.feeds.get(feed.id).has_password
    subscriptions.change_address(library, feed.id, other_site.url("/feed"))
    assert not library.store.feeds.get(feed.id).has_password


def test_adding_a_list_twice_adds_nothing(library):
    feeds = [Subscription("https://a.org/feed", "Mine", "A/B"), Subscription("http://A.org/feed/", "Twin")]
    assert subscriptions.add_subscriptions(library, feeds) == (1, 1)
    (added,) = library.store.feeds.all()
    subscriptions.pause(library, added.id)
    assert subscriptions.add_subscriptions(library, feeds) == (0, 2)
    assert [(each.title, each.folder, each.paused) for each in library.store.feeds.all()] == [
        ("Mine", "A/B", True)
    ]


def test_a_list_takes_up_a_feed_that_an_import_kept(library):
    kept = subscriptions.keep_feeds(library, {"https://a.org/feed": "", "http://[": ""})
    assert subscriptions.add_subscriptions(library, [Subscription("https://a.org/feed", folder="A")]) == (
        1,
        0,
    )
    feed = library.store.feeds.get(kept["https://a.org/feed"])
    assert (feed.title, feed.folder, feed.paused) == ("a.org", "A", False)
    assert len(refresh(library, [kept["http://["]]).failures) == 1


def test_the_users_name_outlasts_refreshes(library, site, feed):
    subscriptions.rename(library, feed, " My  feed ")
    site.pages["/feed"] = rss(title="Renamed")
    refresh(library, everything=True)
    assert library.store.feeds.get(feed).title == "My feed"
    subscriptions.rename(library, feed, "")
    assert library.store.feeds.get(feed).title == "Renamed"


def test_folders_move_with_their_subfolders(library):
    paths = ["A", "A/B", "A/B/C", "AB"]
    subscriptions.add_subscriptions(
        library, [Subscription(f"https://a.org/{path}", folder=path) for path in paths]
    )
    subscriptions.rename_folder(library, "A", "X/Y")
    assert folders(library) == ["AB", "X/Y", "X/Y/B", "X/Y/B/C"]
    library.store.undo.revert()
    subscriptions.remove_folder(library, "A")
    assert folders(library) == [None, "AB", "B", "B/C"]
    with pytest.raises(NotFoundError):
        subscriptions.remove_folder(library, "A")


def test_categories_count_as_tags_but_never_over_the_user(library, site, feed):
    one = titled(library, "One").id
    tagging.set_tags(library, [one], add=["rye"], remove=["bread"])
    subscriptions.set_categories_as_tags(library, feed, True)
    site.pages["/feed"] = rss(item("Three", categories=["Oats"]))
    refresh(library, everything=True)
    assert {each.title: each.tags for each in items(library)} == {
        "One": ("rye",),
        "Two": ("bread",),
        "Three": ("Oats",),
    }
    subscriptions.set_categories_as_tags(library, feed, False)
    assert [tag for each in items(library) for tag in each.tags] == ["rye"]


def test_unsubscribing_keeps_what_was_touched_and_can_be_undone(library, feed):
    marks.star(library, [titled(library, "One").id])
    before = (library.store.feeds.all(), items(library))
    assert subscriptions.unsubscribe(library, feed) == 1
    assert (library.store.feeds.all(), titles(library)) == ([], ["One"])
    library.store.undo.revert()
    assert (library.store.feeds.all(), items(library)) == before


@pytest.mark.parametrize("purged", [False, True])
def test_subscribing_after_unsubscribing_brings_each_item_once(library, site, feed, purged):
    marks.star(library, [titled(library, "One").id])
    subscriptions.unsubscribe(library, feed)
    if purged:
        library.store.items.delete(library.store.items.marked("dropped"), tombstones=False)
    subscriptions.add_subscriptions(library, [Subscription(site.url("/feed"))])
    refresh(library)
    assert titles(library) == ["One", "Two"]
    assert titled(library, "One").starred


def test_a_new_address_keeps_the_items_and_may_not_be_anothers(library, site, feed):
    site.pages |= {"/new": FEED, "/other": rss(title="Other")}
    other = subscribe(library, site.url("/other"))
    with pytest.raises(FeedError, match="“Other” has that address"):
        subscriptions.change_address(library, feed, other.url)
    subscriptions.change_address(library, feed, site.url("/new"))
    assert (refresh(library).fetched, site.paths[-1], titles(library)) == (1, "/new", ["One", "Two"])
    subscriptions.unsubscribe(library, other.id)
    subscriptions.change_address(library, feed, other.url)
    assert library.store.feeds.get(feed).url == other.url
