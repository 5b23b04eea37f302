"""The sockets under httpcore: only to checked addresses, within one deadline, and open to cancelling."""

import errno
import ssl
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

import httpcore

from pim.feeds.failures import FetchError, Sign
from pim.feeds.guard import is_this_machine

CONNECT_SECONDS = 10.0
SILENT_SECONDS = 30.0
_GLANCE_SECONDS = 0.2
_NO_NETWORK = (errno.ENETUNREACH, errno.ENETDOWN)


class Backend(httpcore.NetworkBackend):
    """Connects to the first of `addresses` that answers or, without any, to the proxy that it is given."""

    def __init__(self, addresses: list[str], watch: Callable[[], None]) -> None:
        self._addresses = addresses
        self._watch = watch
        self.connected = ""

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        causes = []
        for address in self._addresses or [host]:
            self._watch()
            try:
                stream = httpcore.SyncBackend().connect_tcp(address, port, CONNECT_SECONDS)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                causes.append(error.args[0])
            else:
                self.connected = address
                return _Stream(stream, self._watch)
        if not self._addresses:
            raise FetchError(f"The proxy {host} can't be reached.", Sign.OFFLINE)
        if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
            raise FetchError(f"The server {host} refused the connection. It may be down.", Sign.REFUSED)
        is_offline = all(getattr(cause, "errno", 0) in _NO_NETWORK for cause in causes)
        raise FetchError(f"The server {host} can't be reached.", Sign.OFFLINE if is_offline else Sign.SILENT)


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, watch: Callable[[], None]) -> None:
        self._stream = stream
        self._watch = watch

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        until = time.monotonic() + SILENT_SECONDS
        while time.monotonic() < until:
            self._watch()
            with suppress(httpcore.ReadTimeout):
                return self._stream.read(max_bytes, _GLANCE_SECONDS)
        raise httpcore.ReadTimeout

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, SILENT_SECONDS)

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, CONNECT_SECONDS), self._watch)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def system_certificates() -> ssl.SSLContext:
    # A truststore context reloads every certificate for each handshake, and does one handshake at a time.
    if sys.platform == "linux" and (bundle := ssl.get_default_verify_paths().cafile):
        return _shared_context(bundle)
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@cache
def _shared_context(bundle: str) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=bundle, capath=ssl.get_default_verify_paths().capath)


def proxy_for(scheme: str, host: str, chosen: str) -> httpcore.Proxy | None:
    """The proxy in the settings, else the environment's or the system's. This machine needs none."""
    if is_this_machine(host):
        return None
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    address = chosen.strip() or proxies.get(scheme) or proxies.get("all")
    if not address or proxy_bypass(host):
        return None
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        kind = "socks5" if parts.scheme == "socks" else parts.scheme
        port = parts.port or {"http": 80, "https": 443}.get(kind, 1080)
        if kind not in ("http", "https", "socks5", "socks5h") or not parts.hostname:
            raise ValueError
        url = httpcore.URL(scheme=kind, host=parts.hostname.encode("idna"), port=port, target="/")
    except ValueError:
        raise FetchError("The proxy's address is not an http, https or socks5 one.", Sign.OFFLINE) from None
    login = (
        (unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or "")) if parts.username else None
    )
    return httpcore.Proxy(url, login, ssl_context=system_certificates() if kind == "https" else None)
