"""VRM avatars of both versions, made from a built-in head."""

import numpy as np
import pytest

from puppet.avatar import deform, pose_figure
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, INDEX, VISEMES, Frame, fap_vector
from puppet.mpeg4.lips import mouth
from puppet.rigging.opening import open_avatar
from tests.avatar_files import HEAD, SHAPES, old_vrm, save, small_rig, vrm, with_morphs
from tests.helpers import render

BLINK = fap_vector({"close_t_?_eyelid": 1024})


@pytest.fixture(scope="module", params=[vrm, old_vrm])
def avatar(request, rig, tmp_path_factory):
    return open_avatar(save(request.param(rig), tmp_path_factory.mktemp("vrm") / "Me.VRM"))


@pytest.fixture
def edited(rig, tmp_path):
    def edit(change):
        glb = vrm(rig)
        change(glb.json["extensions"]["VRMC_vrm"], glb.json)
        return open_avatar(save(glb, tmp_path / "me.vrm"))

    return edit


def weights(avatar, faps=None, **named):
    frame = Frame(
        mouth() if faps is None else faps,
        *(np.array([named.get(name, 0) for name in names]) for names in (VISEMES, EXPRESSIONS)),
    )
    amounts = zip(avatar.drive.shapes, avatar.drive.act(frame).amounts, strict=True)
    return {role: round(float(weight), 2) for role, weight in amounts if weight > 0.03}


def flag(avatar, figure_or_faps, number):
    """Return where a corner of the hair's flag (0) or the elbow's (1) is."""
    (surface,) = (s for s in avatar.surfaces if s.material.colour[:3] == tuple(np.eye(3)[number]))
    vertex = surface.triangles[0, 0]
    joint = figure_or_faps.joints[avatar.skeleton.joints[vertex, 0]]
    return joint @ (*avatar.mesh.positions[vertex], 1)


@pytest.mark.parametrize("name", ["aa", "blink", "blinkLeft", "happy", "turn"])
def test_it_faces_the_camera_and_moves_as_the_head_that_it_was_made_from(avatar, rig, name):
    turn = fap_vector({"head_yaw": 25, "head_roll": 10, "head_pitch": -8}) * AU_PER_DEGREE
    pose, points = SHAPES.get(name, turn), list(rig.point_vertices.values())
    offset = avatar.mesh.positions[0] - rig.mesh.positions[0]
    shown, wanted = (deform(r, pose)[points] - r.mesh.positions[points] for r in (avatar, rig))
    assert abs(avatar.mesh.positions[points] - offset - rig.mesh.positions[points]).max() < 1e-5
    assert np.linalg.norm(shown - wanted) < 0.15 * np.linalg.norm(wanted)


def test_it_is_framed_on_its_head_with_its_arms_down(avatar, rig):
    assert avatar.framing.chin == pytest.approx(rig.framing.chin, abs=0.04)
    assert avatar.framing.crown == pytest.approx(rig.framing.crown, abs=0.04)
    x, y, _ = (
        flag(avatar, pose_figure(avatar, Frame()), 1) - rig.skeleton.pivots[0] - (0.18, 0.1, 0)
    )
    assert 0 < x < 0.1 and y < -0.26


def test_only_an_open_mouth_takes_vowels_and_a_smile_is_happy(avatar):
    assert weights(avatar) == {}
    pursed = weights(avatar, VISEMES["ou"])
    assert max(pursed, key=pursed.get) == "ou"
    assert weights(avatar, mouth(jaw=200, lower=-200)) == {}
    assert weights(avatar, SHAPES["happy"]) == pytest.approx({"happy": 1}, abs=0.05)
    assert weights(avatar, fap_vector({"close_t_r_eyelid": 1024})) == {"eyeBlinkRight": 1}


def test_its_own_shapes_are_used_for_named_visemes_and_expressions(avatar):
    assert weights(avatar, oh=0.6, angry=0.3) == {"oh": 0.6, "angry": 0.3}
    assert weights(avatar, kk=1).keys() & {"aa", "e", "ih"}


def test_hair_trails_a_quick_turn_then_settles_at_any_frame_rate(avatar):
    turned = Frame(fap_vector({"head_yaw": 40 * AU_PER_DEGREE}))
    goal, lags = flag(avatar, pose_figure(avatar, turned), 0), []
    for rate in (30, 120):
        figure, apart = pose_figure(avatar, Frame()), []
        for frame in range(1, 3 * rate):
            figure = pose_figure(avatar, turned, frame / rate, figure)
            apart.append(np.linalg.norm(flag(avatar, figure, 0) - goal))
        assert apart[-1] < 1e-3
        lags.append(np.mean(apart))
        assert apart[0] > 0.02
    assert lags[0] == pytest.approx(lags[1], rel=0.5)


