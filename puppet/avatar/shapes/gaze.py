"""Turning the eyes, by bones or by shapes."""

from dataclasses import dataclass

from puppet.mpeg4 import AU_PER_DEGREE, INDEX, Floats

FULL_GAZE = 30.0  # degrees


@dataclass(frozen=True)
class GazeRange:
    """The degrees of a bone, or the weight of a shape, for each degree of gaze, and at most."""

    slope: float
    most: float


@dataclass(frozen=True)
class Ranges:
    by_bones: bool
    outward: GazeRange
    inward: GazeRange
    down: GazeRange
    up: GazeRange


def aim_eyes(ranges: Ranges, faps: Floats) -> tuple[Floats, dict[str, float]]:
    """Return the FAPs for the skeleton, and the weights of the roles that look."""
    aimed, weights = faps.copy(), {}
    for side, letter, outward in (("Left", "l", 1), ("Right", "r", -1)):
        yaw, pitch = INDEX[f"yaw_{letter}_eyeball"], INDEX[f"pitch_{letter}_eyeball"]
        ways = (
            ("Out", ranges.outward, yaw, outward),
            ("In", ranges.inward, yaw, -outward),
            ("Down", ranges.down, pitch, 1),
            ("Up", ranges.up, pitch, -1),
        )
        aimed[[yaw, pitch]] = 0
        for way, reach, channel, sign in ways:
            amount = min(max(sign * faps[channel] / AU_PER_DEGREE, 0) * reach.slope, reach.most)
            weights[f"eyeLook{way}{side}"] = 0.0 if ranges.by_bones else amount
            aimed[channel] += sign * amount * AU_PER_DEGREE * ranges.by_bones
    return aimed, weights | {
        "lookLeft": weights["eyeLookOutLeft"],
        "lookRight": weights["eyeLookOutRight"],
        "lookUp": (weights["eyeLookUpLeft"] + weights["eyeLookUpRight"]) / 2,
        "lookDown": (weights["eyeLookDownLeft"] + weights["eyeLookDownRight"]) / 2,
    }
