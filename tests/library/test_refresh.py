import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pim.errors import CancelledError
from pim.feeds import crowd, parse, parsers, schedule
from pim.library import marks, rules, subscriptions, tagging
from pim.library.importing import import_items
from pim.library.refresh import next_due, refresh
from pim.library.subscribing import subscribe
from pim.model import Item, SavedSearch, Subscription
from tests.feeds.network import at
from tests.feeds.stored import items, titled, titles
from tests.server import Reply, item, redirect, rss

pytest_plugins = ["tests.feeds.fixtures"]

ONE, TWO = item("One", guid="1"), item("Two", guid="2")
MODIFIED = "Tuesday, 11-Jun-24 10:00:00 GMT"


def follow(library, site, page, path="/feed", **options):
    site.pages[path] = page
    return subscribe(library, site.url(path), **options).id


def serve_next(library, site, page):
    site.pages["/feed"] = page
    return refresh(library, everything=True)


def add_many(library, urls):
    subscriptions.add_subscriptions(library, [Subscription(url) for url in urls])


def later(monkeypatch, seconds):
    now = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: now)


def test_an_edit_leaves_the_users_state_and_the_rows_place(library, site):
    follow(
        library,
        site,
        rss(item("Old", guid="1", date="10 Jun 2024"), item("Two", guid="2", date="11 Jun 2024")),
    )
    id = titled(library, "Old").id
    marks.mark_read(library, [id])
    marks.star(library, [id])
    tagging.set_tags(library, [id], add=["mine"])
    report = serve_next(library, site, rss(item("New", guid="1", date="12 Jun 2024", body="More.")))
    edited = items(library)[1]
    assert report.new == []
    assert (edited.id, edited.title, edited.text) == (id, "New", "More.")
    assert (edited.read, edited.starred, edited.tags) == (True, True, ("mine",))


def test_items_sort_on_the_earlier_of_published_and_first_seen(library, site, monkeypatch):
    future = item("Future", date="1 Jan 2200")
    follow(library, site, rss(future, item("Past", date="1 Jan 2020")))
    later(monkeypatch, 60)
    serve_next(library, site, rss(item("Top"), item("Second"), future))
    assert [each.title for each in items(library)] == ["Top", "Second", "Future", "Past"]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        (item("A", guid="1"), item("Edited", guid="1")),
        (item("A", link="http://a.org/1"), item("Edited", link="https://a.org/1")),
        (item("A", guid="1", link="https://a.org/1"), item("A", guid="rewritten", link="https://a.org/1")),
        (item(body="Only text."), item(body="Only text.")),
    ],
)
def test_a_purged_item_does_not_return(library, site, first, again):
    follow(library, site, rss(first))
    marks.trash(library, [items(library)[0].id])
    marks.empty_trash(library)
    serve_next(library, site, rss(TWO, again))
    assert titles(library) == ["Two"]


def test_imported_items_are_matched_and_a_full_text_is_kept(library, site):
    feed, article = site.url("/feed"), "The whole article. " * 30
    import_items(
        library,
        [
            Item("By guid", "Old.", guid="1", feed=feed, starred=True),
            Item("By link", article, url="https://a.org/2", feed=feed),
            Item(text="Only text.", date=1_700_000_000, feed=feed),
        ],
    )
    entries = [item("By guid", guid="1", body="<b>New.</b>"), item(body="Only text.")]
    follow(library, site, rss(*entries, item("By link", guid="2", link="https://a.org/2", body="Teaser.")))
    assert len(items(library)) == 3
    assert (titled(library, "By guid").html, titled(library, "By guid").starred) == ("<b>New.</b>", True)
    assert titled(library, "By link").text == article
    assert [each.paused for each in library.store.feeds.all()] == [False]


def test_validators_are_echoed_kept_through_a_304_and_dropped_in_time(library, site, monkeypatch):
    etag = 'W/"caf\xe9"'
    follow(library, site, Reply(rss(ONE), headers={"ETag": etag, "Last-Modified": MODIFIED}))
    stuck = Reply(rss(ONE, TWO), headers={"ETag": etag})
    for _ in range(2):
        assert serve_next(library, site, stuck).new == []
        sent = site.requests[-1].headers
        assert (sent["If-None-Match"], sent["If-Modified-Since"]) == (etag, MODIFIED)
    later(monkeypatch, schedule.VALIDATORS_LAST + 5)
    assert len(serve_next(library, site, stuck).new) == 1


