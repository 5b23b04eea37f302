import gzip
import shutil
import ssl
import subprocess
import sys
import time
import zlib
from base64 import b64encode
from email.utils import formatdate

import pytest

from pim.errors import CancelledError, FeedError
from pim.feeds import fetch, transport
from pim.feeds.fetch import Fetcher, Request
from pim.model import Reach
from pim.settings import Settings
from tests.feeds.network import PRIVATE, PUBLIC, Network, at
from tests.server import Reply, Server, redirect

BODY = b"<rss>" + b"words " * 5000


@pytest.fixture(autouse=True)
def network(monkeypatch):
    return Network(monkeypatch)


@pytest.fixture
def site():
    with Server({"/": BODY}) as server:
        yield server


def get(url, reach=Reach.MACHINE, settings=None, check=lambda: None, **options):
    return Fetcher(settings or Settings(), {}, check).get(Request(url, reach, **options))


def dripping(_):
    def chunks():
        for _ in range(500):
            time.sleep(0.01)
            yield b" "

    return Reply(chunks())


def test_a_request_is_honest_and_carries_nothing_else(site):
    site.pages["/a"] = Reply(status=302, headers={"Location": "/", "Set-Cookie": "id=1"})
    assert get(at(site, "news.example", "/a")).body == BODY
    headers = site.requests[-1].headers
    assert headers["User-Agent"].startswith("Eigentag/")
    assert headers["Host"] == f"news.example:{site.port}"
    assert sorted(headers) == ["Accept", "Accept-Encoding", "Connection", "Host", "User-Agent"]


def test_addresses_beyond_ascii(site, network):
    network.names["xn--bcher-kva.example"] = PUBLIC
    site.pages |= {"/%C3%A4%20b?q=%2F": redirect("/é".encode().decode("latin-1")), "/%C3%A9": BODY}
    assert get(at(site, "bücher.example", "/ä b?q=%2F")).body == BODY


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(BODY) + b"junk"),
        ("deflate", zlib.compress(BODY)),
        ("deflate", zlib.compress(BODY, wbits=-15)),
        ("gzip", BODY),
        ("utf-8", BODY),
    ],
    ids=range(5),
)
def test_packed_bodies(site, encoding, body):
    site.pages["/"] = Reply(body, headers={"Content-Encoding": encoding})
    assert get(site.url()).body == BODY


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (Reply(status=404), "nothing at this address"),
        (Reply(status=401), "user name and password"),
        (Reply(status=502), "fault of its own"),
        (Reply(status=304), "turned the request down"),
        (Reply(status=429, headers={"Retry-After": "3600"}), "asked us to wait an hour"),
        (Reply(status=503, headers={"Retry-After": "9" * 50}), "asked us to wait 24 hours"),
        (Reply(status=503, headers={"Retry-After": "soon"}), "busy"),
        (Reply(b"short", headers={"Content-Length": "99"}), "broke off"),
        (Reply(gzip.compress(BODY)[:-20], headers={"Content-Encoding": "gzip"}), "damaged"),
        (redirect("/"), "redirects more than 10 times"),
        (redirect("file:///etc/hosts"), "other than http"),
        (redirect("http://["), "other than http"),
        (redirect("http://nowhere.example/"), "nowhere.example can't be found"),
    ],
)
def test_failures_are_in_plain_words(site, page, words):
    site.pages["/"] = page
    with pytest.raises(FeedError, match=words):
        get(site.url())


def test_retry_after_may_be_a_date(site):
    site.pages["/"] = Reply(status=503, headers={"Retry-After": formatdate(time.time() + 7200, usegmt=True)})
    with pytest.raises(FeedError, match="wait 2 hours"):
        get(site.url())


def test_a_dead_server():
    with Server() as gone:
        pass
    with pytest.raises(FeedError, match="refused the connection"):
        get(gone.url())


def test_slow_servers_meet_a_deadline(site, monkeypatch):
    monkeypatch.setattr(fetch, "SECONDS", 0.1)
    site.pages["/"] = dripping
    with pytest.raises(FeedError, match="took more than"):
        get(site.url())


def test_silent_servers_are_given_up(site, monkeypatch):
    monkeypatch.setattr(transport, "SILENT_SECONDS", 0.1)
    site.pages["/"] = Reply(delay=5)
    with pytest.raises(FeedError, match="did not answer in time"):
        get(site.url())


