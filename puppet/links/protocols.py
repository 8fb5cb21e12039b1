"""The protocols that there are, and reading the URL of a link."""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from puppet.errors import PuppetError, cause
from puppet.links import fap, ifacialmocap, livelink, vmc
from puppet.mpeg4 import Frame
from puppet.mpeg4.rest_pose import RestPose

# It returns the frames that a packet completes, and raises ValueError for one that is malformed.
Decoder = Callable[[bytes], list[Frame]]
Encoder = Callable[[Frame, float, RestPose | None], list[bytes]]


@dataclass(frozen=True)
class Protocol:
    port: int
    max_bytes: int
    decoder: Callable[[], Decoder]
    encoder: Callable[[str], Encoder] | None = None  # given the URL's query
    greeting: bytes = b""  # that the other end waits for


PROTOCOLS = {
    "vmc": Protocol(39539, 32768, vmc.Decoder, vmc.Encoder),
    "livelink": Protocol(11111, 1024, lambda: livelink.decode, livelink.Encoder),
    "ifacialmocap": Protocol(49983, 4096, lambda: ifacialmocap.decode, None, ifacialmocap.GREETING),
    "fap": Protocol(39560, 256, fap.Decoder, fap.Encoder),
}


class Link(NamedTuple):
    protocol: Protocol
    family: socket.AddressFamily
    address: Any  # as a socket of that family takes it
    query: str


def is_link(source: str) -> bool:
    return "://" in source


def parse_link(url: str) -> Link:
    """With no host it is this machine's loopback, and with no port the protocol's usual one."""
    try:
        parts = urlsplit(url.strip())
        protocol, port = PROTOCOLS[parts.scheme], parts.port
        if port == 0 or parts.path.strip("/"):
            raise ValueError
    except KeyError:
        known = ", ".join(f"{scheme}://" for scheme in PROTOCOLS)
        raise PuppetError(f"{url}: no such link. Use {known}") from None
    except ValueError:
        raise PuppetError(f"{url}: a link is like vmc://192.168.1.5:39539") from None
    try:
        found = socket.getaddrinfo(
            parts.hostname or "127.0.0.1", port or protocol.port, type=socket.SOCK_DGRAM
        )
    except (OSError, UnicodeError) as error:
        raise PuppetError(f"{url}: its host cannot be found: {cause(error)}") from error
    # The other programs listen on IPv4 alone, and "localhost" often gives IPv6 first.
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return Link(protocol, family, address, parts.query)
