"""A picture from jets alone: the smoothest one whose jets they could be."""

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr

from puppet.mpeg4 import Floats
from puppet.vision.classic.objects.flexible import brightness
from puppet.vision.classic.objects.jets import KERNELS, LEVELS, SIZE, pyramid, tap_places

_STEPS, _DAMPING = 25, 0.02
_BLURS = ((1.0, 1.0), (3.0, 3.0), (9.0, 7.0))  # pictures have most of their power in coarse shapes


def reconstructed(responded: Floats, nodes: Floats) -> Floats:
    """`nodes` are in pixels of the upright picture, which is what this returns."""
    samplers = [_sampler(tap_places(nodes, level), SIZE >> level) for level in range(LEVELS)]

    def jets_of(seed: Floats) -> Floats:
        levels = pyramid(_smoothed(seed))
        taps = [sampler @ grey.ravel() for sampler, grey in zip(samplers, levels, strict=True)]
        return (np.reshape(taps, (-1, len(KERNELS))) @ KERNELS).ravel()

    def spread(jets: Floats) -> Floats:
        taps = (jets.reshape(-1, KERNELS.shape[1]) @ KERNELS.T).reshape(LEVELS, -1)
        grey = np.zeros((SIZE >> LEVELS,) * 2)
        for level in reversed(range(LEVELS)):
            grey = cv2.pyrUp(grey) / 4 + (taps[level] @ samplers[level]).reshape(SIZE >> level, -1)
        return _smoothed(grey).ravel()

    level, wanted = brightness(responded), responded.swapaxes(0, 1).copy()
    wanted[..., -1] -= level
    system = LinearOperator((wanted.size, SIZE**2), jets_of, spread, dtype=float)
    return level + _smoothed(lsqr(system, wanted.ravel(), _DAMPING, iter_lim=_STEPS)[0])


def _smoothed(seed: Floats) -> Floats:
    grey = seed.reshape(SIZE, SIZE).astype(np.float32)
    return np.sum(
        [
            share * cv2.GaussianBlur(grey, (0, 0), blur, borderType=cv2.BORDER_CONSTANT)
            for blur, share in _BLURS
        ],
        axis=0,
    )


def _sampler(places: Floats, side: int) -> sparse.csr_array:
    """Return the matrix that reads a picture between its pixels."""
    whole, part = np.divmod(places.reshape(-1, 1, 2).clip(0, side - 1.001), 1)
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    shares = np.abs(1 - corners - part).prod(axis=2)
    columns = ((whole + corners) @ (1, side)).astype(int)
    return sparse.csr_array(
        (shares.ravel(), columns.ravel(), np.arange(0, shares.size + 1, 4)), (len(shares), side**2)
    )
