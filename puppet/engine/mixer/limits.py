"""How far a face can go: beyond any real one, and short of tearing."""

import numpy as np

from puppet.mpeg4 import AU_PER_DEGREE, Floats, fap_vector
from puppet.mpeg4.lids import UPPER_LIDS, lid_closures, set_lid_closures
from puppet.mpeg4.lips import (
    CORNER_HEIGHT,
    CORNER_WIDTH,
    JAW,
    LOWER_LIP,
    UPPER_LIP,
    WITH_JAW,
    beyond_jaw,
    lip_gaps,
    with_jaw,
)

# The lips' ranges are relative to where the jaw takes them.
_LIP_RANGES = {
    "lower_t_midlip": (-440, 350), "lower_t_lip_?m": (-470, 350),
    "raise_b_midlip": (-700, 900), "raise_b_lip_?m": (-700, 900),
    "stretch_?_cornerlip": (-240, 400), "raise_?_cornerlip": (-420, 680),
}  # fmt: skip
_DEGREES = {
    "head_pitch": 40,
    "head_yaw": 70,
    "head_roll": 40,
    "yaw_?_eyeball": 38,
    "pitch_?_eyeball": 28,
}
_RANGES = {
    "open_jaw": (0, 1800), "thrust_jaw": (0, 450), "shift_jaw": (-260, 260),
    "push_b_lip": (-300, 480), "push_t_lip": (-200, 480), "depress_chin": (-150, 220),
    "close_t_?_eyelid": (-420, 1300), "close_b_?_eyelid": (-220, 560),
    "thrust_?_eyeball": (-60, 30), "dilate_?_pupil": (-280, 480),
    "raise_?_i_eyebrow": (-190, 380), "raise_?_m_eyebrow": (-170, 380),
    "raise_?_o_eyebrow": (-150, 320), "squeeze_?_eyebrow": (-70, 110),
    "puff_?_cheek": (-110, 190), "lift_?_cheek": (0, 170),
    "shift_tongue_tip": (-300, 300), "raise_tongue_tip": (-500, 700),
    "thrust_tongue_tip": (-300, 520), "raise_tongue": (-400, 500), "tongue_roll": (0, 100_000),
    "stretch_?_nose": (-70, 110), "raise_nose": (-70, 110), "bend_nose": (-110, 110),
    "raise_?_ear": (-200, 200), "pull_?_ear": (-100, 250),
    "head_x": (-1300, 1300), "head_y": (-500, 650), "head_z": (-2500, 2000),
    **_LIP_RANGES,
    **{f"{name}_o": span for name, span in _LIP_RANGES.items()},
    **{name: (-most * AU_PER_DEGREE, most * AU_PER_DEGREE) for name, most in _DEGREES.items()},
}  # fmt: skip
LOWEST, HIGHEST = (fap_vector({n: span[end] for n, span in _RANGES.items()}) for end in (0, 1))
# How far an outer lip point may stray from its inner twin before the lip folds.
_THICKNESS = ((UPPER_LIP, 150), (LOWER_LIP, 200), (CORNER_HEIGHT, 60), (CORNER_WIDTH, 25))
_JAW_BEHIND_LIPS = 800  # skin stretches only so far over a jaw that opens further than the lips
_CORNERS_BELOW_LIP = 560  # a sneer any higher takes the corners up with it


def limited(faps: Floats) -> Floats:
    result = np.clip(beyond_jaw(faps), LOWEST, HIGHEST)
    lowest = -result[UPPER_LIP[:, 1:]] - _CORNERS_BELOW_LIP
    result[CORNER_HEIGHT] = result[CORNER_HEIGHT].clip(lowest)
    result = with_jaw(result)
    reach = max(lip_gaps(faps)[0], 0) + _JAW_BEHIND_LIPS
    if result[JAW] > reach:
        result[CORNER_HEIGHT] -= WITH_JAW[CORNER_HEIGHT] * (result[JAW] - reach)
        result[JAW] = reach
    for (inner, outer), most in _THICKNESS:
        result[outer] = np.clip(result[outer], result[inner] - most, result[inner] + most)
    # Lips neither cross, nor part because one of them reached its limit first.
    gaps = lip_gaps(result)
    result[LOWER_LIP] += gaps - np.clip(gaps, 0, np.maximum(lip_gaps(faps), 0))
    set_lid_closures(result, np.minimum(lid_closures(faps), 1))
    result[UPPER_LIDS] = np.maximum(result[UPPER_LIDS], LOWEST[UPPER_LIDS])
    return result
