"""A rig as a GLB that any glTF viewer opens."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from puppet.avatar.geometry import unit
from puppet.avatar.gltf.container import Container
from puppet.avatar.gltf.document import Json
from puppet.avatar.gltf.materials import OWN_EXTENSION
from puppet.avatar.gltf.textures import CLAMP, MIRRORED_REPEAT
from puppet.avatar.gltf.zone_rig import describe_zones
from puppet.avatar.material import GAMMA, Alpha, Material, Shading, Slot, Texture
from puppet.avatar.rig import Indices, Rig
from puppet.avatar.spans import SpanDrive
from puppet.mpeg4 import Floats

_BONE_NAMES = ("Body", "Neck", "Head", "LeftEye", "RightEye")
_VERTEX_DATA, _INDEX_DATA, _REPEAT = 34962, 34963, 10497


def zone_rig_glb(rig: Rig) -> bytes:
    assert isinstance(rig.drive, SpanDrive)
    description, morphs = describe_zones(rig, rig.drive)
    glb = Glb(rig, morphs)
    glb.json["extensions"] = {OWN_EXTENSION: description}
    return glb.content()


class Glb(Container):
    """Node 0 is the mesh, and the joints follow it."""

    def __init__(self, rig: Rig, morphs: dict[str, Floats]) -> None:
        super().__init__(OWN_EXTENSION)
        self._textures: dict[Texture, Json] = {}
        mesh, skeleton = rig.mesh, rig.skeleton
        # Other programs know nothing of baked light, so it goes into the colours.
        colours = mesh.colours * np.c_[mesh.light[:, [0, 0, 0]], np.ones(len(mesh.light))]
        normals = unit(mesh.normals + (0, 0, 1e-9))
        joints, shares = _distinct(skeleton.joints, skeleton.weights)
        columns = {"POSITION": mesh.positions, "NORMAL": normals, "TEXCOORD_0": mesh.uvs}
        columns |= {"COLOR_0": colours.clip(0, 1), "WEIGHTS_0": shares}
        attributes = {
            name: self.accessor(rows.astype("<f4"), _VERTEX_DATA) for name, rows in columns.items()
        }
        attributes["JOINTS_0"] = self.accessor(joints.astype("<u2"), _VERTEX_DATA)
        targets = [{"POSITION": self.sparse(offsets.astype("<f4"))} for offsets in morphs.values()]
        primitives = [
            {
                "attributes": attributes,
                **({"targets": targets} if targets else {}),
                "indices": self.accessor(
                    surface.triangles.reshape(-1, 1).astype("<u4"), _INDEX_DATA
                ),
                "material": self.add("materials", self._material(surface.material)),
            }
            for surface in rig.surfaces
        ]
        mesh_number = self.add(
            "meshes", {"primitives": primitives, "extras": {"targetNames": list(morphs)}}
        )
        self.add("nodes", {"name": "Face", "mesh": mesh_number, "skin": 0})
        self._add_skeleton(rig)
        self.add("scenes", {"nodes": [0, 1]})

    def _add_skeleton(self, rig: Rig) -> None:
        pivots, parents = rig.skeleton.pivots, rig.skeleton.parents
        for joint, parent in enumerate(parents):
            node = {
                "name": _BONE_NAMES[joint] if joint < len(_BONE_NAMES) else f"Swing{joint}",
                "translation": (pivots[joint] - pivots[parent] * (parent >= 0)).tolist(),
            }
            children = (np.flatnonzero(parents == joint) + 1).tolist()
            self.add("nodes", node | ({"children": children} if children else {}))
        binds = np.tile(np.eye(4, dtype="<f4"), (len(pivots), 1, 1))
        binds[:, 3, :3] = -pivots
        joints = list(range(1, len(pivots) + 1))
        self.add(
            "skins",
            {"joints": joints, "inverseBindMatrices": self.accessor(binds.reshape(-1, 16))},
        )

    def _material(self, material: Material) -> Json:
        if material.shading is Shading.EYE:
            material = _with_iris_painted(material)
        pbr: Json = {"metallicFactor": 0, "roughnessFactor": material.roughness}
        pbr["baseColorFactor"] = np.clip(material.colour, 0, 1).tolist()
        own: Json = {"shading": material.shading, "role": material.role, "tone": material.tone}
        own["decal"] = material.alpha is Alpha.BLEND and not material.solid_where_opaque
        written = {
            "pbrMetallicRoughness": pbr,
            "alphaMode": material.alpha.name,
            "doubleSided": material.double_sided,
            "emissiveFactor": np.clip(material.emissive, 0, 1).tolist(),
            "extensions": {OWN_EXTENSION: own} | self._unlit(material),
        }
        for slot, owner, key in (
            (Slot.COLOUR, pbr, "baseColorTexture"),
            (Slot.NORMAL, written, "normalTexture"),
            (Slot.EMISSIVE, written, "emissiveTexture"),
        ):
            if slot in material.textures:
                owner[key] = self._texture(material.textures[slot]) | self._placing(material)
        return written | ({"alphaCutoff": material.cutoff} if material.alpha is Alpha.MASK else {})

    def _unlit(self, material: Material) -> Json:
        flat = material.shading in (Shading.TOON, Shading.UNLIT)
        return self._extension("KHR_materials_unlit", {}) if flat else {}

    def _placing(self, material: Material) -> Json:
        placing = {
            "scale": material.uv_scale,
            "rotation": material.uv_turn,
            "offset": material.uv_offset,
        }
        moved = (*material.uv_scale, material.uv_turn, *material.uv_offset) != (1, 1, 0, 0, 0)
        return {"extensions": self._extension("KHR_texture_transform", placing)} if moved else {}

    def _extension(self, name: str, content: Json) -> Json:
        self.json["extensionsUsed"] = [*dict.fromkeys([*self.json["extensionsUsed"], name])]
        return {name: content}

    def _texture(self, texture: Texture) -> Json:
        if texture not in self._textures:
            picture, content = Image.fromarray(texture.pixels), io.BytesIO()
            kind = "jpeg" if texture.pixels[..., 3].min() == 255 else "png"
            (picture.convert("RGB") if kind == "jpeg" else picture).save(content, kind, quality=95)
            image = {"bufferView": self.view(content.getvalue()), "mimeType": f"image/{kind}"}
            across, down = (
                MIRRORED_REPEAT if mirrored else _REPEAT if repeats else CLAMP
                for repeats, mirrored in zip(texture.repeat, texture.mirrored, strict=True)
            )
            sampler = self.add("samplers", {"wrapS": across, "wrapT": down})
            made = {"source": self.add("images", image), "sampler": sampler}
            self._textures[texture] = {"index": self.add("textures", made)}
        return self._textures[texture]


def _distinct(joints: Indices, weights: Floats) -> tuple[Indices, Floats]:
    """glTF lets a vertex name each joint only once, and bones that never move have been merged."""
    same = joints[:, :, None] == joints[:, None]
    merged = (same @ weights[..., None])[..., 0] * ~np.tril(same, -1).any(axis=2)
    return joints * (merged > 0), merged / merged.sum(axis=1, keepdims=True)


def _with_iris_painted(eye: Material) -> Material:
    """glTF cannot tint only part of a texture."""
    pixels = eye.textures[Slot.COLOUR].pixels.astype(float)
    pixels[..., :3] *= (1 + (np.array(eye.colour[:3]) - 1) * pixels[..., 3:] / 255) ** (1 / GAMMA)
    pixels[..., 3] = 255
    textures = {Slot.COLOUR: Texture(pixels.clip(0, 255).astype(np.uint8))}
    return replace(eye, colour=(1, 1, 1, 1), textures=textures, roughness=0.15, role="")
