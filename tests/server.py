"""A real HTTP server on loopback, for any test.

with Server() as site:
    site.pages["/feed"] = rss(item("Hello", link="https://example.org/1"))
    subscribe(library, site.url("/feed"))
    assert site.requests[0].headers["User-Agent"]
"""

import contextlib
import socketserver
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from xml.sax.saxutils import escape


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message


@dataclass(frozen=True)
class Reply:
    """A body of several chunks is streamed without a length. An ETag among the headers earns a 304."""

    body: bytes | str | Iterable[bytes] = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Server(socketserver.ThreadingTCPServer):
    """`pages` maps a path to bytes, text, a `Reply`, or a function from a `Request` to one of those."""

    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, pages=None, host="127.0.0.1", port=0, tls=None):
        super().__init__((host, port), _Handler)
        self.pages = {} if pages is None else pages
        self.requests = []
        self.host, self.port = self.server_address
        self.scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def url(self, path="/"):
        return f"{self.scheme}://{self.host}:{self.port}{path}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.path, self.headers)
        self.server.requests.append(request)
        page = self.server.pages.get(self.path, Reply(status=404))
        page = page(request) if callable(page) else page
        reply = page if isinstance(page, Reply) else Reply(page)
        time.sleep(reply.delay)
        if "ETag" in reply.headers and reply.headers["ETag"] == self.headers["If-None-Match"]:
            reply = Reply(status=304)
        with contextlib.suppress(OSError):  # Clients hang up on what is too large or too slow.
            self._send(reply)

    do_CONNECT = do_GET

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        self.send_response(reply.status)
        for name, value in (length | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


def item(title="", *, link="", guid="", date="", body="", categories=(), extra=""):
    """An RSS item. `body` is HTML, and `extra` is XML that goes in as it is."""
    fields = [("title", title), ("link", link), ("guid", guid), ("pubDate", date), ("description", body)]
    fields += [("category", category) for category in categories]
    return (
        f"<item>{''.join(f'<{name}>{escape(text)}</{name}>' for name, text in fields if text)}{extra}</item>"
    )


def rss(*items, title="Example feed", extra=""):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<rss version="2.0"'
        ' xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
        ' xmlns:media="http://search.yahoo.com/mrss/" xmlns:slash="http://purl.org/rss/1.0/modules/slash/"'
        ' xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">'
        f"<channel><title>{escape(title)}</title>{extra}{''.join(items)}</channel></rss>"
    ).encode()
