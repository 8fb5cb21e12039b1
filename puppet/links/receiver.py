"""Listening on a thread, as a feed of frames. No packet can stop it, or hold up the drawing."""

import socket
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from ipaddress import ip_address

import numpy as np

from puppet.errors import PuppetError, cause
from puppet.links.protocols import Link, parse_link
from puppet.mpeg4 import Floats, Frame
from puppet.mpeg4.curves import kept_after_loss
from puppet.mpeg4.neutral import remove_neutral

# Each is a second's worth. A whole body over VMC, one message to a packet, is 8,000.
MAX_PACKETS, MAX_BYTES, MAX_FRAMES = 15_000, 1_500_000, 300
SILENT_S = 0.5  # after which the face counts as lost
_GREETS_EVERY_S, _WAKES_EVERY_S = 1.0, 0.1
_BACKLOG, _LARGEST_PACKET = 3600, 65535


@dataclass
class _Allowance:
    """A second's worth can be spent at once, and it refills evenly."""

    rate: float
    _spent_until: float = 0.0

    def spend(self, amount: float, now: float) -> bool:
        until = max(self._spent_until, now - 1) + amount / self.rate
        if until <= now:
            self._spent_until = until
        return until <= now


class Receiver:
    ended = False

    def __init__(self, url: str, arrived: threading.Event | None = None) -> None:
        """`arrived` is set whenever there is a new frame."""
        self.url, self.received, self.dropped = url, 0, 0
        self._link, self._arrived = parse_link(url), arrived or threading.Event()
        try:
            self._socket, self._greets = _listening(self._link)
        except OSError as error:
            raise PuppetError(f"{url}: cannot listen there: {cause(error)}") from error
        self._frames: deque[tuple[float, Frame]] = deque(maxlen=_BACKLOG)
        self._last, self._seen_at, self._heard_at = Frame(), -1e9, -1e9
        self.neutral: Floats | None = None  # the pose that the sender gives for a resting face
        self._recent_poses: deque[tuple[float, Floats]] = deque(maxlen=MAX_FRAMES)
        self._open = True
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return time.perf_counter() - self._heard_at < SILENT_S

    def poll(self, now: float) -> list[tuple[float, Frame]]:
        """A face that is lost, or a sender that falls silent, eases to rest."""
        frames = [self._frames.popleft() for _ in range(len(self._frames))]
        if not frames and not self.connected:
            return [(now, self._faded(now - SILENT_S))]
        for place, (seconds, frame) in enumerate(frames):
            if frame.face:
                frame = self._calibrate(seconds, frame)
                frames[place] = seconds, frame
            if frame.face or frame.faps.any():
                self._last, self._seen_at = frame, seconds
            else:
                frames[place] = seconds, self._faded(seconds)
        return frames

    def get_recent_poses(self) -> Floats:
        """Return a row of uncalibrated FAPs for each frame with a face in the last half second."""
        since_s = time.perf_counter() - SILENT_S
        return np.array([pose for seconds, pose in self._recent_poses if seconds >= since_s])

    def close(self) -> None:
        self._open = False
        self._thread.join()
        self._socket.close()

    def _calibrate(self, seconds: float, frame: Frame) -> Frame:
        self._recent_poses.append((seconds, frame.faps))
        if self.neutral is None:
            return frame
        return replace(frame, faps=remove_neutral(frame.faps[None], self.neutral)[0])

    def _faded(self, now: float) -> Frame:
        last, kept = self._last, kept_after_loss(now - self._seen_at)
        return Frame(last.faps * kept, last.visemes * kept, last.expressions * kept, face=False)

    def _listen(self) -> None:
        protocol, greeted_at = self._link.protocol, -1e9
        decode = protocol.decoder()
        packets, size, frames = map(_Allowance, (MAX_PACKETS, MAX_BYTES, MAX_FRAMES))
        while self._open:
            if (
                self._greets
                and not self.connected
                and time.perf_counter() - greeted_at > _GREETS_EVERY_S
            ):
                greeted_at = time.perf_counter()
                with suppress(OSError):
                    self._socket.sendto(protocol.greeting, self._link.address)
            try:
                packet, sender = self._socket.recvfrom(_LARGEST_PACKET)
            except OSError:  # a timeout or, on Windows, word that a greeting found nobody
                continue
            now = time.perf_counter()
            try:
                if len(packet) > protocol.max_bytes or (
                    self._greets and sender[0] != self._link.address[0]
                ):
                    raise ValueError
                if not (packets.spend(1, now) and size.spend(len(packet), now)):
                    time.sleep(1e-4)  # a flood then waits in the system, and not for Python's lock
                    raise ValueError
                made = decode(packet)
                if made and not frames.spend(len(made), now):
                    raise ValueError
            except ValueError:
                self.dropped += 1
                continue
            if made:
                self._frames.extend((now, frame) for frame in made)
                self.received, self._heard_at = self.received + len(made), now
                self._arrived.set()


def _listening(link: Link) -> tuple[socket.socket, bool]:
    """Return the socket, and whether the link's host is a phone to greet."""
    with ExitStack() as held:
        own = held.enter_context(socket.socket(link.family, socket.SOCK_DGRAM))
        own.settimeout(_WAKES_EVERY_S)
        (host, port, *rest), greets = link.address, False
        if link.protocol.greeting and not ip_address(host).is_unspecified:
            with socket.socket(link.family, socket.SOCK_DGRAM) as probe:
                probe.connect(link.address)  # this sends nothing, and finds the way to it
                host, greets = probe.getsockname()[0], probe.getsockname()[0] != host
        try:
            own.bind((host, port, *rest))
        except OSError:
            if not link.protocol.greeting or greets or ip_address(host).is_unspecified:
                raise
            own.bind((host, 0, *rest))  # a relay on this machine has the port
            greets = True
        held.pop_all()
    return own, greets
