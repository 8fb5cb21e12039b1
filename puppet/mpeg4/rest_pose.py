"""What a sender must know of a VRM that another program shows."""

from typing import NamedTuple

from puppet.mpeg4.faps import Floats


class RestBone(NamedTuple):
    """On Puppet's axes. The rotations are 3x3 matrices to the world: identity if normalised."""

    position: Floats  # metres, in the parent's space
    parent_rotation: Floats
    rotation: Floats


class RestPose(NamedTuple):
    bones: dict[str, RestBone]  # by VRM 1.0's names: head, leftEye and rightEye
    is_perfect_sync: bool = False  # it has ARKit's shapes as expressions, besides the presets