def test_a_collider_holds_the_hair_off(edited):
    def collide(_, tree):
        springs = tree["extensions"]["VRMC_springBone"]
        ball = {"offset": [0.12, -0.03, 0], "radius": 0.03}
        springs |= {"colliders": [{"node": HEAD, "shape": {"sphere": ball}}]}
        springs |= {"colliderGroups": [{"colliders": [0]}]}
        springs["springs"][0]["colliderGroups"] = [0]

    avatar = edited(collide)
    centre = avatar.skeleton.pivots[2] + (0.12, -0.03, 0)
    assert np.linalg.norm(flag(avatar, pose_figure(avatar, Frame()), 0) - centre) > 0.035


@pytest.mark.parametrize(
    ("happy", "blink", "expected"),
    [
        ({"overrideBlink": "none"}, {}, {"happy": 0.6, "blink": 1}),
        ({"overrideBlink": "blend"}, {}, {"happy": 0.6, "blink": 0.4}),
        ({"overrideBlink": "block"}, {}, {"happy": 0.6}),
        ({"overrideBlink": "blend"}, {"isBinary": True}, {"happy": 0.6}),
        ({"overrideBlink": "blend", "isBinary": True}, {}, {"happy": 1}),
        ({"overrideMouth": "block"}, {}, {"happy": 0.6, "blink": 1}),
    ],
)
def test_overrides_follow_the_specification(edited, happy, blink, expected):
    def change(own, _):
        own["expressions"]["preset"]["happy"] |= happy
        own["expressions"]["preset"]["blink"] |= blink

    talking = {} if "overrideMouth" in happy else {"aa": 0.5}
    assert weights(edited(change), BLINK, happy=0.6, aa=0.5) == expected | talking


def test_gaze_turns_the_bones_within_the_files_range_or_else_its_expressions(edited):
    left = Frame(fap_vector({"yaw_?_eyeball": 35 * AU_PER_DEGREE}))
    narrow = {"rangeMapHorizontalOuter": {"inputMaxValue": 90, "outputScale": 12}}
    faps = edited(lambda own, _: own["lookAt"].update(narrow)).drive.act(left).faps / AU_PER_DEGREE
    assert faps[[INDEX["yaw_l_eyeball"], INDEX["yaw_r_eyeball"]]] == pytest.approx([12, 30])

    def by_expression(own, _):
        own["lookAt"]["type"], presets = "expression", own["expressions"]["preset"]
        presets |= {"lookLeft": presets["aa"], "lookRight": presets["oh"]}

    avatar = edited(by_expression)
    assert weights(avatar, left.faps) == {"lookLeft": 1}
    assert avatar.drive.act(left).faps[INDEX["yaw_l_eyeball"]] == 0


def test_an_expression_can_change_a_colour(edited, opengl):
    blue = [{"material": 0, "type": "color", "targetValue": [0, 0, 1, 1]}]
    avatar = edited(
        lambda own, _: own["expressions"]["preset"]["blink"].update(materialColorBinds=blue)
    )
    plain, flushed = render(avatar, [mouth(), BLINK])
    assert (plain[200, 170].argmax(), flushed[200, 170].argmax()) == (0, 2)


def test_mtoon_has_two_flat_tones_and_an_outline(rig, opengl, tmp_path):
    glb = vrm(rig)
    toon = {"shadeColorFactor": [0, 0, 1], "shadingToonyFactor": 1, "shadingShiftFactor": -0.5}
    toon |= {"outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.01}
    toon |= {"outlineColorFactor": [1, 1, 0], "outlineLightingMixFactor": 0}
    for material in glb.json["materials"]:
        material.clear()
        material["extensions"] = {"VRMC_materials_mtoon": toon}
    (picture,) = render(open_avatar(save(glb, tmp_path / "toon.vrm")), [mouth()])
    tones = [
        (picture == tone).all(axis=2).sum() for tone in ((255,) * 3, (0, 0, 255), (255, 255, 0))
    ]
    assert min(tones) > 1500
    assert sum(tones) > 0.8 * (picture != picture[0, 0]).any(axis=2).sum()


def test_a_faceless_avatar_says_what_it_lacks(tmp_path):
    (line,) = open_avatar(save(with_morphs(small_rig(), {}), tmp_path / "plain.glb")).lacks
    assert line == "talk, blink, look around, smile or raise its brows: it has no face shapes"
