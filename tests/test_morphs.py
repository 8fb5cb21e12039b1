"""glTF avatars with morph targets, by name and by measurement."""

import numpy as np
import pytest

from puppet.avatar import deform
from puppet.avatar.shapes.names import role_of
from puppet.mpeg4 import EXPRESSIONS, VISEMES, fap_vector
from puppet.mpeg4.arkit import ARKIT
from puppet.mpeg4.lips import mouth
from puppet.rigging.opening import open_avatar
from puppet.vision.shape import POINTS
from tests.avatar_files import save, with_morphs

POSES = [VISEMES["aa"], VISEMES["oh"], EXPRESSIONS["happy"], EXPRESSIONS["surprise"]]
POSES += [fap_vector({"close_t_l_eyelid": 1024})]
WATCHED = ["2.1", "3.1", "3.2", "4.1", "4.3", "8.1", "8.2", "8.3", "8.4"]


def spellings(name):
    stem, side = (
        (name[:-4], "L")
        if name.endswith("Left")
        else (name[:-5], "R")
        if name.endswith("Right")
        else (name, "")
    )
    snake = "".join(f"_{c.lower()}" if c.isupper() else c for c in name)
    yield from (name, name[0].upper() + name[1:], name.lower(), snake, snake.upper())
    yield from (f"blendShape1.{name}", f"Face_{name}", f"{name}.001", snake.replace("_", " "))
    yield from (f"{stem}_{side}", f"{stem}.{side}", f"{side}_{stem}", stem + side) if side else ()


def test_every_arkit_name_is_known_in_every_common_spelling():
    assert len(ARKIT) == 52
    assert [s for name in ARKIT for s in spellings(name) if role_of(s) != (name, False)] == []


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("viseme_PP", "pp"),
        ("viseme_I", "ih"),
        ("viseme_U", "ou"),
        ("CH", "ch"),
        ("vrc.v_oh", "oh"),
        ("blendShape1.vrc_v_aa", "aa"),
        ("Fcl_MTH_A", "aa"),
        ("あ", "aa"),
        ("Blink_L", "eyeBlinkLeft"),
        ("eyeBlink.Left", "eyeBlinkLeft"),
        ("blendShape1.A", "aa"),
        ("mouthSmile", "happy"),
    ],
)
def test_visemes_are_known_by_their_usual_names(name, role):
    assert role_of(name) == (role, False)


@pytest.mark.parametrize("name", ["HideHair", "Key 1", "Breast_L", "", "h_expressions.AE_AA_h"])
def test_other_names_are_not_guessed_at(name):
    assert role_of(name) is None


def error(avatar, rig, pose):
    watched = [rig.point_vertices[name] for name in WATCHED]
    shown, wanted = (deform(r, pose)[watched] - r.mesh.positions[watched] for r in (avatar, rig))
    return np.linalg.norm((shown - wanted)[:, :2]) / np.linalg.norm(wanted[:, :2])


def test_arkit_shapes_reproduce_a_pose(rig, tmp_path):
    shapes = ARKIT | {
        f"eyeBlink{s}": fap_vector({f"close_t_{s[0].lower()}_eyelid": 1024})
        for s in ("Left", "Right")
    }
    avatar = open_avatar(save(with_morphs(rig, shapes), tmp_path / "arkit.glb"))
    assert avatar.lacks == ()
    assert max(error(avatar, rig, pose) for pose in POSES) < 0.25


@pytest.fixture(params=["known points", "the tracker"])
def sighted(request, rig, monkeypatch, opengl):
    if request.param == "the tracker":
        request.getfixturevalue("shared")
    else:
        monkeypatch.setattr("puppet.rigging.sighting.make_locator", lambda _: None)
        monkeypatch.setattr(
            "puppet.rigging.sighting.Sighter.points", lambda *_: {n: rig.points[n] for n in POINTS}
        )


def test_morphs_with_unknown_names_are_measured(rig, sighted, tmp_path):
    shapes = [mouth(jaw=1000), mouth(wide=200, smile=500), mouth(wide=-200, push=200)]
    shapes += [
        mouth(upper=300),
        mouth(lower=300),
        EXPRESSIONS["surprise"] - mouth(850, 60, 0, -45, 0, 50),
    ]
    shapes += [fap_vector({f"close_t_{side}_eyelid": 1024}) for side in "rl"]
    shapes += [fap_vector({"head_x": 300})]  # moves the whole skull, and so is no expression
    path = save(with_morphs(rig, {f"Key {n}": s for n, s in enumerate(shapes)}), tmp_path / "a.glb")
    avatar = open_avatar(path)
    assert avatar.drive.shapes["eyeBlinkLeft"].name == "Key 7"
    assert "Key 8" not in [shape.name for shape in avatar.drive.shapes.values()]
    assert max(error(avatar, rig, pose) for pose in POSES) < 0.35
