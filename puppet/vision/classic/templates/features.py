"""The thesis's 21 feature points, each from its own template."""

from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.templates.brows import dark_shapes, find_brow
from puppet.vision.classic.templates.eyes import eye_evidence, find_eye
from puppet.vision.classic.templates.mouth import find_mouth
from puppet.vision.classic.templates.nose import find_nose
from puppet.vision.shape import ROW, Image, Shape

# Each from the picture's left. An eye or a mouth: a corner, the top, a corner, the bottom.
_EYES = ("3.12 3.2 3.8 3.4", "3.11 3.1 3.7 3.3")
_BROWS = ("4.6 4.4 4.2", "4.1 4.3 4.5")
_NOSE, _MOUTH = "9.4 9.3 9.5", "8.4 8.1 8.3 8.2"
_TO_WINGS = np.array([(-4, 1), (0, 0), (4, 1)])  # the tracked points are at the nostrils' rims


@dataclass(frozen=True)
class Features:
    shape: Shape  # the guess, with the points that were found moved
    found: list[int]  # their rows
    lines: list[Floats]  # the fitted curves


def find_features(rgb: Image, chip: Image, guess: Shape) -> Features:
    """The chip is the same upright face in grey. The guess only says which areas to search."""
    grey, shape = chip.astype(np.float32), guess.copy()
    found: list[int] = []
    lines: list[Floats] = []

    def at(names: str) -> Floats:
        return guess[[ROW[name] for name in names.split()], :2]

    def keep(names: str, places: Floats) -> None:
        found.extend(rows := [ROW[name] for name in names.split()])
        shape[rows, :2] = places

    def keep_outline(names: str, curves: Floats) -> None:
        middle = curves.shape[1] // 2
        keep(names, curves[(0, 0, 0, 1), (0, middle, -1, middle)])
        lines.extend(curves)

    evidence, shapes = eye_evidence(grey), dark_shapes(grey)
    for eye, brow in zip(_EYES, _BROWS, strict=True):
        corners = at(eye)[::2]
        lids = find_eye(grey, evidence, corners.mean(axis=0), float(np.ptp(corners[:, 0])) / 2)
        keep_outline(eye, lids)
        if (arch := find_brow(shapes, lids.mean(axis=(0, 1)))) is not None:
            keep(brow, arch)
            lines.append(arch)
    keep(_NOSE, find_nose(grey, at(_NOSE)[::2].mean(axis=0)) + _TO_WINGS)
    keep_outline(_MOUTH, find_mouth(rgb, grey, at(_MOUTH)[::2], at(_MOUTH)[1::2]))
    return Features(shape, found, lines)
