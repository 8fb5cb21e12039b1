"""Making textures."""

import numpy as np

from puppet.avatar.material import GAMMA, Texture
from puppet.mpeg4 import Floats


def texture(colours: Floats | float, alpha: Floats | float = 1.0) -> Texture:
    """`colours` are linear, and of shape height x width x (1 or 3) if they vary."""
    *rgb, cover = np.broadcast_arrays(
        np.clip(colours, 0, 1) ** (1 / GAMMA) * np.ones(3), np.array(alpha)[..., None]
    )
    stored = np.dstack([*rgb, cover[..., 0].clip(0, 1)])
    return Texture((stored * 255).round().astype(np.uint8))


def grid(height: int, width: int) -> tuple[Floats, Floats]:
    """Return U and V at each texel."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return u, v


def noise(shape: tuple[int, int], cells: tuple[int, int], seed: int) -> Floats:
    """Return smooth noise of spread 1 that tiles, with about this many rises down and across."""
    white = np.fft.rfft2(np.random.default_rng(seed).normal(size=shape))
    down, across = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    passed = np.exp(-((down * shape[0] / cells[0]) ** 2) - (across * shape[1] / cells[1]) ** 2)
    field = np.fft.irfft2(white * passed, shape)
    return (field - field.mean()) / field.std()
