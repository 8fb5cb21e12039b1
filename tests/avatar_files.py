"""VRM and glTF files, made from a built-in head."""

import json
import struct

import numpy as np

from puppet.avatar import deform
from puppet.avatar.geometry import vertex_normals
from puppet.avatar.gltf.writer import Glb
from puppet.avatar.joints import joint_turns
from puppet.avatar.material import Material, Slot, Texture
from puppet.avatar.rig import Framing, Mesh, Skeleton, Surface, still_rig
from puppet.mpeg4 import EXPRESSIONS, VISEMES, fap_vector
from puppet.mpeg4.lips import mouth

SHAPES = {
    **{name: VISEMES[name] for name in ("aa", "ih", "ou", "oh")},
    "ee": VISEMES["e"],
    "blink": fap_vector({"close_t_?_eyelid": 1024}),
    "blinkLeft": fap_vector({"close_t_l_eyelid": 1024}),
    "blinkRight": fap_vector({"close_t_r_eyelid": 1024}),
    "happy": mouth(wide=190, smile=530),
    "angry": EXPRESSIONS["angry"],
}
OLD_PRESETS = ("a", "i", "u", "o", "e", "blink", "blink_l", "blink_r", "joy", "angry")
BODY, NECK, HEAD, LEFT_EYE, RIGHT_EYE = range(1, 6)


def with_morphs(rig, shapes):
    moves = {name: deform(rig, faps) - rig.mesh.positions for name, faps in shapes.items()}
    return Glb(rig, {name: np.where(abs(move) < 1e-6, 0, move) for name, move in moves.items()})


def _with_limbs(glb):
    """Add arms in a T-pose, and a chain of three nodes that hangs from the head."""

    def chain(parent, *steps):
        numbers = []
        for step in steps:
            numbers.append(glb.add("nodes", {"translation": step}))
            glb.json["nodes"][parent].setdefault("children", []).append(numbers[-1])
            parent = numbers[-1]
        return numbers

    bones = {"hips": BODY, "neck": NECK, "head": HEAD, "leftEye": LEFT_EYE, "rightEye": RIGHT_EYE}
    for side, out in (("left", 1), ("right", -1)):
        arm = chain(BODY, [0.18 * out, 0.1, 0], [0.28 * out, 0, 0])
        bones |= dict(zip((f"{side}UpperArm", f"{side}LowerArm"), arm, strict=True))
    hair = chain(HEAD, [0.13, 0.05, 0], [0, -0.08, 0], [0, -0.08, 0])
    # A red flag rides on the hair's second bone, and a green one on the left elbow.
    for node, colour in ((hair[1], [1, 0, 0, 1]), (bones["leftLowerArm"], [0, 1, 0, 1])):
        corners = np.array([(0, 0, 0), (0, -0.06, 0), (0.04, 0, 0)], "<f4")
        look = {"pbrMetallicRoughness": {"baseColorFactor": colour}, "doubleSided": True}
        look["extensions"] = {"KHR_materials_unlit": {}}
        flag = {
            "attributes": {"POSITION": glb.accessor(corners)},
            "material": glb.add("materials", look),
        }
        glb.json["nodes"][node]["mesh"] = glb.add("meshes", {"primitives": [flag]})
    return bones, hair


def vrm(rig):
    glb = with_morphs(rig, SHAPES)
    bones, hair = _with_limbs(glb)
    glb.json["meshes"][0]["extras"] = {}
    presets = {
        name: {"morphTargetBinds": [{"node": 0, "index": index, "weight": 1}]}
        for index, name in enumerate(SHAPES)
    }
    joints = [
        {"node": node, "stiffness": 0.8, "dragForce": 0.3, "hitRadius": 0.01} for node in hair
    ]
    glb.json["extensions"] = {
        "VRMC_vrm": {
            "specVersion": "1.0",
            "humanoid": {"humanBones": {name: {"node": node} for name, node in bones.items()}},
            "expressions": {"preset": presets},
            "lookAt": {"type": "bone"},
        },
        "VRMC_springBone": {"springs": [{"joints": joints}]},
    }
    return glb


def old_vrm(rig):
    """The same avatar as VRM 0.x has it: facing away, with weights in hundredths."""
    glb = with_morphs(rig, SHAPES)
    bones, hair = _with_limbs(glb)
    glb.json["meshes"][0]["extras"] = {}
    glb.json["nodes"][BODY]["rotation"] = [0, 1, 0, 0]
    glb.json["nodes"][BODY]["translation"][2] *= -1
    groups = [
        {"presetName": name, "binds": [{"mesh": 0, "index": index, "weight": 100}]}
        for index, name in enumerate(OLD_PRESETS)
    ]
    swinging = {"bones": hair[:1], "stiffiness": 0.8, "dragForce": 0.3, "hitRadius": 0.01}
    glb.json["extensions"] = {
        "VRM": {
            "humanoid": {"humanBones": [{"bone": b, "node": node} for b, node in bones.items()]},
            "blendShapeMaster": {"blendShapeGroups": groups},
            "secondaryAnimation": {"boneGroups": [swinging]},
        }
    }
    return glb


def small_rig():
    """A textured pyramid with the five joints, for tests that load hundreds of files."""
    positions = np.array([(0, 0.1, 0), (-0.1, -0.1, 0), (0.1, -0.1, 0), (0, 0, 0.1)], "f4")
    triangles = np.array([(0, 1, 3), (1, 2, 3), (2, 0, 3)])
    normals = vertex_normals(positions, triangles)
    mesh = Mesh(positions, normals, positions[:, :2], np.ones((4, 4)), np.ones((4, 2)))
    parents, turns, local = joint_turns()
    pivots = np.outer([-0.3, -0.2, -0.1, 0, 0], (0, 1, 0))
    carried = np.tile((2, 0, 0, 0), (4, 1)), np.tile((1.0, 0, 0, 0), (4, 1))
    look = Material(textures={Slot.COLOUR: Texture(np.full((2, 2, 4), 255, np.uint8))})
    skeleton = Skeleton(parents, pivots, turns, local, *carried)
    return still_rig(
        mesh, (Surface(triangles, look),), skeleton, Framing((0, 0, 0), -0.1, 0.1, 0.06)
    )


def save(glb, path):
    path.write_bytes(glb.content())
    return path


def unpacked(content):
    """Return a GLB's JSON and its binary chunk."""
    (size,) = struct.unpack_from("<I", content, 12)
    return json.loads(content[20 : 20 + size]), content[28 + size :]


def packed(tree, binary):
    text = json.dumps(tree).encode()
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
