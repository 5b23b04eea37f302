"""Why a request failed: in the user's words, and as a sign of what to do next."""

from collections.abc import Collection
from enum import Enum, auto

from pim.errors import FeedError


class Sign(Enum):
    ANSWERED = auto()  # A server spoke, so the network works.
    GONE = auto()
    REFUSED = auto()  # Nothing listens on that port.
    SILENT = auto()  # Either that server is away or we are.
    OFFLINE = auto()
    UNSENT = auto()


class FetchError(FeedError):
    """Its text names at most a host: the rest of an address may hold a secret."""

    def __init__(self, words: str, sign: Sign = Sign.ANSWERED, wait: int = 0) -> None:
        super().__init__(words)
        self.sign = sign
        self.wait = wait


_STATUSES = {
    401: "The server wants a user name and password, or did not accept them",
    403: "The server refuses to give this to us",
    404: "The server has nothing at this address",
    407: "The proxy wants a user name and password, or did not accept them",
    410: "The publisher has removed this for good",
    429: "The server says that it gets too many requests",
    451: "The server withholds this for legal reasons",
    503: "The server is busy or down for maintenance",
}


def refusal(status: int, wait: int) -> FetchError:
    if wait:
        return asked_to_wait(wait, Sign.ANSWERED)
    usual = "The server has a fault of its own" if status >= 500 else "The server turned the request down"
    return FetchError(
        f"{_STATUSES.get(status, usual)} ({status}).", Sign.GONE if status == 410 else Sign.ANSWERED
    )


def asked_to_wait(seconds: int, sign: Sign) -> FetchError:
    hours, minutes = round(seconds / 3600), max(round(seconds / 60), 1)
    span = {1: "a minute", 60: "an hour"}.get(
        minutes, f"{minutes} minutes" if minutes < 120 else f"{hours} hours"
    )
    return FetchError(f"The server asked us to wait {span}.", sign, seconds)


def looks_offline(signs: Collection[tuple[str, Sign]]) -> bool:
    """From how hosts elsewhere failed, when none answered. One silent host is that host's fault."""
    silent = {host for host, sign in signs if sign is Sign.SILENT}
    return len(silent) > 1 or any(sign is Sign.OFFLINE for _, sign in signs)
