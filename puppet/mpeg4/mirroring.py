"""Reflecting a pose from left to right."""

import re
from dataclasses import replace

import numpy as np

from puppet.mpeg4.faps import CHANNELS, NAMES, Motion, channels
from puppet.mpeg4.frame import Frame

_SIDE = re.compile(r"(?<=_)[lr](?=m?(_|$))")
_OPPOSITES = channels(*(_SIDE.sub(lambda side: "rl"[side[0] == "r"], name) for name in NAMES))
# A pair such as stretch_l and stretch_r already points in opposite directions.
_SIGNS = np.array(
    [
        -1
        if fap.motion in (Motion.YAW, Motion.ROLL)
        or (fap.motion in (Motion.LEFT, Motion.RIGHT) and CHANNELS[opposite].motion == fap.motion)
        else 1
        for fap, opposite in zip(CHANNELS, _OPPOSITES, strict=True)
    ]
)


def mirror_frame(frame: Frame) -> Frame:
    """Visemes and expressions are symmetric, so they stay as they are."""
    return replace(frame, faps=frame.faps[..., _OPPOSITES] * _SIGNS)
