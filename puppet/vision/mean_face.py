"""What faces have in common, as fitted by tools/fit_mean_face.py.

Lengths are in spans between the outer eye corners.
"""

import json

import numpy as np

from puppet.mpeg4 import Floats
from puppet.resources import ASSETS
from puppet.vision.shape import POINTS

_FITTED = json.loads((ASSETS / "mean_face.json").read_bytes())


def _per_point(key: str) -> Floats:
    by_name = dict(zip(_FITTED["points"], _FITTED[key], strict=True))
    return np.array([by_name[name] for name in POINTS])


MEAN_SHAPE = _per_point("mean")
SMILE_WEIGHTS = _per_point("smile_weights")
SMILE_OFFSET: float = _FITTED["smile_offset"]
TURN_BIAS = _per_point("turn_bias")  # points x terms x 3
