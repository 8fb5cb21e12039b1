"""The facial animation parameters of ISO/IEC 14496-2, and the channels that carry them.

Axes are right-handed: +X is the subject's left, +Y up, and +Z out of the face.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]


class Motion(Enum):
    """What a positive value does to a FAP's feature point."""

    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()
    FORWARD = auto()
    PITCH = auto()  # about +X: looks down
    YAW = auto()  # about +Y: turns to the subject's left
    ROLL = auto()  # about +Z: tips the crown to the subject's right
    GROW = auto()  # the pupil widens
    CURL = auto()  # the tongue's sides rise
    SELECT = auto()  # FAP 1 and 2 choose a shape for a whole region


DIRECTIONS = {
    Motion.LEFT: (1.0, 0.0, 0.0),
    Motion.RIGHT: (-1.0, 0.0, 0.0),
    Motion.UP: (0.0, 1.0, 0.0),
    Motion.DOWN: (0.0, -1.0, 0.0),
    Motion.FORWARD: (0.0, 0.0, 1.0),
}


@dataclass(frozen=True)
class Fap:
    number: int | None  # None where the standard has no such parameter
    name: str
    unit: str
    point: str
    motion: Motion
    region: str
    one_way: bool = False  # the standard allows no negative value


FAPS = (
    Fap(1, "viseme", "", "", Motion.SELECT, "mouth"),
    Fap(2, "expression", "", "", Motion.SELECT, "all"),
    Fap(3, "open_jaw", "MNS", "2.1", Motion.DOWN, "mouth", one_way=True),
    Fap(4, "lower_t_midlip", "MNS", "2.2", Motion.DOWN, "mouth"),
    Fap(5, "raise_b_midlip", "MNS", "2.3", Motion.UP, "mouth"),
    Fap(6, "stretch_l_cornerlip", "MW", "2.4", Motion.LEFT, "mouth"),
    Fap(7, "stretch_r_cornerlip", "MW", "2.5", Motion.RIGHT, "mouth"),
    Fap(8, "lower_t_lip_lm", "MNS", "2.6", Motion.DOWN, "mouth"),
    Fap(9, "lower_t_lip_rm", "MNS", "2.7", Motion.DOWN, "mouth"),
    Fap(10, "raise_b_lip_lm", "MNS", "2.8", Motion.UP, "mouth"),
    Fap(11, "raise_b_lip_rm", "MNS", "2.9", Motion.UP, "mouth"),
    Fap(12, "raise_l_cornerlip", "MNS", "2.4", Motion.UP, "mouth"),
    Fap(13, "raise_r_cornerlip", "MNS", "2.5", Motion.UP, "mouth"),
    Fap(14, "thrust_jaw", "MNS", "2.1", Motion.FORWARD, "mouth", one_way=True),
    Fap(15, "shift_jaw", "MW", "2.1", Motion.RIGHT, "mouth"),
    Fap(16, "push_b_lip", "MNS", "2.3", Motion.FORWARD, "mouth"),
    Fap(17, "push_t_lip", "MNS", "2.2", Motion.FORWARD, "mouth"),
    Fap(18, "depress_chin", "MNS", "2.10", Motion.UP, "mouth"),
    Fap(19, "close_t_l_eyelid", "IRISD", "3.1", Motion.DOWN, "eyes"),
    Fap(20, "close_t_r_eyelid", "IRISD", "3.2", Motion.DOWN, "eyes"),
    Fap(21, "close_b_l_eyelid", "IRISD", "3.3", Motion.UP, "eyes"),
    Fap(22, "close_b_r_eyelid", "IRISD", "3.4", Motion.UP, "eyes"),
    Fap(23, "yaw_l_eyeball", "AU", "3.5", Motion.YAW, "eyes"),
    Fap(24, "yaw_r_eyeball", "AU", "3.6", Motion.YAW, "eyes"),
    Fap(25, "pitch_l_eyeball", "AU", "3.5", Motion.PITCH, "eyes"),
    Fap(26, "pitch_r_eyeball", "AU", "3.6", Motion.PITCH, "eyes"),
    Fap(27, "thrust_l_eyeball", "ES", "3.5", Motion.FORWARD, "eyes"),
    Fap(28, "thrust_r_eyeball", "ES", "3.6", Motion.FORWARD, "eyes"),
    Fap(29, "dilate_l_pupil", "IRISD", "3.5", Motion.GROW, "eyes"),
    Fap(30, "dilate_r_pupil", "IRISD", "3.6", Motion.GROW, "eyes"),
    Fap(31, "raise_l_i_eyebrow", "ENS", "4.1", Motion.UP, "brows"),
    Fap(32, "raise_r_i_eyebrow", "ENS", "4.2", Motion.UP, "brows"),
    Fap(33, "raise_l_m_eyebrow", "ENS", "4.3", Motion.UP, "brows"),
    Fap(34, "raise_r_m_eyebrow", "ENS", "4.4", Motion.UP, "brows"),
    Fap(35, "raise_l_o_eyebrow", "ENS", "4.5", Motion.UP, "brows"),
    Fap(36, "raise_r_o_eyebrow", "ENS", "4.6", Motion.UP, "brows"),
    Fap(37, "squeeze_l_eyebrow", "ES", "4.1", Motion.RIGHT, "brows"),
    Fap(38, "squeeze_r_eyebrow", "ES", "4.2", Motion.LEFT, "brows"),
    Fap(39, "puff_l_cheek", "ES", "5.1", Motion.LEFT, "cheeks"),
    Fap(40, "puff_r_cheek", "ES", "5.2", Motion.RIGHT, "cheeks"),
    Fap(41, "lift_l_cheek", "ENS", "5.3", Motion.UP, "cheeks", one_way=True),
    Fap(42, "lift_r_cheek", "ENS", "5.4", Motion.UP, "cheeks", one_way=True),
    Fap(43, "shift_tongue_tip", "MW", "6.1", Motion.RIGHT, "mouth"),
    Fap(44, "raise_tongue_tip", "MNS", "6.1", Motion.UP, "mouth"),
    Fap(45, "thrust_tongue_tip", "MW", "6.1", Motion.FORWARD, "mouth"),
    Fap(46, "raise_tongue", "MNS", "6.2", Motion.UP, "mouth"),
    Fap(47, "tongue_roll", "AU", "6.3", Motion.CURL, "mouth", one_way=True),
    Fap(48, "head_pitch", "AU", "7.1", Motion.PITCH, "head"),
    Fap(49, "head_yaw", "AU", "7.1", Motion.YAW, "head"),
    Fap(50, "head_roll", "AU", "7.1", Motion.ROLL, "head"),
    Fap(51, "lower_t_midlip_o", "MNS", "8.1", Motion.DOWN, "mouth"),
    Fap(52, "raise_b_midlip_o", "MNS", "8.2", Motion.UP, "mouth"),
    Fap(53, "stretch_l_cornerlip_o", "MW", "8.3", Motion.LEFT, "mouth"),
    Fap(54, "stretch_r_cornerlip_o", "MW", "8.4", Motion.RIGHT, "mouth"),
    Fap(55, "lower_t_lip_lm_o", "MNS", "8.5", Motion.DOWN, "mouth"),
    Fap(56, "lower_t_lip_rm_o", "MNS", "8.6", Motion.DOWN, "mouth"),
    Fap(57, "raise_b_lip_lm_o", "MNS", "8.7", Motion.UP, "mouth"),
    Fap(58, "raise_b_lip_rm_o", "MNS", "8.8", Motion.UP, "mouth"),
    Fap(59, "raise_l_cornerlip_o", "MNS", "8.3", Motion.UP, "mouth"),
    Fap(60, "raise_r_cornerlip_o", "MNS", "8.4", Motion.UP, "mouth"),
    Fap(61, "stretch_l_nose", "ENS", "9.1", Motion.LEFT, "cheeks"),
    Fap(62, "stretch_r_nose", "ENS", "9.2", Motion.RIGHT, "cheeks"),
    Fap(63, "raise_nose", "ENS", "9.3", Motion.UP, "cheeks"),
    Fap(64, "bend_nose", "ENS", "9.3", Motion.RIGHT, "cheeks"),
    Fap(65, "raise_l_ear", "ENS", "10.1", Motion.UP, "cheeks"),
    Fap(66, "raise_r_ear", "ENS", "10.2", Motion.UP, "cheeks"),
    Fap(67, "pull_l_ear", "ENS", "10.3", Motion.LEFT, "cheeks"),
    Fap(68, "pull_r_ear", "ENS", "10.4", Motion.RIGHT, "cheeks"),
)
HEAD_POSITION = (
    Fap(None, "head_x", "ES", "7.1", Motion.LEFT, "head"),
    Fap(None, "head_y", "ES", "7.1", Motion.UP, "head"),
    Fap(None, "head_z", "ES", "7.1", Motion.FORWARD, "head"),
)

# A pose is one vector over these: the low-level FAPs, then the head's position.
CHANNELS = FAPS[2:] + HEAD_POSITION
NAMES = tuple(fap.name for fap in CHANNELS)
INDEX = {name: index for index, name in enumerate(NAMES)}
REGIONS = ("brows", "eyes", "cheeks", "mouth", "head")


def channels(*names: str) -> NDArray[np.intp]:
    return np.array([INDEX[name] for name in names], np.intp)


def sides(pattern: str) -> NDArray[np.intp]:
    """Return the left and right channels of a name with `?` for its side."""
    return channels(pattern.replace("?", "l"), pattern.replace("?", "r"))


def fap_vector(values: Mapping[str, float]) -> Floats:
    """Return a pose with these values and zero elsewhere. A `?` in a name sets both sides."""
    vector = np.zeros(len(CHANNELS))
    for name, value in values.items():
        vector[sides(name)] = value
    return vector
