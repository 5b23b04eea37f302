"""Which addresses a request may go to. What came from further out never leads further in."""

import ipaddress
import socket
from contextlib import suppress

from pim.feeds.addresses import is_local_name
from pim.feeds.failures import FetchError, Sign
from pim.model import Reach

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")
_FAKE = ipaddress.ip_network("198.18.0.0/15")  # Some VPN clients answer every look-up from this range.


def reach_of(address: str) -> Reach:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return Reach.NETWORK
        wraps_ipv4 = ip.ipv4_mapped or ip in _NAT64 or ip in _IPV4_COMPATIBLE
        ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if wraps_ipv4 else ip.sixtofour or ip
    if ip.is_loopback or int(ip) < 2**24:  # Connecting to 0.0.0.0 reaches this machine too.
        return Reach.MACHINE
    return Reach.INTERNET if (ip.is_global and not ip.is_multicast) or ip in _FAKE else Reach.NETWORK


def written_addresses(host: str) -> list[str]:
    """The addresses that a host stands for without any look-up, also when spelled as `0x7f.1`."""
    if f".{host.rstrip('.')}".endswith(".localhost"):
        return ["127.0.0.1", "::1"]
    with suppress(ValueError):
        return [str(ipaddress.ip_address(host))]
    with suppress(OSError, ValueError):
        return [socket.inet_ntoa(socket.inet_aton(host.rstrip(".")))]
    return []


def is_this_machine(host: str) -> bool:
    return any(ipaddress.ip_address(address).is_loopback for address in written_addresses(host))


def permitted_addresses(host: str, reach: Reach) -> list[str]:
    """Look a host up once. The caller connects to the answer, so that a second look-up can't differ."""
    addresses = written_addresses(host) or _look_up(host)
    permitted = [address for address in addresses if reach_of(address) <= reach]
    if not permitted:
        raise _refusal(host)
    return permitted


def reach_by_proxy(host: str, reach: Reach, look_up: bool) -> Reach:
    """Check a host that a proxy will look up for itself. Behind one, our own look-ups often fail."""
    addresses = written_addresses(host)
    if look_up and not addresses:
        with suppress(FetchError):
            addresses = _look_up(host)
    found = [reach_of(address) for address in addresses]
    found = found or [Reach.NETWORK if is_local_name(host) else Reach.INTERNET]
    if max(found) > reach:
        raise _refusal(host)
    return min(found)


def _look_up(host: str) -> list[str]:
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        sign = Sign.OFFLINE if getattr(error, "errno", 0) == socket.EAI_AGAIN else Sign.SILENT
        raise FetchError(f"The server {host} can't be found.", sign) from None
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def _refusal(host: str) -> FetchError:
    # A hotel's login page answers every look-up with its own private address, hence the sign.
    return FetchError(
        f"{host} is a private address. A feed or page from outside may not lead there.", Sign.SILENT
    )
