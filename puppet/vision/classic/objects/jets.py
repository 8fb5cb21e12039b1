"""Gabor jets: what the picture looks like round a point, at six scales in six directions."""

from typing import cast

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import SPAN, face_square
from puppet.vision.crop import Square, cut
from puppet.vision.shape import Image, Shape

SIZE = 144  # of the upright picture that jets are taken from
LEVELS = 3  # each halves the picture, so the same small kernels serve every octave
_TAPS, _SIGMA = 11, 2.5  # a kernel's width in pixels, and its envelope's in radians of its wave
_ANGLES = np.arange(6) * np.pi / 6
_WAVES = np.vstack(
    [k * np.c_[np.cos(_ANGLES), np.sin(_ANGLES)] for k in np.pi / np.array([2, 2**1.5])]
)
WAVES = np.vstack([_WAVES / 2**level for level in range(LEVELS)])  # radians a pixel
_OFFSETS = np.indices((_TAPS, _TAPS))[::-1].reshape(2, -1).T - _TAPS // 2
_PLACES = _OFFSETS.astype(np.float32)


def _kernels() -> Floats:
    """Return taps x (each wave's real and imaginary part, then the plain mean)."""
    envelopes = np.exp(-np.outer((_OFFSETS**2).sum(1), (_WAVES**2).sum(1)) / (2 * _SIGMA**2))
    envelopes /= envelopes.sum(axis=0)
    waves = np.exp(1j * _OFFSETS @ _WAVES.T)
    gabors = envelopes * (waves - (envelopes * waves).sum(axis=0))  # blind to brightness
    return np.c_[gabors.astype(np.complex64).view(np.float32), envelopes[:, 0]].astype(np.float32)


KERNELS = _kernels()
Pyramid = list[Floats]


def jet_square(shape: Shape) -> Square:
    return face_square(shape, SIZE / SPAN)


def upright(chip: Image, square: Square) -> Pyramid:
    return pyramid(cut(chip, square, SIZE).astype(np.float32))


def pyramid(grey: Floats) -> Pyramid:
    levels = [grey]
    while len(levels) < LEVELS:
        levels.append(cast(Floats, cv2.pyrDown(levels[-1])))
    return levels


def tap_places(nodes: Floats, level: int) -> Floats:
    return nodes[:, None, :2].astype(np.float32) * 0.5**level + _PLACES


def responses(picture: Pyramid, nodes: Floats) -> Floats:
    """Return nodes x levels x kernels."""
    taps = [
        cv2.remap(
            grey, tap_places(nodes, level), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        for level, grey in enumerate(picture)
    ]
    return (np.array(taps) @ KERNELS).swapaxes(0, 1)


def unit_jets(responded: Floats) -> Floats:
    """Return a row of real and imaginary parts for each node, at a length of about one."""
    jets = responded[..., :-1].reshape(len(responded), -1)
    return jets / jet_lengths(responded)


def jet_lengths(responded: Floats) -> Floats:
    return np.sqrt(np.einsum("nlk,nlk->n", responded[..., :-1], responded[..., :-1]) + 4)[:, None]


def displacements(jets: Floats, models: Floats) -> Floats:
    """Return the step from each node to where its jet's phases would be the model's."""
    products = jets.view(np.complex64) * models.view(np.complex64).conj()
    # The sine stands for the difference in phase, so that a wave that has wrapped counts little.
    x, y = (products.imag @ WAVES).T
    xx, xy, yy = (np.abs(products) @ _WAVE_SQUARES + _STEADYING).T
    return np.column_stack([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy * xy)[:, None]


_WAVE_SQUARES = WAVES[:, (0, 0, 1)] * WAVES[:, (0, 1, 1)]
_STEADYING = (0.02, 0, 0.02)  # along an edge, phase says nothing
