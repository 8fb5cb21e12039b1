"""One avatar, written in the ways that different exporters write it."""

import numpy as np
import pytest

from puppet.avatar import pose_figure
from puppet.mpeg4 import AU_PER_DEGREE, VISEMES, Frame, fap_vector
from puppet.rigging.opening import open_avatar
from tests.avatar_files import BODY, HEAD, NECK, old_vrm, packed, save, unpacked, vrm, with_morphs
from tests.helpers import DATA, render

SHAPES = {
    "jawOpen": VISEMES["aa"] * 1.5,
    "eyeBlinkLeft": fap_vector({"close_t_l_eyelid": 1024}),
    "eyeBlinkRight": fap_vector({"close_t_r_eyelid": 1024}),
}
POSE = VISEMES["aa"] + SHAPES["eyeBlinkLeft"] + fap_vector({"head_yaw": 15 * AU_PER_DEGREE})
pytestmark = pytest.mark.usefixtures("opengl")


def blended_skin(tree):
    tree["materials"][0] |= {"alphaMode": "BLEND", "doubleSided": True}


def specular_glossiness(tree):
    plain = tree["materials"][0].pop("pbrMetallicRoughness")
    tree["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] = {
        "diffuseFactor": plain["baseColorFactor"],
        "diffuseTexture": plain["baseColorTexture"],
        "glossinessFactor": 1 - plain["roughnessFactor"],
    }


def second_uv_set(tree):
    for primitive in tree["meshes"][0]["primitives"]:
        primitive["attributes"]["TEXCOORD_1"] = primitive["attributes"].pop("TEXCOORD_0")
    tree["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 1


def a_deformer_for_each_mesh(tree):
    skin, *others = tree["meshes"][0]["primitives"]
    tree["meshes"] = [
        {"primitives": own, "extras": {"targetNames": [f"blendShape{n}.{name}" for name in SHAPES]}}
        for n, own in enumerate(([skin], others))
    ]
    tree["nodes"].append({"mesh": 1, "skin": 0})
    tree["scenes"][0]["nodes"].append(len(tree["nodes"]) - 1)


def padded_bone_names(tree):
    tree["nodes"][HEAD]["name"], tree["nodes"][NECK]["name"] = "DEF-head.x_07", "Neck_M_jnt"


def unknown_bone_names(tree):
    tree["nodes"][HEAD]["name"], tree["nodes"][NECK]["name"] = "spine.006", "spine.005"


def facing_sideways(tree):
    tree["nodes"][BODY]["rotation"] = [0, 0.5**0.5, 0, 0.5**0.5]


def resting_with_the_mouth_open(tree):
    tree["meshes"][0]["weights"] = [0.5, 0, 0]


def minus_one_for_none(tree):
    tree["materials"][0]["normalTexture"] = {"index": -1}
    tree["textures"][0]["sampler"] = -1


@pytest.fixture(scope="module")
def plain(rig, opengl, tmp_path_factory):
    path = save(with_morphs(rig, SHAPES), tmp_path_factory.mktemp("plain") / "plain.glb")
    return path.read_bytes(), render(open_avatar(path), [POSE])[0].astype(int)


@pytest.mark.parametrize(
    "habit",
    [
        blended_skin,
        specular_glossiness,
        second_uv_set,
        a_deformer_for_each_mesh,
        padded_bone_names,
        unknown_bone_names,
        facing_sideways,
        resting_with_the_mouth_open,
        minus_one_for_none,
    ],
)
def test_it_looks_and_moves_the_same(plain, habit, tmp_path):
    tree, binary = unpacked(plain[0])
    habit(tree)
    (tmp_path / "other.glb").write_bytes(packed(tree, binary))
    (picture,) = render(open_avatar(tmp_path / "other.glb"), [POSE])
    assert (abs(picture - plain[1]).max(axis=2) > 25).sum() < 40


def test_a_missing_texture_is_listed_and_the_rest_is_shown(plain, tmp_path):
    tree, binary = unpacked(plain[0])
    tree["images"][0] = {"uri": "skin.png"}
    (tmp_path / "other.glb").write_bytes(packed(tree, binary))
    assert "it needs 'skin.png'" in open_avatar(tmp_path / "other.glb").lacks[-1]


def test_stale_colliders_do_not_stop_a_vrm(rig, tmp_path):
    glb = old_vrm(rig)
    springs = glb.json["extensions"]["VRM"]["secondaryAnimation"]
    springs["colliderGroups"] = [{"node": -1, "colliders": [{"radius": 1}]}]
    springs["boneGroups"][0]["colliderGroups"] = [0, 7]
    assert len(open_avatar(save(glb, tmp_path / "old.vrm")).springs.joints) == 3


def test_a_constrained_sleeve_is_lowered_with_its_arm(rig, tmp_path):
    glb = vrm(rig)
    bones = glb.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
    arm, elbow = (bones[name]["node"] for name in ("leftUpperArm", "leftLowerArm"))
    sleeve = {"translation": [0.46, 0.1, 0], "mesh": glb.json["nodes"][elbow]["mesh"]}
    sleeve["extensions"] = {"VRMC_node_constraint": {"constraint": {"rotation": {"source": arm}}}}
    glb.json["nodes"][BODY]["children"].append(glb.add("nodes", sleeve))
    avatar = open_avatar(save(glb, tmp_path / "sleeved.vrm"))
    one, other = (s for s in avatar.surfaces if s.material.colour[:3] == (0, 1, 0))
    assert np.allclose(*(avatar.mesh.positions[s.triangles] for s in (one, other)), atol=1e-5)


def test_a_rig_that_lost_its_extension_still_moves_the_same(tmp_path):
    tree, binary = unpacked((DATA / "rig-format-1.glb").read_bytes())
    del tree["extensions"]
    (tmp_path / "resaved.glb").write_bytes(packed(tree, binary))
    whole, resaved = (
        pose_figure(open_avatar(path), Frame(POSE)).offsets
        for path in (DATA / "rig-format-1.glb", tmp_path / "resaved.glb")
    )
    assert resaved == pytest.approx(whole, abs=1e-6)
    assert abs(whole).max() > 0.01
