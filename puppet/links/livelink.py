"""Live Link Face's packets, as a phone sends them and Unreal takes them."""

import struct
import time
import uuid
from urllib.parse import unquote

import numpy as np

from puppet.formats.livelink import MOST, NAMES, channels_of, faps_of
from puppet.mpeg4 import Frame, low_level

_VERSION, _RATE = 6, 60
_LENGTH, _TIME = struct.Struct(">i"), struct.Struct(">ifii")
_CHANNELS = struct.Struct(f">B{len(NAMES)}f")


class Encoder:
    def __init__(self, query: str) -> None:
        key, _, subject = query.partition("=") if query else ("subject", "", "Puppet")
        if key != "subject" or not 0 < len(subject) <= 100:
            raise ValueError("its one option is like ?subject=Puppet")
        names = (str(uuid.uuid4()).upper().encode(), unquote(subject).encode(errors="replace"))
        self._start = bytes([_VERSION]) + b"".join(_LENGTH.pack(len(name)) + name for name in names)
        clock = time.localtime()  # a phone's timecode is the time of day
        self._zero_s = (clock.tm_hour * 60 + clock.tm_min) * 60 + clock.tm_sec

    def __call__(self, frame: Frame, seconds: float, rest_pose: object = None) -> list[bytes]:
        number, part = divmod((self._zero_s + seconds) % (24 * 3600) * _RATE, 1)
        packet, faps = self._start + _TIME.pack(int(number), part, _RATE, 1), low_level(frame)
        # With no face in view, the puppet may still be speaking or idling.
        if frame.face or faps.any():
            packet += _CHANNELS.pack(len(NAMES), *channels_of(faps))
        return [packet]


def decode(packet: bytes) -> list[Frame]:
    place = 1
    for _ in ("device", "subject"):
        length = int.from_bytes(packet[place : place + _LENGTH.size])
        place += _LENGTH.size + length
    rest, timed = packet[place + _TIME.size :], len(packet) >= place + _TIME.size
    if not timed or packet[0] != _VERSION:
        raise ValueError("not a frame")
    if rest in (b"", b"\0"):
        return [Frame(face=False)]
    if len(rest) != _CHANNELS.size or rest[0] != len(NAMES):
        raise ValueError("it has the wrong number of channels")
    channels = np.array(_CHANNELS.unpack(rest)[1:])
    if not (abs(channels) <= MOST).all():
        raise ValueError("a channel is wild, or not a number")
    return [Frame(faps_of(channels))]
