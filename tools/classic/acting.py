"""Random expressions and head poses, about as often as people make them and then some."""

import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import EXPRESSIONS, VISEMES, Floats, fap_vector
from puppet.mpeg4.arkit import ARKIT
from puppet.mpeg4.lids import lid_closures, set_lid_closures
from puppet.mpeg4.lips import LOWER_LIP, lip_gaps, mouth

AT_REST = 0.1  # the share of faces that do nothing


def _both(name: str) -> Floats:
    return ARKIT[f"{name}Left"] + ARKIT[f"{name}Right"]


_MOUTHS = [
    *VISEMES.values(),
    *[mouth(jaw=1300), mouth(jaw=1000, upper=200, wide=60), mouth(jaw=500)],
    *[mouth(jaw=150, upper=250, lower=450, wide=20), mouth(jaw=300, upper=200, lower=400, wide=-70)]
    * 3,
    *[mouth(jaw=250, upper=350, lower=350, wide=200, smile=450)] * 3,
    *[_both("mouthSmile"), EXPRESSIONS["happy"]] * 3,
    *[ARKIT["mouthPucker"], ARKIT["mouthFunnel"], ARKIT["mouthLeft"], ARKIT["mouthRight"]] * 2,
    *(_both(name) for name in ("mouthFrown", "mouthStretch", "mouthPress", "mouthLowerDown")),
    *(ARKIT[name] for name in ("mouthSmileLeft", "mouthSmileRight", "jawLeft", "jawRight")),
    ARKIT["mouthRollLower"] + ARKIT["mouthRollUpper"],
    ARKIT["mouthShrugLower"] + ARKIT["mouthShrugUpper"],
    *EXPRESSIONS.values(),
]
_BROWS = [
    *[ARKIT["browInnerUp"] + _both("browOuterUp"), _both("browDown")] * 3,
    *(ARKIT[name] for name in ("browInnerUp", "browOuterUpLeft", "browOuterUpRight")),
    _both("noseSneer"),
    _both("cheekSquint") + _both("eyeSquint"),
]


def expression(random: Generator) -> Floats:
    faps = fap_vector({})
    if random.random() < AT_REST:
        return faps
    for moves, chance, most in ((_MOUTHS, 0.8, 1.2), (_MOUTHS, 0.35, 0.6), (_BROWS, 0.4, 1.2)):
        if random.random() < chance:
            faps += moves[random.integers(len(moves))] * random.uniform(0.1, most)
    faps[LOWER_LIP] += np.minimum(lip_gaps(faps), 0)  # lips do not cross
    pitch, yaw = random.normal(0, (9e3, 17e3))
    faps += fap_vector({"pitch_?_eyeball": pitch, "yaw_?_eyeball": yaw})
    closures = lid_closures(faps) + random.normal(0, 0.13) + pitch / 6e4
    if random.random() < 0.3:
        shut = random.uniform(0.3, 1.4) * np.ones(2)
        shut[random.integers(2)] *= 1 if random.random() < 0.75 else random.uniform(0, 0.3)
        closures = np.maximum(closures, shut)
    set_lid_closures(faps, closures.clip(-0.35, 1))
    return faps


def head_turn(random: Generator, widest_yaw: float) -> tuple[float, float]:
    """Return a pitch and a yaw in radians."""
    pitch, yaw = random.normal(0, (0.2, widest_yaw / 2)) * random.choice([0.5, 1, 1.15])
    return float(np.clip(pitch, -0.55, 0.55)), float(np.clip(yaw, -widest_yaw, widest_yaw))
