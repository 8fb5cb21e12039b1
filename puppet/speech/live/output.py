"""A stream of sound to a device, and the clock that says how much of it has been heard."""

import time

from puppet.errors import PuppetError
from puppet.formats.wav import pcm
from puppet.mpeg4 import Floats
from puppet.speech.live.devices import Device
from puppet.speech.voices import RATE

CHUNK = 256
_IN_THE_DEVICE_S = 2 * CHUNK / RATE  # one chunk plays while the next waits


class Output:
    """With no device it keeps time by itself, so that the lips still move."""

    def __init__(self, device: str | None = None) -> None:
        self.problem = ""
        self._given_s = self._ends_at = 0.0
        self._device: Device | None = None
        # One that was chosen may since have been unplugged.
        for name in dict.fromkeys([device, None]):
            try:
                self._device = Device(name, False, RATE, CHUNK)
                break
            except PuppetError as error:
                remedy = "the usual output is used" if name else "the lips move in silence"
                self.problem = f"{error}, so {remedy}"

    @property
    def waiting_s(self) -> float:
        if self._device:
            return self._device.queued / 2 / RATE
        return max(self._ends_at - time.perf_counter(), 0)

    @property
    def heard_s(self) -> float:
        """The clock stands still while there is nothing to play."""
        waiting_s = self.waiting_s
        return self._given_s - (waiting_s and waiting_s + _IN_THE_DEVICE_S)

    def play(self, samples: Floats, skip_s: float = 0.0) -> float:
        """Return when it starts on the clock. If nothing is playing, skip this much of it."""
        waiting_s = self.waiting_s
        skipped = 0 if waiting_s else round(skip_s * RATE)
        start, seconds = self._given_s - skipped / RATE, len(samples[skipped:]) / RATE
        if self._device:
            self._device.give(pcm(samples[skipped:]))
        self._given_s = self._given_s + seconds
        self._ends_at = time.perf_counter() + waiting_s + seconds
        return start

    def clear(self) -> None:
        self._ends_at = 0.0
        if self._device:
            self._device.clear()

    def close(self) -> None:
        if self._device:
            self._device.close()
