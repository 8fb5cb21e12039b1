"""The microphone: a source of mouth shapes and, only for a take that asks, of sound."""

from collections import deque

import av
import numpy as np

from puppet.formats.wav import from_pcm
from puppet.speech.ear import spectra
from puppet.speech.lips import Layer
from puppet.speech.live.devices import Device
from puppet.speech.live.follower import Follower

RATE, CHUNK = 48000, 512
_CATCHES_UP_S = 1


class Microphone:
    def __init__(self, device: str | None = None) -> None:
        self.delay_s, self.level = 0.0, 0.0
        self._follower = Follower()
        self._resampler = av.AudioResampler("fltp", "mono", spectra.RATE)
        self._layers: deque[tuple[float, Layer]] = deque()
        self.device = Device(device, True, RATE, CHUNK)

    def hear(self) -> bytes:
        """Return the 16-bit sound since the last call."""
        sound = self.device.take()
        self.level = float(abs(from_pcm(sound)).max(initial=0.8 * self.level))
        return sound

    def follow(self, sound: bytes, now: float) -> Layer:
        """Return the mouth, `delay_s` late."""
        samples = np.frombuffer(sound, np.int16)[-_CATCHES_UP_S * RATE :]
        frames = []
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate = RATE
            frames = self._resampler.resample(frame)
        heard = np.concatenate(
            [np.zeros(0, np.float32), *(part.to_ndarray()[0] for part in frames)]
        )
        self._layers.append((now, self._follower.follow(heard)))
        while len(self._layers) > 1 and self._layers[1][0] <= now - self.delay_s:
            self._layers.popleft()
        return self._layers[0][1]

    def close(self) -> None:
        self.device.close()
