"""From feature points to FAPs: how far each point is from its rest, in that person's FAPUs."""

import math

import numpy as np

from puppet.mpeg4 import (
    CHANNELS,
    DIRECTIONS,
    FAPU_STEPS,
    Floats,
    channel_units,
    channels,
    fapu_distances,
    smoothstep,
)
from puppet.mpeg4.lids import LOWER_LIDS, UPPER_LIDS, lid_closures, set_lid_closures
from puppet.mpeg4.lips import (
    CORNER_HEIGHT,
    CORNER_WIDTH,
    JAW,
    LIP_PUSH,
    LOWER_LIP,
    lip_gaps,
)
from puppet.mpeg4.units import FAPU_POINTS
from puppet.vision.expression.front import near_side_favoured
from puppet.vision.pose import HeadPose
from puppet.vision.shape import POINTS, ROW, Shape

# Moves smaller than these, in eye-corner spans, are more likely error than expression.
DOUBT_AT_FRONT, DOUBT_PER_RADIAN = 0.005, 0.06
SHUT_LIPS = 0.008
SHUT_LIDS = 0.028  # trackers leave a shut eye open by up to this much
NEARLY_SHUT = (0.7, 0.9)
JAW_FROM_CHIN, JAW_FROM_LIPS, GRIN_GAP_PER_RISE = 0.5, 0.75, 2.4
SPEECH_CORNER_RISE = 60
PUSH_PER_NARROWING = 1.6

_ONE_WAY = np.array([fap.one_way for fap in CHANNELS])
_CORNER_HEIGHT, _CORNER_WIDTH = CORNER_HEIGHT[0], CORNER_WIDTH[0]  # of the inner contour
_DOUBT = np.ones(len(CHANNELS))
_DOUBT[channels("open_jaw", "shift_jaw")] = 1.7  # the chin has no sharp outline to go by
_DOUBT[np.r_[UPPER_LIDS, LOWER_LIDS]] = 0.4


def _reading() -> Floats:
    """Return the matrix from the points' moves to each FAP's move along its own axis."""
    matrix = np.zeros((len(CHANNELS), len(POINTS), 3))
    for row, fap in zip(matrix, CHANNELS, strict=True):
        if fap.point in ROW and fap.motion in DIRECTIONS:
            row[ROW[fap.point], :2] = DIRECTIONS[fap.motion][:2]  # one camera sees no depth
    matrix[channels("depress_chin")[0], ROW["2.1"], 1] = -1  # the jaw carries the chin's boss
    for corners in (CORNER_HEIGHT, CORNER_WIDTH):
        matrix[corners] = matrix[corners].mean(axis=0)
    return matrix.reshape(len(CHANNELS), -1)


def _evidence() -> Floats:
    """Return how much each FAP's move vouches for each other's: its own, and its region's mean."""
    fellows = np.array([[a.region == b.region for b in CHANNELS] for a in CHANNELS])
    fellows &= _READING.any(axis=1)
    region_mean = fellows / np.maximum(fellows.sum(axis=1, keepdims=True), 1)
    return 0.6 * np.eye(len(CHANNELS)) + region_mean


_READING = _reading()
_EVIDENCE = _evidence() / _DOUBT**2


def _units(rest: Shape) -> Floats:
    return channel_units(fapu_distances({name: rest[ROW[name]] for name in FAPU_POINTS}))


# Each unit is a sum of coordinates, so one product measures them all.
_FAPU_PLACES = np.array([3 * ROW[name] + axis for name in FAPU_POINTS for axis in (0, 1)])
_FIXED_UNITS = _units(np.zeros((len(POINTS), 3)))
_UNITS_BY_PLACE = np.array(
    [_units(one.reshape(-1, 3)) - _FIXED_UNITS for one in np.eye(3 * len(POINTS))[_FAPU_PLACES]]
)


def rest_units(rest: Shape) -> Floats:
    return _FIXED_UNITS + rest.take(_FAPU_PLACES) @ _UNITS_BY_PLACE


def face_faps(pose: HeadPose, moved: Shape, units: Floats) -> Floats:
    """Return the FAPs of the skin, given each point's move from rest. The others stay at zero."""
    measured = _READING @ near_side_favoured(moved, pose.yaw).ravel()
    doubt = DOUBT_AT_FRONT + DOUBT_PER_RADIAN * max(math.hypot(pose.pitch, pose.yaw) - 0.07, 0)
    # A move is believed when it is large, or when the rest of its region moves too.
    moves = measured * -np.expm1(_EVIDENCE @ (measured * measured) / -(doubt**2))
    _keep_lips(moves, measured)
    faps = moves / units
    np.maximum(faps, 0, out=faps, where=_ONE_WAY)
    faps[JAW] = _jaw(faps)
    # Lips that are drawn in must go forward.
    faps[LIP_PUSH] = max(-sum(faps[_CORNER_WIDTH].tolist()) / 2 - 15, 0) * PUSH_PER_NARROWING
    _shut_lids(faps, eye_height=units.item(UPPER_LIDS[0]) * FAPU_STEPS)
    return faps


def _keep_lips(moves: Floats, measured: Floats) -> None:
    """The gap between the lips is measured well at any pose, and shut lips are shut exactly."""
    gaps = np.maximum(lip_gaps(measured), 0)
    gaps *= smoothstep(0, 2 * SHUT_LIPS, max(gaps.tolist()))
    moves[LOWER_LIP] -= gaps - lip_gaps(moves)


def _jaw(faps: Floats) -> float:
    """Trackers underrate the chin, so the lips have a say, unless it is a grin that parts them."""
    grin = GRIN_GAP_PER_RISE * max(sum(faps[_CORNER_HEIGHT].tolist()) / 2 - SPEECH_CORNER_RISE, 0)
    parted = max(lip_gaps(faps)[0] - grin, 0)
    return JAW_FROM_CHIN * faps[JAW] + JAW_FROM_LIPS * parted


def _shut_lids(faps: Floats, eye_height: float) -> None:
    """Scale each eye's closure so that a blink shuts it fully, and tell winks from blinks."""
    travel = max(1 - SHUT_LIDS / eye_height, 0.5)
    left, right = (max(c, c / travel) for c in lid_closures(faps).tolist())
    # A small difference between the eyes is error. A large one is a wink, which is underrated.
    apart = (left - right) * 0.8 * smoothstep(0.08, 0.35, abs(left - right))
    closures = [min((left + right) / 2 + side * apart, 1.0) for side in (1, -1)]
    # A quick blink can fall between two frames, so nearly shut counts as shut.
    set_lid_closures(faps, np.array([c + (1 - c) * smoothstep(*NEARLY_SHUT, c) for c in closures]))
