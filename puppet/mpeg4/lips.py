"""Which channels make up the lips, and posing them all from a few numbers."""

import numpy as np

from puppet.mpeg4.faps import CHANNELS, INDEX, Floats, channels

IN_MOUTH = np.array([fap.region == "mouth" for fap in CHANNELS])
JAW = INDEX["open_jaw"]
# Each is the middle, then the left, then the right.
_UPPER = ("lower_t_midlip", "lower_t_lip_lm", "lower_t_lip_rm")
_LOWER = ("raise_b_midlip", "raise_b_lip_lm", "raise_b_lip_rm")
_CORNERS = ("raise_l_cornerlip", "raise_r_cornerlip")
_STRETCH = ("stretch_l_cornerlip", "stretch_r_cornerlip")


def _contours(names: tuple[str, ...]) -> np.ndarray:
    return np.array([channels(*names), channels(*(f"{name}_o" for name in names))])


# Row 0 is the inner contour and row 1 the outer.
UPPER_LIP, LOWER_LIP, CORNER_HEIGHT, CORNER_WIDTH = map(
    _contours, (_UPPER, _LOWER, _CORNERS, _STRETCH)
)
CONTOURS = np.hstack([UPPER_LIP, LOWER_LIP, CORNER_HEIGHT, CORNER_WIDTH])
LIP_OPENING = np.r_[UPPER_LIP.ravel(), LOWER_LIP.ravel()]
LIP_PUSH = channels("push_t_lip", "push_b_lip")
_ALONG_LIP = np.array([1.0, 0.88, 0.88])

# What each lip FAP does for one unit of `open_jaw`, when the lips are slack.
WITH_JAW = np.zeros(len(CHANNELS))
_ROUNDING = np.array([0, 0.045, 0.045])  # the corners pull the sides of both lips down
WITH_JAW[UPPER_LIP] = _ROUNDING
WITH_JAW[LOWER_LIP] = -_ALONG_LIP - _ROUNDING
WITH_JAW[CORNER_HEIGHT] = -0.4
_TO_GAPS = -np.eye(len(CHANNELS))[:, [UPPER_LIP[0], LOWER_LIP[0]]].sum(axis=1)


def beyond_jaw(faps: Floats) -> Floats:
    """Return the FAPs with the lips relative to where the jaw takes them."""
    return faps - WITH_JAW * faps[..., JAW, None]


def with_jaw(faps: Floats) -> Floats:
    """Undo `beyond_jaw`."""
    return faps + WITH_JAW * faps[..., JAW, None]


def lip_gaps(faps: Floats) -> Floats:
    """Return how far apart the lips are at the middle, left and right, in MNS units."""
    return faps @ _TO_GAPS


def mouth(
    jaw: float = 0,
    upper: float = 0,
    lower: float = 0,
    wide: float = 0,
    smile: float = 0,
    push: float = 0,
) -> Floats:
    """Pose a symmetric mouth. `upper` and `lower` part the lips beyond what the jaw does."""
    faps = WITH_JAW * jaw
    faps[JAW] = jaw
    curve = np.array([0, 0.24, 0.24]) * smile
    faps[UPPER_LIP] -= _ALONG_LIP * upper + curve
    faps[LOWER_LIP] -= _ALONG_LIP * lower - curve
    faps[CORNER_HEIGHT] += smile
    faps[CORNER_WIDTH] = wide
    faps[LIP_PUSH] = push
    # Stretched lips are thinner.
    faps[UPPER_LIP[1]] += _ALONG_LIP * max(wide, 0) * 0.5
    faps[LOWER_LIP[1]] += _ALONG_LIP * max(wide, 0) * 0.45
    return faps
