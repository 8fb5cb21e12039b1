"""The ways a face can move between keyframes. Flow looks for these and nothing else."""

import numpy as np

from puppet.mpeg4 import RIGHT_TWIN, Floats
from puppet.vision.shape import POINTS, ROW

_X, _Y = 0, 1
_UPPER_LIP = {"2.2": 1, "8.1": 1, "8.10": 1, "2.6": 0.8, "8.5": 0.8, "2.4": 0.15, "8.3": 0.15}
_LOWER_LIP = {"2.3": 1, "8.2": 1, "2.8": 0.85, "8.7": 0.85, "2.4": 0.2, "8.3": 0.2}
_CHIN = {"2.1": 1, "2.10": 1, "2.11": 0.8, "2.13": 0.35}
_CORNER = {"2.4": 1, "8.3": 1, "2.6": 0.5, "2.8": 0.5, "8.5": 0.5, "8.7": 0.5}
_CHEEK = {"5.1": 0.5, "5.3": 0.25, "9.1": 0.2, "9.5": 0.2}

# An axis, how far each point goes, and the usual size of the move in patch pixels.
_Mode = tuple[int, dict[str, float], float]
_SHARED: list[_Mode] = [
    (
        _Y,
        _CHIN
        | {name: 1.2 * share for name, share in _LOWER_LIP.items()}
        | {"2.4": 0.5, "8.3": 0.5, "5.1": 0.15},
        2.0,
    ),
    (_Y, _UPPER_LIP, 1.0),
    (_Y, _LOWER_LIP | {"2.10": 0.3}, 1.0),
    (_Y, {"2.2": 1, "2.6": 0.8}, 0.3),
    (_Y, {"2.3": 1, "2.8": 0.8}, 0.3),
    (_X, dict.fromkeys(_UPPER_LIP | _LOWER_LIP, 1.0) | {"2.10": 0.4, "2.1": 0.3, "9.5": 0.2}, 0.6),
    (_X, {"3.5": 1, "3.1": 0.1, "3.3": 0.05}, 1.0),
    (_Y, {"3.1": 1, "3.5": 0.7, "3.3": 0.15, "3.7": 0.1}, 1.0),
    (_Y, {"3.3": 1, "5.3": 0.5, "3.5": 0.1}, 0.3),
    (_Y, {"4.1": 1, "4.3": 1, "4.5": 0.7, "11.1": 0.3, "11.3": 0.3}, 1.0),
]
_EACH_SIDE: list[_Mode] = [
    (_X, _CORNER | _CHEEK, 1.0),
    (_Y, _CORNER | _CHEEK, 0.7),
    (_Y, {"3.1": 1, "3.5": 0.4}, 0.3),
    (_Y, {"4.1": 1, "4.3": 0.5}, 0.7),
    (_Y, {"4.3": 1}, 0.7),
    (_Y, {"4.5": 1, "4.3": 0.7}, 0.7),
    (_X, {"4.1": 1, "4.3": 0.5}, 0.3),
]


def _mode(axis: int, shares: dict[str, float], size: float) -> Floats:
    mode = np.zeros((3, len(POINTS)))
    for name, share in shares.items():
        mode[axis, ROW[name]] = share * size
    return mode


def _on_right(shares: dict[str, float]) -> dict[str, float]:
    return {RIGHT_TWIN.get(name, name): share for name, share in shares.items()}


EXPRESSION_MODES = np.array(
    [_mode(axis, shares | _on_right(shares), size) for axis, shares, size in _SHARED]
    + [_mode(axis, shares, size) for axis, shares, size in _EACH_SIDE]
    + [_mode(axis, _on_right(shares), size) for axis, shares, size in _EACH_SIDE],
    np.float32,
)
SLIDE_PIXELS = 10.0
TURN_RADIANS = 0.05
SLIDES, TURNS = slice(0, 2), slice(2, 6)


def head_modes(centred: Floats) -> Floats:
    """Return modes x 3 x points, for 3 x points: two slides, a zoom and three small turns."""
    modes = np.zeros((6, *centred.shape), centred.dtype)
    x, y, z = modes[2] = centred * TURN_RADIANS
    modes[0, 0] = modes[1, 1] = SLIDE_PIXELS
    modes[3, 0], modes[3, 1] = -y, x
    modes[4, 1], modes[4, 2] = -z, y
    modes[5, 2], modes[5, 0] = -x, z
    return modes
