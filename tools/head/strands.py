"""Drawing single hairs into a texture."""

from collections.abc import Iterable

import cv2
import numpy as np

from puppet.mpeg4 import Floats

_FINER = 4


def hairs(shape: tuple[int, int], curves: Iterable[tuple[Floats, float]]) -> Floats:
    """Return the cover of tapering hairs, each a line of texel places with its root's width."""
    canvas = np.zeros((shape[0] * _FINER, shape[1] * _FINER), np.uint8)
    for line, width in curves:
        heading = np.gradient(line, axis=0)
        side = heading[:, ::-1] * (1, -1) / np.linalg.norm(heading, axis=1, keepdims=True)
        side *= np.linspace(width / 2, 0, len(line))[:, None]
        outline = np.vstack([line + side, (line - side)[::-1]]) * _FINER
        cv2.fillPoly(canvas, [outline.round().astype(np.int32)], (255,))
    return cv2.resize(canvas, shape[::-1], interpolation=cv2.INTER_AREA).astype(float) / 255
