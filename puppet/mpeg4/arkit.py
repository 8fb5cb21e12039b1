"""ARKit's 52 shapes as FAPs, and back. tools/measure_arkit.py measures what each does."""

import json
import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4.curves import smoothstep
from puppet.mpeg4.faps import CHANNELS, Floats, fap_vector
from puppet.mpeg4.fitting import WHOLE_FACE, Fit
from puppet.mpeg4.lids import lid_amounts
from puppet.mpeg4.units import FAPU_STEPS, RADIANS_PER_AU
from puppet.resources import ASSETS

ARKIT = {
    name: fap_vector(values)
    for name, values in json.loads((ASSETS / "arkit.json").read_bytes()).items()
}
ARKIT_NAMES = tuple(ARKIT)
FULL_LOOK = 0.6 / RADIANS_PER_AU  # as measured in takes from phones


def _eye_shapes(side: str, letter: str, outward: int) -> dict[str, dict[str, float]]:
    """A sculpted blink overshoots, and a sculpted look moves only the lids."""
    upper, yaw, pitch = (
        f"close_t_{letter}_eyelid",
        f"yaw_{letter}_eyeball",
        f"pitch_{letter}_eyeball",
    )
    return {
        f"eyeBlink{side}": {upper: FAPU_STEPS},
        # Phones report a wide eye and a slight blink at once. The pupil keeps them apart.
        f"eyeWide{side}": {upper: -290, f"dilate_{letter}_pupil": 100},
        f"eyeLookOut{side}": {yaw: outward * FULL_LOOK},
        f"eyeLookIn{side}": {yaw: -outward * FULL_LOOK},
        f"eyeLookDown{side}": {pitch: FULL_LOOK},
        f"eyeLookUp{side}": {pitch: -FULL_LOOK},
    }


_EYES = _eye_shapes("Left", "l", 1) | _eye_shapes("Right", "r", -1)
MOVES = np.array([fap_vector(_EYES[name]) if name in _EYES else ARKIT[name] for name in ARKIT])
LOOKS = np.array([name.startswith("eyeLook") for name in ARKIT])
_PARTS = np.array([not name.startswith("eye") for name in ARKIT])
SKIN_CHANNELS = np.array([fap.unit != "AU" and fap.region != "head" for fap in CHANNELS])
_LIDS = [
    [ARKIT_NAMES.index(f"eye{shape}{side}") for side in ("Left", "Right")]
    for shape in ("Blink", "Squint", "Wide")
]
# Its lips are a pucker's, so only the cheeks may ask for it.
PUFF = fap_vector({"puff_?_cheek": 90})
_PUFFED = (0.4, 0.8)  # of that. Any less is a smile's cheeks
# Avatars sculpt these in many ways, so a fit prefers the shapes that all agree on.
_MINOR, _RELUCTANCE = r"mouth(Left|Right|Dimple|Press|Shrug|Roll|Lower|Upper|Stretch)|nose", 4.0
_ROUNDING, _BELOW_ZERO = 0.02, 0.01  # in FAP units, and in weight


def from_arkit(weights: Floats) -> Floats:
    """Return the FAPs of a frame's weights, or of each of many."""
    return weights @ MOVES


def to_arkit(faps: Floats) -> Floats:
    """Return the weights that made these FAPs or, if no weights did, those that come nearest."""
    frames = np.atleast_2d(faps)
    weights, is_exact = solve_exact_weights(frames)
    if (free := ~is_exact).any():
        fitted = np.zeros((free.sum(), len(ARKIT)))
        fitted[:, _PARTS] = _build_fit().weights(frames[free])
        fitted[:, ARKIT_NAMES.index("cheekPuff")] *= puffed(frames[free])
        for columns, amounts in zip(_LIDS, lid_amounts(frames[free]), strict=True):
            fitted[:, columns] = amounts
        weights[free] = fitted.clip(0, 1)
    weights[:, LOOKS] = (frames @ MOVES[LOOKS].T / FULL_LOOK**2).clip(0, 1)
    return weights.clip(0).reshape(*faps.shape[:-1], -1)


def puffed(faps: Floats) -> Floats:
    return smoothstep(*_PUFFED, np.asarray(faps @ PUFF / (PUFF @ PUFF)))


@cache
def _compute_inverse() -> Floats:
    return np.linalg.pinv(MOVES * SKIN_CHANNELS)


@cache
def _build_fit() -> Fit:
    parts = {name: ARKIT[name] for name, part in zip(ARKIT, _PARTS, strict=True) if part}
    reluctance = np.array([_RELUCTANCE if re.match(_MINOR, name) else 1 for name in parts])
    return Fit(parts | {"cheekPuff": PUFF}, WHOLE_FACE, reluctance)


def solve_exact_weights(faps: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Return the weights of each row's skin, without gaze, and whether they made those FAPs."""
    weights = faps @ _compute_inverse()
    misses = abs(weights @ MOVES - faps)[:, SKIN_CHANNELS].max(axis=1)
    return weights, (misses <= _ROUNDING) & (weights.min(axis=1) >= -_BELOW_ZERO)


def splice_channels(faps: Floats, donors: Floats, mask: NDArray[np.bool_]) -> Floats:
    """Return rows of FAPs with the channels in `mask` taken from `donors`.

    ARKit's shapes span regions, so rows made of them exchange whole shapes, and stay exact.
    """
    result = np.where(mask, donors, faps)
    (weights, is_exact), (donor_weights, is_donor_exact) = map(solve_exact_weights, (faps, donors))
    energy = (MOVES * SKIN_CHANNELS) ** 2
    is_exchanged = energy @ mask > energy.sum(axis=1) / 2
    rows = is_exact & is_donor_exact
    result[rows] = (faps + ((donor_weights - weights) * is_exchanged) @ MOVES)[rows]
    return result