@pytest.mark.parametrize(("body", "words"), [("<html><p>Back soon", "web page"), ("", "empty")])
def test_a_bad_answer_is_visible_and_changes_nothing(library, site, body, words):
    id = follow(library, site, Reply(rss(ONE), headers={"ETag": "good"}))
    before = library.store.feeds.get(id)
    (failure,) = serve_next(library, site, Reply(body, headers={"ETag": "bad"})).failures
    after = library.store.feeds.get(id)
    assert words in failure.reason
    assert after == replace(before, error=failure.reason, due=after.due)
    serve_next(library, site, rss(ONE))
    assert site.requests[-1].headers["If-None-Match"] == "good"
    assert (titles(library), library.store.feeds.get(id).error) == (["One"], None)


def test_an_unchanged_body_is_not_parsed(library, site, monkeypatch):
    follow(library, site, rss(ONE))
    monkeypatch.delattr(parse, "parse_feed")
    assert refresh(library, everything=True).fetched == 1


@pytest.mark.parametrize(
    ("first", "second", "end", "stored"),
    [
        (301, 308, rss(TWO), "/end"),
        (301, 302, rss(TWO), "/middle"),
        (302, 301, rss(TWO), "/feed"),
        (307, 307, rss(TWO), "/feed"),
        (301, 301, "<html><p>This domain is for sale", "/feed"),
    ],
)
def test_only_permanent_hops_to_a_valid_feed_move_it(library, site, first, second, end, stored):
    id = follow(library, site, rss(ONE))
    site.pages |= {"/middle": redirect("/end", second), "/end": end}
    serve_next(library, site, redirect("/middle", first))
    assert library.store.feeds.get(id).url == site.url(stored)
    assert subscriptions.add_subscriptions(library, [Subscription(site.url("/feed"))]) == (0, 1)


def test_a_move_onto_another_subscription_keeps_both(library, site):
    ids = [follow(library, site, rss(ONE)), follow(library, site, rss(TWO), "/other")]
    assert not serve_next(library, site, redirect("/other", 301)).failures
    assert [library.store.feeds.get(id).url for id in ids] == [site.url("/feed"), site.url("/other")]


def test_a_move_does_not_take_the_password_elsewhere(library, site, other_site):
    site.pages["/feed"] = other_site.pages["/feed"] = rss(ONE)
    subscribe(library, site.url("/feed").replace("//", "//ada:s3cret@"))
    for _ in range(2):
        serve_next(library, site, redirect(other_site.url("/feed"), 301))
    assert [request.headers["Authorization"] for request in other_site.requests] == [None, None]


def test_gone_pauses_visibly(library, site):
    id = follow(library, site, rss(ONE))
    serve_next(library, site, Reply(status=410))
    feed = library.store.feeds.get(id)
    assert feed.paused
    assert "removed this for good" in feed.error
    assert (serve_next(library, site, rss(TWO)).fetched, next_due(library)) == (0, None)
    subscriptions.pause(library, id, paused=False)
    assert len(refresh(library).new) == 1


def test_other_failures_back_off_and_retry(library, site, monkeypatch):
    follow(library, site, rss(ONE))
    later(monkeypatch, 0)
    waits = []
    for status in (404, 500, 403):
        serve_next(library, site, Reply(status=status))
        waits.append(next_due(library) - int(time.time()))
    assert waits == [1800, 3600, 7200]
    site.pages["/feed"] = rss(TWO)
    assert refresh(library).summary() == "No feed is due."
    later(monkeypatch, 7200)
    assert refresh(library).summary() == "1 new item from 1 feed."


def test_retry_after_holds_for_the_host_and_across_refreshes(library, site, other_site, monkeypatch):
    first = follow(library, site, rss(ONE))
    follow(library, site, rss(TWO), "/second")
    follow(library, other_site, rss(TWO))
    site.pages["/feed"] = Reply(status=429, headers={"Retry-After": "7200"})
    refresh(library, [first])
    site.requests.clear()
    report = serve_next(library, site, rss(ONE))
    assert (site.requests, report.fetched) == ([], 1)
    assert [failure.reason for failure in report.failures] == ["The server asked us to wait 2 hours."] * 2
    later(monkeypatch, 7201)
    assert refresh(library, everything=True).fetched == 3


def test_too_many_requests_without_a_time_ends_that_hosts_turn(library, site):
    site.pages |= {f"/{n}": Reply(status=429) for n in range(20)}
    add_many(library, map(site.url, site.pages))
    assert len(refresh(library).failures) == 20
    assert len(site.requests) <= crowd.PER_HOST


@pytest.mark.parametrize(
    "page",
    [rss(ONE, extra="<ttl>600</ttl>"), Reply(rss(ONE), headers={"Cache-Control": "public, max-age=36000"})],
)
def test_the_publishers_wish_sets_the_next_fetch(library, site, monkeypatch, page):
    later(monkeypatch, 0)
    follow(library, site, page)
    refresh(library, everything=True)
    assert next_due(library) == int(time.time()) + 36_000
    library.change_settings(refresh_minutes=0)
    assert next_due(library) is None


