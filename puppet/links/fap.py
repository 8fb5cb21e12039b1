"""The thesis's link from one Puppet to another. docs/links.md gives its packets."""

import secrets
import struct

import numpy as np

from puppet.mpeg4 import CHANNELS, SHAPES, Frame, low_level, shape_weights, with_shapes

_MAGIC, _HEADER = b"FAP1", struct.Struct(">4sHHB12s")
_STEPS = np.array([4 if fap.unit == "AU" else 1 for fap in CHANNELS] + [1 / 1000] * len(SHAPES))
_COUNT, _LATE = 2**16, 64


class Encoder:
    def __init__(self, query: str) -> None:
        if query:
            raise ValueError("this link takes no options")
        self._run, self._number = secrets.randbelow(_COUNT), 0

    def __call__(self, frame: Frame, seconds: float, rest_pose: object = None) -> list[bytes]:
        steps = (np.r_[low_level(frame), shape_weights(frame)] / _STEPS).round().clip(-32767, 32767)
        self._number = (self._number + 1) % _COUNT
        mask = np.packbits(steps != 0).tobytes()
        header = _HEADER.pack(_MAGIC, self._run, self._number, frame.face, mask)
        return [header + steps[steps != 0].astype(">i2").tobytes()]


class Decoder:
    def __init__(self) -> None:
        self._run = self._number = -1

    def __call__(self, packet: bytes) -> list[Frame]:
        if len(packet) < _HEADER.size or not packet.startswith(_MAGIC):
            raise ValueError("not a frame")
        _, run, number, flags, mask = _HEADER.unpack_from(packet)
        given = np.flatnonzero(np.unpackbits(np.frombuffer(mask, np.uint8), count=len(_STEPS)))
        if len(packet) != _HEADER.size + 2 * len(given):
            raise ValueError("its length does not match its mask")
        if run == self._run and (self._number - number) % _COUNT < _LATE:
            raise ValueError("a later frame has overtaken it")
        self._run, self._number, steps = run, number, np.zeros(len(_STEPS))
        steps[given] = np.frombuffer(packet, ">i2", offset=_HEADER.size)
        faps, shapes = np.split(steps * _STEPS, [len(CHANNELS)])
        return [with_shapes(faps, shapes.clip(0, 1), bool(flags & 1))]
