"""Addresses as people type them and as feeds give them."""

import re
from urllib.parse import urljoin, urlsplit

from pim.errors import FeedError

LONGEST = 8192

_FEED_SCHEME = re.compile(r"^(?:feed|rss|itpc|pcast|podcast):(?://)?", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://|(?:mailto|javascript|data|file|about|urn|tag):", re.IGNORECASE)
_WEB_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_PLAIN = re.compile(r"https?://[\w.-]+(?::\d{1,4})?(?:/[!-~]*)?", re.ASCII)
_LOCAL_NAME = re.compile(r"[^.]+|[\d.]+|.*\.(?:local|localhost|lan|home|internal|arpa)")
# People paste passwords unescaped, so "#", "?" and "/" may stand in one, but not straight after a port.
_LOGIN = re.compile(r"^((?:[a-z]+:)*//)?([^/?#]*|[^/?#:@\[]*:(?!\d*[/?#])[^@]*)@", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_PORTS = {"http": 80, "https": 443}


def normalise(typed: str) -> str:
    """The http(s) address that was meant, with its password if it has one. Raises `FeedError`."""
    bare, login = split_login(_CONTROL.sub("", typed).strip().strip("<>\"'\ufeff\u200b").strip())
    bare = _FEED_SCHEME.sub("", bare).removeprefix("//")
    try:
        if not _SCHEME.match(bare):
            is_local = is_local_name(urlsplit(f"//{bare}").hostname or "")
            bare = f"{'http' if is_local else 'https'}://{bare}"
        parts = urlsplit(bare)
        if parts.scheme not in _PORTS:
            raise FeedError(f"Only http and https addresses can be fetched, not “{parts.scheme}:”.")
        host, port = parts.hostname or "", parts.port
        if not host or re.search(r"[\s<>\"\\^|]", host) or len(bare) > LONGEST:
            raise ValueError
    except ValueError:
        raise FeedError(f"“{bare.rpartition('@')[2][:200]}” is not a web address.") from None
    place = f"[{host}]" if ":" in host else host
    place += "" if port in (None, _PORTS[parts.scheme]) else f":{port}"
    netloc = f"{login}@{place}" if login else place
    return parts._replace(netloc=netloc, fragment="").geturl().replace(" ", "%20")


def split_login(url: str) -> tuple[str, str | None]:
    """The address without `user:password@`, and that `user:password` as it was written."""
    match = _LOGIN.match(url)
    return ((match[1] or "") + url[match.end() :], match[2] or None) if match else (url, None)


def feed_address(typed: str) -> tuple[str, str | None]:
    """The address to store and show, and the login to keep apart. Raises `FeedError`."""
    return split_login(normalise(typed))


def without_scheme(url: str) -> str:
    """What stays the same when a site moves from http to https."""
    return _WEB_SCHEME.sub("//", url)


def address_key(url: str) -> str:
    """What two spellings of one subscription share."""
    return without_scheme(url).rstrip("/")


def web_link(link: str, base: str | None = None) -> str | None:
    """`link` as an absolute http(s) address without a login, or None if it is anything else."""
    if len(link) > LONGEST:
        return None
    if _PLAIN.fullmatch(link):
        return link
    link = _CONTROL.sub("", link).strip()
    if not link:
        return None
    if link.startswith("www."):
        link = f"//{link}"
    try:
        parts = urlsplit(urljoin(base or ("https:" if link.startswith("//") else ""), link))
        if parts.scheme not in _PORTS or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def host_of(url: str) -> str:
    """Empty for what is no web address, as an import may bring."""
    return urlsplit(web_link(url) or "").hostname or ""


def link_base(feed: str | None, site: str | None) -> str | None:
    """What a feed's relative links start from. A feed on another host, such as a relay, means its site."""
    return feed if feed and (not site or host_of(feed) == host_of(site)) else site


def is_local_name(host: str) -> bool:
    """Whether a host is written as those on a home or office network are."""
    return bool(_LOCAL_NAME.fullmatch(host.rstrip(".")))


def shares_login(owner: str, url: str) -> bool:
    """Whether the password of `owner` may go to `url`: the same origin, or its move to https."""
    own, other = _origin(owner), _origin(url)
    return own == other or (own, other) == (("http", own[1], 80), ("https", own[1], 443))


def _origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or _PORTS[parts.scheme]
