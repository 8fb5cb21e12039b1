"""Opening any avatar: a built-in head, a VRM, a glTF or a bare mesh."""

import os
from dataclasses import replace
from pathlib import Path

from puppet.avatar import Rig, load_head
from puppet.avatar.gltf import Model, read_model
from puppet.avatar.shapes.drive import ShapeDrive
from puppet.avatar.shapes.names import by_role, role_of
from puppet.avatar.shapes.wearing import abilities, wearing_shapes
from puppet.avatar.spans import SpanDrive
from puppet.errors import PuppetError
from puppet.formats import check_input, naming
from puppet.resources import DEFAULT_AVATAR, HEAD_NAMES

GLTF_FILES, MESH_FILES = (".vrm", ".glb", ".gltf"), (".obj", ".ply")


def open_avatar(avatar: str | os.PathLike[str] | None = None) -> Rig:
    name = str(avatar or DEFAULT_AVATAR)
    if name.strip().lower() in HEAD_NAMES:
        return load_head(name.strip().lower())
    path = Path(name)
    if path.suffix.lower() in MESH_FILES:
        rig, problems = rig_file(path)
        return replace(rig, lacks=(*rig.lacks, *problems))
    if path.suffix.lower() not in GLTF_FILES:
        kinds = ", ".join(GLTF_FILES + MESH_FILES)
        raise PuppetError(
            f"{name}: no such avatar. Choose from: {', '.join(HEAD_NAMES)}, or a file ({kinds})"
        )
    model = read_model(path)
    if isinstance(model.rig.drive, SpanDrive):  # `puppet rig` made it
        return model.rig
    rig = _shaped(model)
    bare = not (model.has_bones or model.expressions or len(rig.basis.vertices))
    return _rigged_if_it_can_be(rig) if bare else rig


def rig_file(path: Path) -> tuple[Rig, list[str]]:
    """Give zones to the head in a file. Also return what of the file could not be read."""
    from puppet.rigging.bare import rig_head

    if path.suffix.lower() in GLTF_FILES:
        model = read_model(path)
        bare, problems = model.rig, model.unread
    elif path.suffix.lower() in MESH_FILES:
        from puppet.rigging.bare.mesh_file import read_mesh_file

        bare, problems = read_mesh_file(path)
    else:
        check_input(path)
        raise PuppetError(
            f"{path}: this kind of mesh cannot be read. Save it as .obj, .glb or .ply"
        )
    with naming(path):
        return rig_head(bare), problems


def _shaped(model: Model) -> Rig:
    rig, roles = model.rig, by_role(model.expressions + model.morphs)
    if rig.rest_pose and "jawOpen" in by_role(model.expressions):
        rig = replace(rig, rest_pose=rig.rest_pose._replace(is_perfect_sync=True))
    unknown = [shape for shape in model.morphs if not shape.empty and role_of(shape.name) is None]
    can = abilities(ShapeDrive(roles, model.gaze, rig.surfaces))
    # A VRM's maker has said which morphs are its face.
    wanted = (
        ("talk", "blink") if model.expressions else ("talk", "blink", "smile", "raise its brows")
    )
    if unknown and not all(can[deed] for deed in wanted):
        from puppet.rigging.unknown_morphs import measured_roles

        try:
            rig, measured = measured_roles(rig, unknown)
            roles = measured | roles
        except PuppetError as error:
            why = f"use its {len(unknown)} morphs with unknown names: {error}"
            rig = replace(rig, lacks=(why, *rig.lacks))
    return wearing_shapes(rig, roles, model.gaze)


def _rigged_if_it_can_be(rig: Rig) -> Rig:
    from puppet.rigging.bare import rig_head

    try:
        return rig_head(rig)
    except PuppetError as error:
        return replace(rig, lacks=(*rig.lacks, f"be rigged: {error}"))
