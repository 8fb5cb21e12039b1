"""Exaggerating or calming a pose, while what was shut stays shut."""

from collections.abc import Mapping

import numpy as np

from puppet.mpeg4.curves import smoothstep
from puppet.mpeg4.faps import Floats
from puppet.mpeg4.frame import SHAPES
from puppet.mpeg4.lids import LOWER_LIDS, UPPER_LIDS, lid_closures, set_lid_closures
from puppet.mpeg4.lips import LOWER_LIP, beyond_jaw, lip_gaps, with_jaw
from puppet.mpeg4.shapes import VISEMES

BLINK_FROM, BLINK_SHUT = 0.55, 0.95  # closures
LIPS_TOUCH, LIPS_APART = 10.0, 70.0  # gaps, in MNS units


def weighted(faps: Floats, weights: Floats) -> Floats:
    # `open_jaw` does not move the lips, so they are weighted relative to where it would take them.
    result = with_jaw(beyond_jaw(faps) * weights)
    _keep_lips_shut(result, faps, weights)
    _keep_blinks(result, faps, weights)
    return result


def shapes_weighted(shapes: Floats, weights: Mapping[str, float]) -> Floats:
    mouth = [weights.get("mouth", 1.0) if name in VISEMES else 1.0 for name in SHAPES]
    return np.minimum(shapes * mouth * weights.get("all", 1.0), 1)


def _keep_lips_shut(result: Floats, faps: Floats, weights: Floats) -> None:
    # Unequal weights on the jaw and the lips would part lips that were together.
    even = lip_gaps(faps) * weights[LOWER_LIP[0]]
    shut = 1 - smoothstep(LIPS_TOUCH, LIPS_APART, lip_gaps(faps))
    result[..., LOWER_LIP] += (np.maximum(lip_gaps(result) - even, 0) * shut)[..., None, :]


def _keep_blinks(result: Floats, faps: Floats, weights: Floats) -> None:
    performed, weight = lid_closures(faps), weights[UPPER_LIDS]
    closure = lid_closures(result)
    # Scaled up, a squint would shut the eye. This curve has the same slope, and shuts with a blink.
    exponent: Floats = np.maximum(weight, weights[LOWER_LIDS]).clip(1)
    eased: Floats = 1 - (1 - performed.clip(0, 1)) ** exponent
    closure = np.minimum(closure, eased, dtype=float)
    # Scaled down, a blink would stop half way.
    blink = smoothstep(BLINK_FROM, BLINK_SHUT, performed) * (weight > 0)
    closure += np.maximum(np.minimum(performed, 1) - closure, 0) * blink
    set_lid_closures(result, closure)
