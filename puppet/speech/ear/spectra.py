"""Sound as the networks hear it: the loudness of 40 mel bands, every 10 ms."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from puppet.mpeg4 import Floats

RATE = 16000
HOP, WINDOW, BANDS = 160, 400, 40
HOP_S = HOP / RATE
_FFT = 512
_TAPER = np.hanning(WINDOW).astype(np.float32)
_FLOOR = 1e-7


def _mel_filters() -> Floats:
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE) / 700)
    edges, step = np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), BANDS + 2, retstep=True)
    return np.maximum(1 - abs(mels[:, None] - edges[1:-1]) / step, 0).astype(np.float32)


_FILTERS = _mel_filters()


def spectra(samples: Floats) -> Floats:
    """Return log power for each whole window. The first ends `WINDOW` samples in."""
    if len(samples) < WINDOW:
        return np.empty((0, BANDS), np.float32)
    windows = sliding_window_view(samples.astype(np.float32, copy=False), WINDOW)[::HOP]
    bins = np.fft.rfft((windows - windows.mean(1, keepdims=True)) * _TAPER, _FFT)
    return np.log((bins.real**2 + bins.imag**2) @ _FILTERS + _FLOOR)
