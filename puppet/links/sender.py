"""Sending frames. It never waits, and nothing at the other end can make it fail."""

import socket
import time
from collections.abc import Mapping

import numpy as np

from puppet.errors import PuppetError, cause
from puppet.links.protocols import parse_link
from puppet.mpeg4 import NAMES, Frame, fap_vector, settled_name
from puppet.mpeg4.rest_pose import RestPose


class Sender:
    def __init__(self, url: str) -> None:
        link = parse_link(url)
        if link.protocol.encoder is None:
            raise PuppetError(f"{url}: Puppet can only receive this link")
        try:
            self._encode = link.protocol.encoder(link.query)
        except ValueError as error:
            raise PuppetError(f"{url}: {error}") from error
        self.url, self.sent, self.problem = url, 0, ""
        self._address, self._start = link.address, time.perf_counter()
        self._socket = socket.socket(link.family, socket.SOCK_DGRAM)
        self._socket.setblocking(False)

    def send(
        self, faps: Mapping[str, float] | Frame | None, rest_pose: RestPose | None = None
    ) -> None:
        """Send one frame's FAPs by name, or None for no face. A failure is kept in `problem`.

        `rest_pose` is that of the avatar which the receiver shows, if it is known.
        """
        if isinstance(faps, Frame):
            frame = faps
        else:
            named = {
                settled_name(name, NAMES, "a FAP's name"): x for name, x in (faps or {}).items()
            }
            frame = Frame(fap_vector(named), face=faps is not None)
        if not np.isfinite(frame.faps).all():
            raise PuppetError("the frame holds a value that is not a finite number")
        try:
            for packet in self._encode(frame, time.perf_counter() - self._start, rest_pose):
                self._socket.sendto(packet, self._address)
        except OSError as error:  # the network may be back for the next frame
            self.problem = cause(error)
        else:
            self.sent, self.problem = self.sent + 1, ""

    def close(self) -> None:
        self._socket.close()
