"""Finding the feeds of any address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from pim.errors import FeedError
from pim.feeds.addresses import address_key, feed_address, shares_login, web_link
from pim.feeds.clean import LONGEST
from pim.feeds.failures import FetchError, Sign
from pim.feeds.fetch import Fetcher, Request
from pim.feeds.nesting import flatten
from pim.feeds.parse import WebPageError, parse_feed
from pim.feeds.parsed import ParsedFeed
from pim.feeds.response import Response
from pim.model import Reach

MOST_CANDIDATES = 30
USUAL_PATHS = ("feed", "rss", "feed.xml", "atom.xml", "rss.xml", "index.xml", "feed.json")

_FEED_TYPE = re.compile(r"(?:rss|atom|rdf|feed)\+(?:xml|json)|^(?:application|text)/(?:xml|json)")
_FEED_LINK = re.compile(r"(?<![a-z])(?:rss2?|atom|feeds?)(?![a-z])", re.IGNORECASE)
_COMMENTS = re.compile(r"(?<![a-z])(?:comments?|kommentare|commentaires|comentarios)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    """`url` was asked for, and `response.home` is the address to keep."""

    url: str
    response: Response
    feed: ParsedFeed
    login: str | None = field(repr=False)


def find_feeds(fetcher: Fetcher, typed: str) -> Iterator[Found]:
    """The feed at an address, or else those of the page there, best first. Raises `FeedError` for none."""
    request, page = _first_answer(fetcher, typed)
    try:
        yield _confirmed(request, page)
        return
    except WebPageError:
        pass
    seen, problem = set(), ""
    announced, linked, guessed = candidates(html_to_unicode(page.content_type, page.body)[1], page.source.url)
    for urls in (announced, linked, guessed):
        for url in urls:
            login = request.login if shares_login(request.url, url) else None
            candidate = Request(url, page.source.reach, login)
            try:
                found = _confirmed(candidate, fetcher.get(candidate))
            except FeedError as error:
                problem = problem or (str(error) if urls is announced else "")
                continue
            if address_key(found.response.source.url) not in seen:
                seen.add(address_key(found.response.source.url))
                yield found
                if urls is guessed:
                    return
        if seen:
            return
    if problem:
        raise FeedError(f"This web page names a feed that can't be read. {problem}")
    raise FeedError("This is a web page, and no feed was found on it.")


def candidates(html: str, url: str) -> tuple[list[str], list[str], list[str]]:
    """Addresses that a page announces as its feeds, links that look like feeds, and the usual places."""
    page = LexborHTMLParser(flatten(html[:LONGEST]))
    bases = (web_link(node.attributes.get("href") or "", url) for node in page.css("base[href]"))
    base = next(filter(None, bases), url)
    announced: dict[str, str] = {}
    linked: dict[str, str] = {}
    for node in page.css("link[href], a[href]"):
        given = {name: value or "" for name, value in node.attributes.items()}
        link = web_link(re.sub(r"^feed:(?=http)|^feed(?=://)", _web_scheme, given["href"].strip()), base)
        relations = given.get("rel", "").lower().split()
        is_alternate = "alternate" in relations and _FEED_TYPE.search(given.get("type", "").lower())
        if link and (is_alternate or "feed" in relations) and "/wp-json/" not in link:
            announced.setdefault(link, given.get("title", ""))
        elif link and node.tag == "a" and _FEED_LINK.search(f"{link} {node.text()[:40]}"):
            linked.setdefault(link, node.text()[:40])
    # A link to another site's feed is likelier a blogroll's than this site's own.
    own = {link: label for link, label in linked.items() if _is_own(link, url)}
    folder = urljoin(url, urlsplit(url).path.rstrip("/") + "/")
    guessed = [urljoin(start, path) for start in (folder, urljoin(url, "/")) for path in USUAL_PATHS]
    return _ranked(announced), _ranked(own)[:5], list(dict.fromkeys(guessed))


def _web_scheme(prefix: re.Match[str]) -> str:
    return "" if prefix[0].endswith(":") else "http"


def _is_own(link: str, page: str) -> bool:
    host, site = urlsplit(link).hostname or "", (urlsplit(page).hostname or "").removeprefix("www.")
    return f".{host}".endswith((f".{site}", ".feedburner.com", ".feedpress.me"))


def _ranked(links: dict[str, str]) -> list[str]:
    return sorted(links, key=lambda link: bool(_COMMENTS.search(f"{link} {links[link]}")))[:MOST_CANDIDATES]


def _first_answer(fetcher: Fetcher, typed: str) -> tuple[Request, Response]:
    """What the user typed may lie anywhere. Without a scheme it is https, or http if nothing speaks that."""
    url, login = feed_address(typed)
    request = Request(url, Reach.MACHINE, login)
    try:
        return request, fetcher.get(request)
    except FetchError as error:
        if error.sign is not Sign.REFUSED or login or "https:" in typed.lower() or url.startswith("http:"):
            raise
    request = Request(url.replace("https:", "http:", 1), Reach.MACHINE)
    return request, fetcher.get(request)


def _confirmed(request: Request, response: Response) -> Found:
    feed = parse_feed(response.body, response.source.url, response.content_type)
    return Found(request.url, response, feed, request.login)
