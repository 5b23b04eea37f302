"""A stand-in for DNS and routing, under which made-up hosts are served from loopback.

No look-up and no connection leaves this machine: an address that a test has not named is an error.
"""

import errno
import ipaddress
import os
import socket

PUBLIC, OTHER_PUBLIC, PRIVATE = "93.184.216.34", "93.184.216.35", "192.168.1.20"


class Network:
    """`names` maps a host to its address, or to a list of the answers to give in turn."""

    def __init__(self, monkeypatch):
        self.names = {"news.example": PUBLIC, "other.example": OTHER_PUBLIC, "nas.example": PRIVATE}
        self.looked_up = []
        self.connected = []
        self.is_down = False
        monkeypatch.setattr(socket, "getaddrinfo", self._look_up)
        monkeypatch.setattr(socket, "create_connection", self._connect)
        for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(variable)
        monkeypatch.setenv("no_proxy", "nothing.example")  # Keeps the system's own proxy out of it.

    def _look_up(self, host, port, *_, **__):
        self.looked_up.append(host)
        if self.is_down or host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        answer = self.names[host]
        address = answer.pop(0) if isinstance(answer, list) else answer
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port))]

    def _connect(self, address, timeout=None, source_address=None):
        host, port = address
        self.connected.append(host)
        if host not in (PUBLIC, OTHER_PUBLIC, PRIVATE) and not ipaddress.ip_address(host).is_loopback:
            raise AssertionError(f"A connection to {host} was attempted.")
        if self.is_down:
            raise OSError(errno.ENETUNREACH, "Network is unreachable")
        connection = socket.socket()
        connection.settimeout(timeout)
        try:
            connection.connect(("127.0.0.1", port))
        except OSError:
            connection.close()
            raise
        return connection


def at(server, host, path="/"):
    """The address of a loopback server under a made-up name."""
    return f"{server.scheme}://{host}:{server.port}{path}"
