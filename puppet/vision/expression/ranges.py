"""How far one person's features go, so that their widest smile is the puppet's widest smile."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import CHANNELS, Example, Floats, sides
from puppet.mpeg4.lids import LOWER_LIDS, UPPER_LIDS, lid_closures, set_lid_closures
from puppet.mpeg4.lips import (
    CORNER_HEIGHT,
    CORNER_WIDTH,
    JAW,
    LIP_OPENING,
    LIP_PUSH,
    beyond_jaw,
    with_jaw,
)
from puppet.vision.tuning import Profile

LEAST_GAIN, MOST_GAIN = 0.5, 2.5
_SEEN_FROM = 0.2  # of a full move; any less is noise, or a step that was skipped
_BROWS = np.concatenate([sides(f"raise_?_{place}_eyebrow") for place in "imo"])
_OPENING = np.r_[JAW, LIP_OPENING]
_NONE = np.zeros(0, np.intp)


@dataclass(frozen=True)
class Feature:
    measure: Callable[[Floats], float | np.floating]  # 1 for the puppet's full move
    up: np.ndarray  # the channels whose positive values its gain scales
    down: np.ndarray


FEATURES = {
    "jaw": Feature(lambda faps: faps[JAW] / 1300, _OPENING, _OPENING),
    "smile": Feature(
        lambda faps: faps[CORNER_HEIGHT[0]].mean() / 480,
        np.r_[CORNER_HEIGHT.ravel(), CORNER_WIDTH.ravel(), sides("lift_?_cheek")],
        _NONE,
    ),
    "pucker": Feature(
        lambda faps: -faps[CORNER_WIDTH[0]].mean() / 150, LIP_PUSH, CORNER_WIDTH.ravel()
    ),
    "brows_up": Feature(lambda faps: faps[_BROWS].mean() / 190, _BROWS, _NONE),
    "brows_down": Feature(
        lambda faps: -faps[_BROWS[:4]].mean() / 115, sides("squeeze_?_eyebrow"), _BROWS
    ),
    "blink": Feature(lambda faps: lid_closures(faps).mean(), np.r_[UPPER_LIDS, LOWER_LIDS], _NONE),
}


def gain_for(feature: str, poses: list[Floats]) -> float | None:
    """Return the gain for someone who made these poses, or None if they did not make the move."""
    sizes = [float(FEATURES[feature].measure(beyond_jaw(pose))) for pose in poses]
    held = float(np.percentile(sizes or [0], 80))
    return None if held < _SEEN_FROM else round(min(max(1 / held, LEAST_GAIN), MOST_GAIN), 2)


def ranged(faps: Floats, gains: Mapping[str, float]) -> Floats:
    if not gains:
        return faps
    up, down = np.ones((2, len(CHANNELS)))
    for name, gain in gains.items():
        up[FEATURES[name].up], down[FEATURES[name].down] = gain, gain
    own = beyond_jaw(faps)
    own = with_jaw(own * np.where(own > 0, up, down))
    set_lid_closures(own, np.minimum(lid_closures(own), 1))
    return own


def shown_examples(profile: Profile) -> list[Example]:
    """Return a person's examples as the tracker would give them now."""
    return [
        Example(emotion, np.array([ranged(pose, profile.gains) for pose in poses]))
        for emotion, poses in profile.examples
    ]
