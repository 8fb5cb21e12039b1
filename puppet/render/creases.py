"""How deeply a pose creases the skin."""

import numpy as np

from puppet.mpeg4 import Floats, fap_vector
from puppet.mpeg4.lips import CORNER_HEIGHT

SLACK, DEEPEST = 0.15, 1.25  # skin takes up a small move without creasing
# The FAP values that make a full crease: across the forehead, between the brows, and of a smile.
_MAKERS = (
    {"raise_?_i_eyebrow": 280, "raise_?_m_eyebrow": 340},
    {"raise_?_i_eyebrow": -150, "squeeze_?_eyebrow": 60},
    {"raise_?_cornerlip_o": 560, "stretch_?_cornerlip_o": 600, "lift_?_cheek": 400},
)
_DIMPLES_GONE = 170  # when the mouth's corners have dropped this far
_READING = np.array(
    [
        [fap_vector({n.replace("?", side): 1 / full for n, full in m.items()}) for m in _MAKERS]
        for side in "lr"
    ]
)


def crease_depths(faps: Floats) -> Floats:
    """Return the four depths on the left, then those on the right."""
    dimples = np.clip(1 + faps[CORNER_HEIGHT[1]] / _DIMPLES_GONE, 0, 1)
    return np.c_[np.clip(_READING @ faps - SLACK, 0, DEEPEST), dimples]
