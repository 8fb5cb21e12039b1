"""A rig at one moment: its targets applied, and its joints turned."""

from dataclasses import dataclass

import numpy as np

from puppet.avatar.rig import Action, Rig, Skeleton
from puppet.avatar.springs import Swing, swing
from puppet.mpeg4 import FAPU_STEPS, Floats, Frame, rotation_matrix
from puppet.mpeg4.units import HEAD_PLACE


@dataclass(frozen=True)
class Figure:
    rig: Rig
    seconds: float
    action: Action
    offsets: Floats  # of the basis's vertices, before the joints turn
    joints: Floats  # a 3x4 matrix each
    swing: Swing | None


def pose_figure(
    rig: Rig, pose: Frame, seconds: float = 0.0, before: Figure | None = None
) -> Figure:
    """`before` is the same rig a moment ago, for the parts of it that swing."""
    action = rig.drive.act(pose)
    offsets = (rig.basis.offsets @ action.amounts.astype(np.float32)).reshape(-1, 3)
    shift = action.faps[HEAD_PLACE] * rig.framing.eye_separation / FAPU_STEPS
    joints, swung = joint_matrices(rig.skeleton, action.faps, shift), None
    if rig.springs is not None:
        last, step_s = (before.swing, seconds - before.seconds) if before else (None, 0.0)
        swung = swing(rig.springs, rig.skeleton, joints, last, step_s)
    return Figure(rig, seconds, action, offsets, joints, swung)


def deform(rig: Rig, faps: Floats) -> Floats:
    """Return every vertex's position in this pose. For a picture, the GPU does the last step."""
    figure, skeleton = pose_figure(rig, Frame(faps)), rig.skeleton
    positions = rig.mesh.positions.copy()
    positions[rig.basis.vertices] += figure.offsets
    blended = np.einsum("vn,vnij->vij", skeleton.weights, figure.joints[skeleton.joints])
    return np.einsum("vij,vj->vi", blended[..., :3], positions) + blended[..., 3]


def joint_matrices(skeleton: Skeleton, faps: Floats, shift: Floats) -> Floats:
    matrices = np.empty((len(skeleton.parents), 3, 4))
    for joint, angles in enumerate((skeleton.turns @ faps).tolist()):
        parent = matrices[skeleton.parents[joint]] if joint else np.c_[np.eye(3), shift]
        if skeleton.local[joint] and not any(angles):
            matrices[joint] = parent
            continue
        turn = rotation_matrix(*angles)
        if skeleton.local[joint]:
            turn = parent[:, :3] @ turn
        matrices[joint, :, :3] = turn
        matrices[joint, :, 3] = (parent[:, :3] - turn) @ skeleton.pivots[joint] + parent[:, 3]
    return matrices
