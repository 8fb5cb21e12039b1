"""Which channels make up the lids."""

import numpy as np

from puppet.mpeg4.curves import smoothstep
from puppet.mpeg4.faps import CHANNELS, Floats, sides
from puppet.mpeg4.units import FAPU_STEPS

UPPER_LIDS, LOWER_LIDS = sides("close_t_?_eyelid"), sides("close_b_?_eyelid")
BLINK_S = 0.3
_FULL_SQUINT, _FULL_WIDE = 380.0, -0.28
_SQUINT_CLOSURE = 0.25
_TO_CLOSURES = np.eye(len(CHANNELS))[:, [UPPER_LIDS, LOWER_LIDS]].sum(axis=1) / FAPU_STEPS


def lid_closures(faps: Floats) -> Floats:
    """Return how shut the left and right eyes are: 0 at rest, and 1 where the lids meet."""
    return faps @ _TO_CLOSURES


def set_lid_closures(faps: Floats, closures: Floats) -> None:
    """Move the upper lids so that the eyes are this shut."""
    faps[..., UPPER_LIDS] = closures * FAPU_STEPS - faps[..., LOWER_LIDS]


def lid_amounts(faps: Floats, can_squint: bool = True) -> tuple[Floats, Floats, Floats]:
    """Return how much of a blink, a squint and a wide look each eye has."""
    closures = lid_closures(faps)
    squints = np.clip(faps[..., LOWER_LIDS] / _FULL_SQUINT, 0, 1) * can_squint
    shut = np.clip((closures - _SQUINT_CLOSURE * squints) / (1 - _SQUINT_CLOSURE * squints), 0, 1)
    return shut, squints * (1 - shut), np.clip(closures / _FULL_WIDE, 0, 1.3)


def blink[Number: (float, Floats)](since_s: Number) -> Number:
    """Return how shut an eye is, this long after a blink began."""
    return smoothstep(0, 0.07, since_s) * smoothstep(BLINK_S, 0.15, since_s)
