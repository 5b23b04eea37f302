from base64 import b64encode

from tests.server import Reply, item, rss

pytest_plugins = ["tests.feeds.fixtures"]

FEED = rss(item("One", link="/post", categories=["bread"]), title="Baking \x1b[31m")
PAGE = Reply("The whole text.", headers={"Content-Type": "text/plain"})


def test_add_refresh_and_list(run, rows, site):
    site.pages["/feed"] = FEED
    assert "Subscribed to" in run("add", site.url("/feed"), "--folder", "A/B", "--categories-as-tags").stderr
    assert "Already subscribed" in run("add", site.url("/feed")).stderr
    (feed,) = rows("feeds")
    assert (feed["url"], feed["folder"], feed["error"]) == (site.url("/feed"), "A/B", None)
    assert "\x1b" not in run("feeds").stdout
    assert rows("search")[0]["tags"] == ["bread"]
    site.pages["/feed"] = rss(item("Two"))
    assert run("refresh").stderr == "No feed is due.\n"
    assert run("refresh", "--all").stderr == "1 new item from 1 feed.\n"


def test_a_bad_address_fails_with_its_cause(run, rows, site):
    assert "nothing at this address" in run("add", site.url("/lost"), status=1).stderr
    assert "beyond this machine" in run("add", "example.org", status=1).stderr
    assert "Only http and https" in run("add", "file:///etc/hosts", status=1).stderr
    assert rows("feeds") == []


def test_refresh_fails_only_when_every_feed_does(run, rows, site):
    for path in ("/a", "/b"):
        site.pages[path] = rss(title=path[1:])
        run("add", site.url(path))
    site.pages["/a"] = Reply(status=503)
    assert "a: The server is busy" in run("refresh", "--all").stderr
    run("refresh", "A", status=1)
    (broken,) = rows("feeds", "--broken")
    assert broken["title"] == "a"
    assert broken["succeeded"].endswith("Z")
    site.pages["/b"] = site.pages["/a"]
    assert run("refresh", "--all", status=1).stderr.startswith("2 feeds: The server is busy")


def test_a_password_is_used_and_never_shown(run, site, tmp_path):
    site.pages["/feed"] = FEED
    address = site.url("/feed").replace("//", "//ada:s3cret@")
    shown = [
        run("add", address),
        run("add", f"{address}/lost", status=1),
        run("feed", "pause", address + "x", status=1),
    ]
    site.pages["/feed"] = Reply(status=401)
    shown += [run("refresh", "--all", status=1), run("feeds", "--json"), run("search", "--json")]
    assert site.requests[-1].headers["Authorization"] == f"Basic {b64encode(b'ada:s3cret').decode()}"
    for name in ("out.opml", "out.jsonl"):
        run("export", tmp_path / name)
        assert "s3cret" not in (tmp_path / name).read_text()
    assert not any("s3cret" in result.output for result in shown)
    run("feed", "options", 1, "--user", "bea", input="p:@%20\n")
    run("refresh", status=1)
    assert site.requests[-1].headers["Authorization"] == f"Basic {b64encode(b'bea:p:@%20').decode()}"


def test_keeping_the_list(run, rows, site):
    site.pages["/feed"] = FEED
    run("add", site.url("/feed"))
    run("feed", "rename", site.url("/feed"), "Bread")
    run("feed", "move", "bread", "A/B")
    run("feed", "folder", "A", "C")
    run("feed", "pause", 1)
    (feed,) = rows("feed", "options", 1, "--full-text")
    assert (feed["title"], feed["folder"], feed["paused"], feed["full_text"]) == ("Bread", "C/B", True, True)
    run("feed", "resume", 1)
    run("feed", "remove", 1)
    assert rows("feeds") == rows("search") == []
    run("undo")
    assert [feed["paused"] for feed in rows("feeds")] == [False]
    assert "no feed “Cake”" in run("feed", "pause", "Cake", status=1).stderr


def test_full_text_and_bookmarks(run, rows, site):
    site.pages |= {"/feed": FEED, "/post": PAGE}
    run("add", site.url("/feed"))
    assert rows("fulltext", 1)[0]["text"] == "The whole text."
    (bookmark,) = rows("bookmark", site.url("/post"))
    assert (bookmark["kind"], bookmark["text"]) == ("bookmark", "The whole text.")
    assert "could not be read" in run("bookmark", site.url("/lost")).stderr