def test_a_download_can_be_cancelled(site):
    def check():
        if site.requests:
            raise CancelledError

    site.pages["/"] = dripping
    with pytest.raises(CancelledError):
        get(site.url(), check=check)


def test_a_password_goes_only_to_its_origin(site):
    site.pages |= {"/a": redirect("/b"), "/b": redirect(at(site, "other.example"))}
    get(at(site, "news.example", "/a"), login="ada:p%40ss wörd")
    basic = f"Basic {b64encode('ada:p@ss wörd'.encode()).decode()}"
    assert [request.headers["Authorization"] for request in site.requests] == [basic, basic, None]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]", "nas.example"])
def test_the_internet_cannot_redirect_inwards(site, network, host):
    site.pages["/out"] = redirect(at(site, host))
    with pytest.raises(FeedError, match="private address"):
        get(at(site, "news.example", "/out"))
    assert (site.paths, network.connected) == (["/out"], [PUBLIC])


def test_the_local_network_works_but_does_not_lead_to_this_machine(site, network):
    site.pages |= {"/near": redirect("/"), "/in": redirect(site.url())}
    assert get(at(site, "nas.example", "/near")).source.reach is Reach.NETWORK
    with pytest.raises(FeedError, match="private address"):
        get(at(site, "nas.example", "/in"))
    assert set(network.connected) == {PRIVATE}


def test_the_address_that_was_checked_is_the_one_used(site, network):
    network.names["news.example"] = [PUBLIC, "127.0.0.1"]
    site.pages["/a"] = redirect("/")
    with pytest.raises(FeedError, match="private address"):
        get(at(site, "news.example", "/a"), Reach.INTERNET)
    assert (site.paths, network.connected) == (["/a"], [PUBLIC])


def test_loopback_only_refuses_before_any_look_up(site, network):
    settings = Settings(loopback_only=True, proxy=site.url())
    site.pages["/out"] = redirect(at(site, "news.example"))
    assert get(at(site, "localhost"), settings=settings).body == BODY
    for url in (at(site, "news.example"), at(site, PRIVATE), site.url("/out")):
        with pytest.raises(FeedError, match="beyond this machine"):
            get(url, settings=settings)
    assert (network.looked_up, set(network.connected)) == ([], {"127.0.0.1"})


def test_proxies_from_the_environment_and_the_settings(site, monkeypatch):
    with Server({"http://unknown.example/feed": b"by proxy"}) as proxy:
        chosen = Settings(proxy=f"me:pw@127.0.0.1:{proxy.port}")
        assert get("http://unknown.example/feed", settings=chosen).body == b"by proxy"
        assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic bWU6cHc="
        monkeypatch.setenv("http_proxy", proxy.url())
        monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
        monkeypatch.setenv("no_proxy", "[::1],other.example")
        assert get("http://unknown.example/feed").body == b"by proxy"
        assert get(at(site, "other.example")).body == get(site.url()).body == BODY
        for inward in ("http://nas.example/", "http://printer/", f"http://{PRIVATE}/"):
            with pytest.raises(FeedError, match="private address"):
                get(inward, Reach.INTERNET)
        assert len(proxy.requests) == 2


def test_a_bad_proxy_is_named_without_its_password(site):
    with Server() as gone:
        pass
    for proxy in (f"socks://me:s3cret@127.0.0.1:{gone.port}", "gopher://me:s3cret@127.0.0.1", site.url()):
        with pytest.raises(FeedError, match="proxy") as failure:
            get("https://news.example/", settings=Settings(proxy=proxy))
        assert "s3cret" not in str(failure.value)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="uses OpenSSL's store")
def test_https_trusts_the_systems_certificates_for_the_right_name(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=news.example"
    )
    names = ["-addext", "subjectAltName=DNS:news.example", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Server({"/": Reply(BODY, delay=0.3)}, tls=tls) as site:
        with pytest.raises(FeedError, match="certificate of news"):
            get(at(site, "news.example"))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert get(at(site, "news.example")).body == BODY
        with pytest.raises(FeedError, match="certificate of other"):
            get(at(site, "other.example"))
