"""An avatar and its performance in one GLB."""

import numpy as np
from scipy.spatial.transform import Rotation

from puppet.avatar.figure import Figure, deform, pose_figure
from puppet.avatar.gltf.writer import Glb
from puppet.avatar.rig import Rig
from puppet.avatar.shapes.drive import ShapeDrive
from puppet.mpeg4 import ClipData, Floats, Frame, frame_at
from puppet.mpeg4.arkit import ARKIT_NAMES, LOOKS, MOVES, to_arkit


def animated_glb(rig: Rig, poses: ClipData) -> bytes:
    """A head with zones gets ARKit's shapes. Any other avatar keeps its own, by their roles."""
    joints, amounts = [], []
    figure: Figure | None = None
    for seconds in poses.t.tolist():
        figure = pose_figure(rig, frame_at(poses, seconds), seconds, figure)
        joints.append(figure.joints)
        amounts.append(figure.action.amounts)
    if isinstance(rig.drive, ShapeDrive) or not rig.basis.offsets.shape[1]:
        morphs, weights = _own_morphs(rig), np.array(amounts)
    else:
        # Its eyes turn on their joints, so the shapes that look stay at zero.
        morphs, weights = _arkit_morphs(rig), to_arkit(poses.values) * ~LOOKS
    glb = Glb(rig, morphs)
    glb.animate(
        poses.t,
        ({(0, "weights"): weights} if morphs else {}) | _joint_tracks(rig, np.array(joints)),
    )
    return glb.content()


def _own_morphs(rig: Rig) -> dict[str, Floats]:
    roles = rig.drive.shapes if isinstance(rig.drive, ShapeDrive) else {}
    return {role: _spread(rig, rig.basis.offsets[:, [n]].toarray()) for n, role in enumerate(roles)}


def _arkit_morphs(rig: Rig) -> dict[str, Floats]:
    moves = dict(zip(ARKIT_NAMES, MOVES, strict=True))

    def offsets(faps: Floats) -> Floats:
        return _spread(rig, pose_figure(rig, Frame(faps)).offsets)

    morphs = {name: offsets(faps) for name, faps in moves.items()}
    # It only ever undoes an open jaw's lips, and a zone may not be straight.
    morphs["mouthClose"] = offsets(moves["jawOpen"] + moves["mouthClose"]) - morphs["jawOpen"]
    for name in (name for name in moves if name.startswith("eyeLook")):
        turned = deform(rig, moves[name]) - deform(rig, 0 * moves[name])
        morphs[name] = np.where(abs(turned) > 1e-6, turned, 0)
    return morphs


def _spread(rig: Rig, offsets: Floats) -> Floats:
    every = np.zeros_like(rig.mesh.positions)
    every[rig.basis.vertices] = offsets.reshape(-1, 3)
    return every


def _joint_tracks(rig: Rig, matrices: Floats) -> dict[tuple[int, str], Floats]:
    """`matrices` are frames x joints x 3 x 4, from the resting mesh to the posed one."""
    turns, pivots = matrices[..., :3], rig.skeleton.pivots
    tracks = {(1, "translation"): turns[:, 0] @ pivots[0] + matrices[:, 0, :, 3]}
    for joint, parent in enumerate(rig.skeleton.parents.tolist()):
        own = turns[:, parent].swapaxes(1, 2) @ turns[:, joint] if joint else turns[:, 0]
        if abs(own - np.eye(3)).max() > 1e-6:
            tracks[joint + 1, "rotation"] = Rotation.from_matrix(own).as_quat(canonical=True)
    return tracks