def test_few_requests_go_to_one_host_at_once(library, site):
    inside, most = [], []

    def page(_):
        inside.append(1)
        most.append(len(inside))
        time.sleep(0.02)
        inside.pop()
        return rss(ONE)

    site.pages |= {f"/{n}": page for n in range(20)}
    add_many(library, map(site.url, site.pages))
    assert refresh(library).fetched == 20
    assert max(most) <= crowd.PER_HOST


def test_a_hanging_feed_holds_up_no_other_and_a_cancel_keeps_them(library, site):
    release = threading.Event()
    site.pages |= {"/hangs": lambda _: release.wait(30) and b"", "/bad": b"nonsense", "/good": rss(ONE)}
    add_many(library, map(site.url, site.pages))
    rules.save(library, SavedSearch("All", "one", star=True))

    def progress(step, done=0, total=0):
        if (done, total) == (2, 3):
            raise CancelledError

    with pytest.raises(CancelledError):
        refresh(library, progress=progress)
    release.set()
    assert titles(library) == ["One"]
    refresh(library)
    assert site.paths.count("/good") == 1
    assert titled(library, "One").starred


def test_being_offline_is_one_message(library, site, network):
    site.pages |= {f"/{n}": rss(ONE) for n in range(10)}
    add_many(
        library, [at(site, host, path) for host in ("news.example", "other.example") for path in site.pages]
    )
    network.is_down = True
    report = refresh(library)
    assert report.summary().startswith("You seem to be offline.")
    assert report.failures == []
    assert not any(feed.error for feed in library.store.feeds.all())
    assert 0 < next_due(library) - time.time() <= schedule.WHILE_OFFLINE


def test_vanished_hosts_are_not_mistaken_for_being_offline(library, site, network):
    site.pages["/"] = rss(ONE)
    add_many(library, ["http://gone.example/", "http://lost.example/", at(site, "news.example")])
    report = refresh(library)
    assert (report.offline, len(report.failures), report.fetched) == (None, 2, 1)
    report = refresh(library, [failure.feed for failure in report.failures])
    assert (report.offline, len(report.failures)) == (None, 2)


def test_a_feed_from_the_internet_cannot_turn_into_a_local_one(library, site, network):
    site.pages["/"] = rss(ONE)
    subscribe(library, at(site, "news.example"))
    network.names["news.example"] = "127.0.0.1"
    (failure,) = refresh(library, everything=True).failures
    assert "private address" in failure.reason
    assert "127.0.0.1" not in network.connected


def test_refreshes_at_once_make_no_copies_and_fetch_what_is_due_once(library, site):
    site.pages |= {f"/{n}": Reply(rss(ONE, TWO), delay=0.02) for n in range(8)}
    add_many(library, map(site.url, site.pages))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: refresh(library), range(3)))
        assert len(site.requests) == 8
        site.pages |= dict.fromkeys(site.pages, rss(item("Three"), ONE))
        reports = list(pool.map(lambda _: refresh(library, everything=True), range(3)))
    assert (len(items(library)), sum(len(report.new) for report in reports)) == (24, 8)


def test_a_feed_unsubscribed_during_its_fetch_stays_away(library, site):
    id = follow(library, site, rss(ONE))

    def page(_):
        subscriptions.unsubscribe(library, id)
        return rss(TWO)

    serve_next(library, site, page)
    assert items(library) == []


def test_helpers_parse_as_this_process_does(library, site, monkeypatch):
    monkeypatch.setattr(parsers, "ALONE_BYTES", 0)
    site.pages |= {"/a": rss(item("Café", body="<b>x</b>", categories=["c"])), "/b": b"nonsense"}
    add_many(library, map(site.url, site.pages))
    (failure,) = refresh(library).failures
    assert failure.reason == "This is not an RSS, Atom or JSON feed."
    assert [(each.title, each.html, each.categories) for each in items(library)] == [
        ("Café", "<b>x</b>", ("c",))
    ]


@pytest.mark.skipif(os.name == "nt", reason="passes a file descriptor on")
def test_helpers_end_with_a_killed_parent():
    """Each helper inherits a pipe, which comes to its end only when the last of them has."""
    script = """if True:
        import functools, os, subprocess, time
        from pim.feeds.parsers import Parsers
        subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
        parsers = Parsers(expected=True)
        print("started", flush=True)
        time.sleep(60)
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as parent:
        assert parent.stdout.readline() == "started\n"
        parent.kill()
        assert parent.communicate(timeout=50)[0] == ""
