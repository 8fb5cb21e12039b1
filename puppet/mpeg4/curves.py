"""The easing curves that thresholds and fades share."""

import numpy as np

from puppet.mpeg4.faps import Floats

HOLD_S = 0.15  # a few missed frames show as nothing
AT_REST_S = 0.8


def smoothstep[Number: (float, Floats)](start: float, end: float, x: Number) -> Number:
    """Rise from 0 at `start` to 1 at `end`, with no corner at either."""
    t = (x - start) / (end - start)
    t = min(max(t, 0.0), 1.0) if isinstance(t, float) else np.clip(t, 0, 1)
    return t * t * (3 - 2 * t)


def kept_after_loss[Number: (float, Floats)](since_s: Number) -> Number:
    """Return how much of a pose is left this long after its face was lost."""
    return smoothstep(AT_REST_S, HOLD_S, since_s)
