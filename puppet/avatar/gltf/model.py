"""From a glTF or VRM file to a rig, and the shapes that could move its face."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from puppet.avatar.gltf import vrm0
from puppet.avatar.gltf.document import Document, extension, reading
from puppet.avatar.gltf.expressions import gaze_ranges, morph_shapes, vrm_shapes
from puppet.avatar.gltf.framing import find_framing
from puppet.avatar.gltf.humanoid import find_bones, measure_rest_pose, with_true_head
from puppet.avatar.gltf.joints import EYES, joint_owners, make_skeleton
from puppet.avatar.gltf.materials import OWN_EXTENSION, Materials
from puppet.avatar.gltf.meshes import read_geometry
from puppet.avatar.gltf.nodes import read_tree
from puppet.avatar.gltf.spring_bones import MAX_SWINGING, make_springs, read_links
from puppet.avatar.gltf.stance import at_ease
from puppet.avatar.gltf.zone_rig import with_named_zones, with_zones
from puppet.avatar.rig import Rig, Surface, still_rig
from puppet.avatar.shapes.gaze import Ranges
from puppet.avatar.shapes.shape import Shape
from puppet.formats import blamed_on, check_input, naming


@dataclass(frozen=True)
class Model:
    rig: Rig  # Its face is still, unless `puppet rig` made the file.
    expressions: list[Shape]
    morphs: list[Shape]
    gaze: Ranges
    has_bones: bool
    unread: list[str]  # the lines of `rig.lacks` about pictures that could not be read


def read_model(path: Path) -> Model:
    check_input(path)
    with blamed_on(path), naming(path):
        return _read(Document(path))


def _read(document: Document) -> Model:
    with reading("its scene"):
        tree = read_tree(document)
    with reading("its VRM data"):
        old = extension(document.json, "VRM")
        if backward := old is not None and extension(document.json, "VRMC_vrm") is None:
            vrm0.upgrade(document, tree, old)
    with reading("its skeleton"):
        bones = find_bones(document, tree)
        tree = at_ease(document, tree, bones, backward)
        is_vrm = extension(document.json, "VRMC_vrm") is not None
        rest_pose = measure_rest_pose(tree, bones, is_normalised=backward) if is_vrm else None
    with reading("its model"):
        geometry, materials = read_geometry(document, tree), Materials(document)
        looks = {look: materials.read(look) for _, look in geometry.parts}
        parts = sorted(geometry.parts, key=lambda part: looks[part[1]][1])
        if extension(document.json, "VRMC_vrm") is None:
            bones = with_true_head(bones, geometry, tree)
        framing = find_framing(geometry, tree, bones)
    with reading("its spring bones"):
        links = read_links(document, tree, bones)
        swinging = list(links)[:MAX_SWINGING]
        owners = joint_owners(tree, bones, swinging)
        skeleton = make_skeleton(geometry, tree, bones, swinging, owners, framing)
        surfaces = tuple(Surface(triangles, looks[look][0]) for triangles, look in parts)
        rig = still_rig(geometry.mesh, surfaces, skeleton, framing)
        if swinging:
            kept = [links[node] for node in swinging]
            rig = replace(
                rig, springs=make_springs(document, tree, kept, owners, skeleton, backward)
            )
    unread = materials.textures.missing[:1]
    lacks = list(unread)
    if "head" not in bones:
        lacks.append("bend its neck: it has no head bone, so it turns whole")
    if len(links) > MAX_SWINGING:
        lacks.append(f"swing more than {MAX_SWINGING} of its {len(links)} spring bones")
    rig = replace(rig, lacks=tuple(lacks), rest_pose=rest_pose)
    with reading("its face"):
        gaze = gaze_ranges(
            document, bool(np.isin(skeleton.joints[skeleton.weights > 0], EYES).any())
        )
        if own := extension(document.json, OWN_EXTENSION):
            return Model(with_zones(rig, geometry.offsets, own), [], [], gaze, True, unread)
        if "open_jaw" in (morph.name for morph in geometry.morphs):
            return Model(with_named_zones(rig, morph_shapes(geometry)), [], [], gaze, True, unread)
        expressions = vrm_shapes(document, geometry, [look for _, look in parts])
        return Model(rig, expressions, morph_shapes(geometry), gaze, "head" in bones, unread)
