"""Mirrored repeat, MToon's animation mask, and the order of `discard` in the shader."""

import re
from dataclasses import replace

import numpy as np
import pytest

from puppet.avatar import pose_figure
from puppet.avatar.gltf import read_model
from puppet.avatar.gltf.writer import Glb
from puppet.avatar.material import Material, Shading, Slot, Texture
from puppet.avatar.rig import Surface
from puppet.mpeg4 import Frame
from puppet.render import View, offscreen_stage
from puppet.resources import SHADERS
from tests.avatar_files import save, small_rig

RED, BLUE, BLACK = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255)
STRIPES = Texture(np.uint8([[RED] * 8 + [BLUE] * 8]))


def make_rig(material):
    """U runs from -1 at the left of the picture to 1 at its right."""
    rig = small_rig()
    mesh = replace(rig.mesh, uvs=rig.mesh.uvs * 10)
    return replace(rig, mesh=mesh, surfaces=(Surface(rig.triangles, material),))


def draw(rig, seconds=0.0):
    with offscreen_stage(View((96, 96), (0, 0, 0, 1))) as stage:
        stage.draw([pose_figure(rig, Frame(), seconds)])
        return stage.read()[..., :3].astype(int)


@pytest.mark.parametrize("mirrored", [False, True])
def test_mirrored_repeat_survives_a_file_and_is_drawn(opengl, tmp_path, mirrored):
    texture = replace(STRIPES, mirrored=(mirrored, False))
    rig = make_rig(Material(Shading.UNLIT, textures={Slot.COLOUR: texture}))
    loaded = read_model(save(Glb(rig, {}), tmp_path / "a.glb")).rig
    image = draw(replace(rig, surfaces=(Surface(rig.triangles, loaded.surfaces[0].material),)))
    assert (abs(image - image[:, ::-1]).mean() < 2) == mirrored


def test_uv_animation_moves_only_what_its_mask_allows(opengl, tmp_path):
    mask = Texture(np.uint8([[BLACK] * 8 + [BLUE] * 8]))
    glb = Glb(rig := make_rig(Material(textures={Slot.COLOUR: STRIPES, Slot.NORMAL: mask})), {})
    material = glb.json["materials"][0]
    material["extensions"]["VRMC_materials_mtoon"] = {
        "uvAnimationScrollXSpeedFactor": 0.5,
        "uvAnimationMaskTexture": material.pop("normalTexture"),
        "shadingShiftFactor": 2,
    }
    loaded = read_model(save(glb, tmp_path / "a.glb")).rig
    rig = replace(rig, surfaces=(Surface(rig.triangles, loaded.surfaces[0].material),))
    before, after = draw(rig), draw(rig, seconds=1.0)
    is_red, is_blue = before[..., 0] > 240, before[..., 2] > 240
    assert after[is_red][:, 0].mean() > 200
    assert after[is_blue][:, 0].mean() > 180


def test_no_texture_is_sampled_after_a_discard():
    code = re.sub(r"//.*", "", (SHADERS / "surface.frag").read_text())
    _, tail = code.split("discard")
    assert set(re.findall(r"(\w+)\(", tail)) == {"vec4", "to_stored", "clamp"}
