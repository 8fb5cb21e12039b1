"""A first guess at someone's resting face from one picture, even a smiling or talking one."""

import math

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.vision.expression.signs import GROUP_OF_ROW, GROUPS
from puppet.vision.gestures import amounts_in, deformation, learned_gestures
from puppet.vision.mean_face import SMILE_OFFSET, SMILE_WEIGHTS
from puppet.vision.shape import POINTS, ROW, Shape, rows

# Some mouths turn up at rest, so a low score is no smile.
NO_SMILE, SURE_SMILE = 0.22, 0.5
POSED_ALLOWANCE = 0.2  # and someone who was asked for their resting face is believed further
PARTED_AT_REST, PARTED_WHEN_POSED, OPEN_MOUTH = 0.01, 0.02, 0.05  # lip gaps, in eye-corner spans
# How far points rise as the lips part by one.
_RISES = {
    "2.2 2.6 8.1 8.5 8.10": 0.15,
    "2.3 8.2": -0.85,
    "2.8 8.7": -0.75,
    "2.4 8.3": -0.25,
    "2.1 2.10 2.11": -0.55,
}
_OPENING = np.outer(
    sum(rise * np.isin(range(len(POINTS)), rows(names)) for names, rise in _RISES.items()),
    (0, 1, 0),
)
_LIDS, _BROWS, _MOUTH = map(GROUPS.index, ("lids", "brows", "mouth"))
_LOWER_LIDS = rows("3.3")


def relax(face: Shape, posed: bool) -> tuple[Shape, Floats]:
    """Take the smile and the open mouth off a face. Also say how little each group needed that."""
    score = float(np.vdot(SMILE_WEIGHTS, face)) + SMILE_OFFSET
    smiling = smoothstep(NO_SMILE, SURE_SMILE, score - POSED_ALLOWANCE * posed)
    gap, parted = max(_lip_gap(face), 0), PARTED_WHEN_POSED if posed else PARTED_AT_REST
    # The object model would also take a little off a resting face, so it waits for a sign.
    acting = max(smiling, smoothstep(2 * parted, parted + OPEN_MOUTH, gap))
    shares = acting * (GROUP_OF_ROW == _MOUTH)  # neither sign says what the brows are doing
    shares[_LOWER_LIDS] = smiling
    relaxed = face
    if acting:
        gestures = learned_gestures()
        relaxed = face - shares[:, None] * deformation(gestures, amounts_in(gestures, face))
    relaxed = relaxed - (_lip_gap(relaxed) - min(gap, parted)) * _OPENING

    # Neither falls to zero, so that someone who never stops smiling or talking is still learned.
    calm = np.ones(len(GROUPS))
    calm[[_LIDS, _BROWS, _MOUTH]] = math.exp(-((score * smiling / 0.2) ** 2)) + 0.002
    calm[_MOUTH] *= 1 / (1 + (gap / OPEN_MOUTH) ** 3)
    return relaxed, calm


def _lip_gap(face: Shape) -> float:
    return float(face[ROW["2.2"], 1] - face[ROW["2.3"], 1])
