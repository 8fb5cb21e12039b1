"""Blinks, winks, squints and wide eyes, with whichever of those shapes an avatar has."""

from collections.abc import Container

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.mpeg4.lids import lid_amounts


def can_wink(roles: Container[str]) -> bool:
    return "eyeBlinkLeft" in roles and "eyeBlinkRight" in roles


def lid_weights(faps: Floats, roles: Container[str]) -> dict[str, float]:
    shut, squints, wide = lid_amounts(faps, "eyeSquintLeft" in roles)
    winks = can_wink(roles)
    # One shape for both eyes cannot wink, and half a blink would look sleepy.
    both = 0.0 if "blink" not in roles else float(shut.min())
    if not winks:
        both += float(np.ptp(shut)) * (1 - smoothstep(0.1, 0.4, float(np.ptp(shut)))) / 2
    weights = {"blink": both}
    for eye, side in enumerate(("Left", "Right")):
        weights[f"eyeBlink{side}"] = (shut[eye] - both) * winks
        weights[f"eyeSquint{side}"] = squints[eye]
        weights[f"eyeWide{side}"] = wide[eye]
    return weights
