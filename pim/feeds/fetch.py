"""One GET request, followed through redirects. It sends no cookie and no referrer."""

import ssl
import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, unquote_to_bytes, urlsplit

import httpcore
from socksio import SOCKSError

from pim import __version__
from pim.feeds import guard
from pim.feeds.addresses import shares_login, web_link
from pim.feeds.entry import LARGEST
from pim.feeds.failures import FetchError, Sign, asked_to_wait, refusal
from pim.feeds.response import Place, Response, read_body, retry_after
from pim.feeds.transport import Backend, proxy_for, system_certificates
from pim.model import Reach
from pim.settings import Settings

USER_AGENT = f"Eigentag/{__version__} (feed reader)"
MOST_REDIRECTS = 10
SECONDS = 120.0
FEEDS = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"

_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_FAULTS = (
    httpcore.NetworkError, httpcore.TimeoutException, httpcore.ProtocolError, httpcore.ProxyError, SOCKSError,
)  # fmt: skip


@dataclass(frozen=True)
class Request:
    """`reach` is how far in it may go. `login` is `user:password`, sent only to the origin of `url`."""

    url: str
    reach: Reach
    login: str | None = field(default=None, repr=False)
    accept: str = FEEDS
    limit: int = LARGEST
    etag: str | None = None
    modified: str | None = None


class Fetcher:
    """Threads may share one. `waits` says until when each host wants to be left alone, and grows."""

    def __init__(self, settings: Settings, waits: dict[str, int], check: Callable[[], None]) -> None:
        self.waits = waits
        self._settings = settings
        self._check = check
        self._overrun: set[str] = set()  # Hosts that said "too many" and named no time.

    def get(self, request: Request) -> Response:
        """A success or, to a request with validators, a 304. Raises `FetchError`, and what `check` raises."""
        deadline = time.monotonic() + SECONDS

        def watch() -> None:
            self._check()
            if time.monotonic() > deadline:
                raise FetchError(f"The server took more than {SECONDS:.0f} seconds to send it.")

        url, reach, is_permanent = web_link(request.url), request.reach, True
        homes: list[Place] = []
        for _ in range(MOST_REDIRECTS + 1):
            if url is None:
                raise FetchError("The address leads to something other than http or https.", Sign.UNSENT)
            try:
                status, headers, body, reach = self._hop(request, url, reach, watch)
            except FetchError as error:
                # After a redirect, a silence can't mean that we are offline.
                raise FetchError(str(error), Sign.ANSWERED, error.wait) if homes else error from None
            if is_permanent:
                homes.append(Place(url, reach))
            if status not in _REDIRECTS or not headers.get("location"):
                break
            is_permanent &= status in _PERMANENT
            location = quote(headers["location"], safe="%/:?#[]@!$&'()*+,;=", encoding="latin-1")
            url = web_link(location.partition("#")[0], url)
        else:
            raise FetchError(f"The address redirects more than {MOST_REDIRECTS} times, perhaps in a circle.")
        if 200 <= status < 300 or (status == 304 and (request.etag or request.modified)):
            return Response(status, headers, body, homes[0], homes[-1], Place(url, reach))
        wait = 0 if status == 410 else retry_after(headers, time.time())
        if wait:
            self.waits[_server(url)] = int(time.time()) + wait
        elif status == 429:
            self._overrun.add(_server(url))
        raise refusal(status, wait)

    def _hop(
        self, request: Request, url: str, reach: Reach, watch: Callable[[], None]
    ) -> tuple[int, dict[str, str], bytes, Reach]:
        if (wait := self.waits.get(_server(url), 0) - int(time.time())) > 0:
            raise asked_to_wait(wait, Sign.UNSENT)
        if _server(url) in self._overrun:
            raise refusal(429, 0)
        target = _target(url)
        scheme, host = target.scheme.decode(), target.host.decode()
        if self._settings.loopback_only and not guard.is_this_machine(host):
            raise FetchError("Requests beyond this machine are switched off (loopback only).", Sign.UNSENT)
        if proxy := proxy_for(scheme, host, self._settings.proxy):
            reach = guard.reach_by_proxy(host, reach, look_up=proxy.url.scheme != b"socks5h")
        backend = Backend([] if proxy else guard.permitted_addresses(host, reach), watch)
        certificates = system_certificates() if scheme == "https" else None
        try:
            with (
                httpcore.ConnectionPool(certificates, proxy, network_backend=backend) as pool,
                pool.stream("GET", target, headers=_headers(request, url, target)) as answer,
            ):
                headers = {name.decode().lower(): value.decode("latin-1") for name, value in answer.headers}
                wanted = 200 <= answer.status < 300
                body = read_body(answer.iter_stream(), headers, request.limit) if wanted else b""
        except _FAULTS as error:
            raise _explained(error, host) from None
        return answer.status, headers, body, reach if proxy else guard.reach_of(backend.connected)


def _server(url: str) -> str:
    return urlsplit(url).netloc.lower()


def _target(url: str) -> httpcore.URL:
    parts = urlsplit(url)
    path = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), safe="%/:?[]@!$&'()*+,;=")
    try:
        host = (parts.hostname or "").encode("idna")
    except UnicodeError:
        raise FetchError("The name of the server is not a valid one.", Sign.UNSENT) from None
    return httpcore.URL(scheme=parts.scheme, host=host, port=parts.port, target=path)


def _headers(request: Request, url: str, target: httpcore.URL) -> list[tuple[bytes, bytes]]:
    host = target.host.decode()
    headers: Mapping[str, str | None] = {
        "Host": (f"[{host}]" if ":" in host else host) + (f":{target.port}" if target.port else ""),
        "User-Agent": USER_AGENT,
        "Accept": request.accept,
        "Accept-Encoding": "gzip, deflate",
        "Connection": "close",
        "If-None-Match": request.etag,
        "If-Modified-Since": request.modified,
        "Authorization": _basic(request.login) if request.login and shares_login(request.url, url) else None,
    }
    return [(name.encode(), value.encode("latin-1")) for name, value in headers.items() if value]


def _basic(login: str) -> str:
    return f"Basic {b64encode(unquote_to_bytes(login if ':' in login else f'{login}:')).decode()}"


def _explained(error: Exception, host: str) -> FetchError:
    cause = error.args[0] if error.args else None
    if isinstance(cause, ssl.SSLCertVerificationError):
        detail = str(getattr(cause, "verify_message", "") or "it is not trusted").rstrip(".")
        return FetchError(f"The certificate of {host} can't be accepted: {detail}.", Sign.SILENT)
    if isinstance(cause, ssl.SSLError):
        return FetchError(f"No secure connection to {host} could be made.", Sign.REFUSED)
    if isinstance(error, httpcore.ProxyError | SOCKSError):
        return FetchError(f"The proxy would not connect to {host}. It may want a password.", Sign.SILENT)
    if isinstance(error, httpcore.TimeoutException):
        return FetchError(f"The server {host} did not answer in time.", Sign.SILENT)
    return FetchError(f"The server {host} broke off, or sent something that is not HTTP.")
