from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.errors import FeedError
from pim.feeds.addresses import feed_address, shares_login, web_link
from pim.feeds.guard import is_this_machine, reach_of, written_addresses
from pim.model import Reach


@pytest.mark.parametrize(
    ("typed", "url", "login"),
    [
        (" example.org/feed \n", "https://example.org/feed", None),
        ("feed://example.org/a b", "https://example.org/a%20b", None),
        ("feed:http://example.org/", "http://example.org/", None),
        ("<HTTPS://Example.ORG:443/Feed#top>", "https://example.org/Feed", None),
        ("localhost:8080/rss", "http://localhost:8080/rss", None),
        ("http://[::1]:81/", "http://[::1]:81/", None),
        ("https://example.org/@ada.rss", "https://example.org/@ada.rss", None),
        ("example.org:8443/@ada", "https://example.org:8443/@ada", None),
        ("https://example.org/rss?to=a@b.org", "https://example.org/rss?to=a@b.org", None),
        ("https://ada:s3cret@example.org/", "https://example.org/", "ada:s3cret"),
        ("ada@mail.org:p@ss@example.org/", "https://example.org/", "ada@mail.org:p@ss"),
        ("https://ada:a/b#c?d@example.org/", "https://example.org/", "ada:a/b#c?d"),
    ],
)
def test_typed_addresses(typed, url, login):
    assert feed_address(typed) == (url, login)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "two words",
        "file:///etc/hosts",
        "ftp://ada:s3cret@example.org",
        "http://ada:s3cret@x:port/",
        "http://[",
    ],
)
def test_other_things_are_refused_without_their_password(typed):
    with pytest.raises(FeedError) as refusal:
        feed_address(typed)
    assert "s3cret" not in str(refusal.value)


@given(st.text("htps:/@[]#?.%\\ a1é", max_size=24))
def test_any_text_gives_a_web_address_or_none(text):
    assert (web_link(text, "http://example.org/") or "http").startswith("http")
    with suppress(FeedError):
        assert feed_address(text)[0].startswith("http")


def test_a_login_stays_on_its_origin_or_moves_up_to_https():
    assert shares_login("http://a.org/x", "http://A.org:80/y")
    assert shares_login("http://a.org/x", "https://a.org/x")
    for other in ("http://a.org/", "https://a.org:444/", "https://www.a.org/", "https://a.org.b.org/"):
        assert not shares_login("https://a.org/", other)


@pytest.mark.parametrize(
    ("reach", "hosts"),
    [
        (
            Reach.MACHINE,
            "127.0.0.1 127.1 0x7f.1 2130706433 0.0.0.0 :: ::1 ::ffff:127.0.0.1 a.localhost localhost.",
        ),
        (Reach.NETWORK, "10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 fe80::1 fd00::1"),
        (Reach.NETWORK, "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"),
        (Reach.INTERNET, "93.184.216.34 2606:2800:220:1::1 64:ff9b::5db8:d822"),
    ],
)
def test_how_far_in_an_address_lies(reach, hosts):
    for host in hosts.split():
        assert {reach_of(address) for address in written_addresses(host)} == {reach}, host


def test_a_name_that_only_looks_local_is_not():
    assert not is_this_machine("127.0.0.1.example.org")
    assert not is_this_machine("notlocalhost")
