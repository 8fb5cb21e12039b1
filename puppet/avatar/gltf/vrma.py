"""VRM Animation: a performance that any VRM avatar can play."""

import numpy as np

from puppet.avatar.gltf.container import Container
from puppet.avatar.joints import SHARE_OF_HEAD_TURN
from puppet.mpeg4 import SHAPES, ClipData, Floats, sides, with_shapes
from puppet.mpeg4.presets import preset_weights
from puppet.mpeg4.rotation import HEAD_TURNS, quaternion
from puppet.mpeg4.units import HEAD_PLACE, METRES_PER_ES

EXTENSION = "VRMC_vrm_animation"
# The bones that VRM requires, and a neck, in its T-pose: each one's parent, and metres from that.
_TRUNK = {
    "hips": ("", (0, 0.9, 0)),
    "spine": ("hips", (0, 0.1, 0)),
    "neck": ("spine", (0, 0.35, 0)),
    "head": ("neck", (0, 0.1, 0)),
}
_LIMBS = {
    "?UpperArm": ("spine", (0.15, 0.3, 0)),
    "?LowerArm": ("?UpperArm", (0.25, 0, 0)),
    "?Hand": ("?LowerArm", (0.25, 0, 0)),
    "?UpperLeg": ("hips", (0.09, -0.05, 0)),
    "?LowerLeg": ("?UpperLeg", (0, -0.39, 0)),
    "?Foot": ("?LowerLeg", (0, -0.39, 0)),
}
_BONES = _TRUNK | {
    name.replace("?", side): (parent.replace("?", side), (sign * x, y, z))
    for side, sign in (("left", 1), ("right", -1))
    for name, (parent, (x, y, z)) in _LIMBS.items()
}
_SAME = "aa ih oh ou happy sad angry relaxed blink blinkLeft blinkRight"
_PRESETS = {"e": "ee", "surprise": "surprised"} | {name: name for name in _SAME.split()}
_EYES_ABOVE_HEAD = (0, 0.06, 0)


def vrm_animation(poses: ClipData) -> bytes:
    glb, nodes = Container(EXTENSION), {name: number for number, name in enumerate(_BONES)}
    for name, (_, offset) in _BONES.items():
        children = [nodes[child] for child, (parent, _) in _BONES.items() if parent == name]
        glb.add(
            "nodes",
            {"name": name, "translation": offset} | ({"children": children} if children else {}),
        )
    faps, on_neck = poses.values, SHARE_OF_HEAD_TURN["neck"]
    gaze = [faps[:, sides(f"{turn}_?_eyeball")].mean(axis=1) for turn in ("pitch", "yaw")]
    look = glb.add("nodes", {"name": "lookAt"})
    tracks: dict[tuple[int, str], Floats] = {
        (nodes["hips"], "translation"): _BONES["hips"][1] + faps[:, HEAD_PLACE] * METRES_PER_ES,
        (nodes["neck"], "rotation"): quaternion(faps[:, HEAD_TURNS] * on_neck),
        (nodes["head"], "rotation"): quaternion(faps[:, HEAD_TURNS] * (1 - on_neck)),
        (look, "rotation"): quaternion(np.column_stack([*gaze, 0 * gaze[0]])),
    }
    shapes = np.zeros((len(faps), len(SHAPES))) if poses.shapes is None else poses.shapes
    weights, presets = preset_weights(with_shapes(faps, shapes)), {}
    for own, name in _PRESETS.items():
        presets[name] = {"node": (node := glb.add("nodes", {"name": name}))}
        tracks[node, "translation"] = np.outer(weights[own], (1, 0, 0))
    glb.animate(poses.t, tracks)
    glb.add("scenes", {"nodes": [0, *range(look, len(glb.json["nodes"]))]})
    description = {
        "specVersion": "1.0",
        "humanoid": {"humanBones": {name: {"node": node} for name, node in nodes.items()}},
        "expressions": {"preset": presets},
        "lookAt": {"node": look, "offsetFromHeadBone": _EYES_ABOVE_HEAD},
    }
    glb.json["extensions"] = {EXTENSION: description}
    return glb.content()
