"""Colours, skins and backgrounds that users choose."""

import numpy as np
import pytest
from PIL import Image

import puppet
from puppet import PuppetError
from puppet.avatar import pose_figure
from puppet.mpeg4 import NAMES, Frame
from puppet.render import View, offscreen_stage
from tests.helpers import DATA, one_message, run_puppet

CHEEK, HAIR, SHIRT = (255, 160), (85, 180), (390, 70)
pytestmark = pytest.mark.usefixtures("opengl")


@pytest.fixture
def drawn(tmp_path):
    def draw(**look):
        puppet.Clip([0], {}).save(tmp_path / "out.png", size=(400, 400), **look)
        return np.asarray(Image.open(tmp_path / "out.png"), int)

    return draw


def changed(one, other):
    return abs(one - other).max(axis=2) > 12


def test_each_colour_changes_its_own_part_and_no_other(drawn):
    plain = drawn()
    skin, hair, eyes = (drawn(**{role: "#3050e0"}) for role in ("skin", "hair", "eyes"))
    assert [changed(skin, plain)[place] for place in (CHEEK, HAIR, SHIRT)] == [True, False, False]
    assert [changed(hair, plain)[place] for place in (CHEEK, HAIR, SHIRT)] == [False, True, False]
    assert skin[CHEEK].argmax() == hair[HAIR].argmax() == 2
    rows, _ = changed(eyes, plain).nonzero()
    assert len(rows) > 100 and np.ptp(rows) < 22


def test_brown_eyes_are_brown_and_not_the_webs_dark_red(drawn):
    brown = drawn(eyes=" Brown")
    red, green, blue = brown[changed(brown, drawn())].mean(axis=0)
    assert blue < green < red < 2 * green


def test_the_template_worn_as_it_is_changes_nothing_and_paint_shows_where_it_was_put(
    drawn, tmp_path
):
    assert run_puppet("template", "-o", tmp_path / "skin.png").returncode == 0
    plain = drawn()
    assert abs(drawn(skin=tmp_path / "skin.png") - plain).mean() < 0.2

    paint = Image.new("RGBA", (500, 500))
    paint.paste("blue", (320, 250, 360, 290))
    paint.save(tmp_path / "paint.PNG")
    rows, columns = (drawn(skin=tmp_path / "paint.PNG") < plain - 80)[..., 0].nonzero()
    assert len(rows) > 200 and columns.min() > 215 and rows.min() > 200 and rows.max() < 275


def test_the_templates_lines_are_a_transparent_layer(tmp_path):
    run_puppet("template", "--lines", "--avatar", "pip", "-o", tmp_path / "lines.png")
    assert 0.02 < (np.asarray(Image.open(tmp_path / "lines.png"))[..., 3] > 0).mean() < 0.3


@pytest.mark.parametrize("mirror", [False, True])
def test_a_background_picture_fills_the_frame_upright_and_unmirrored(drawn, tmp_path, mirror):
    upright = Image.new("RGB", (900, 300), "red")
    upright.paste("blue", (450, 0, 900, 300))
    sideways, exif = upright.transpose(Image.Transpose.ROTATE_90), Image.Exif()
    exif[0x0112] = 6
    sideways.save(tmp_path / "room.jpg", exif=exif)
    picture = drawn(background=tmp_path / "room.jpg", mirror=mirror)
    assert (picture[5, 5].argmax(), picture[5, -5].argmax()) == (0, 2)
    assert np.array_equal(picture[CHEEK], drawn(mirror=mirror)[CHEEK])


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ({"hair": "mauvish"}, "hair mauvish: give a colour"),
        ({"skin": "gone.png"}, "gone.png: no such file"),
        ({"background": DATA / "clip-format-1.json"}, "not a picture"),
        ({"style": "oil"}, "soft, toon, wireframe"),
    ],
)
def test_a_wrong_choice_is_named(drawn, look, message):
    with pytest.raises(PuppetError, match=message):
        drawn(**look)


def test_a_vast_picture_is_refused_from_its_header(drawn, tmp_path):
    Image.new("1", (9000, 10)).save(tmp_path / "wide.png")
    with pytest.raises(PuppetError, match=r"wide\.png: 9000x10 is larger"):
        drawn(background=tmp_path / "wide.png")


@pytest.mark.parametrize("option", ["--background", "--skin"])
def test_an_output_never_replaces_a_picture_in_use(tmp_path, option):
    Image.new("RGB", (8, 8)).save(own := tmp_path / "own.png")
    done = run_puppet("export", DATA / "clip-format-1.json", "-o", own, option, own)
    assert "also an input" in one_message(done)


def test_a_picture_keeps_nothing_of_the_one_before(opengl, rig):
    def figure(roll):
        return pose_figure(rig, Frame(roll * (np.array(NAMES) == "head_roll")))

    wall, clear, blue = Image.new("RGB", (8, 8), "red"), (0, 0, 0, 0), (0, 0, 1, 1)
    steps = [(blue, [6e4]), (blue, [-6e4]), (blue, [0.0] * 3), (blue, [0.0]), (blue, [])]
    steps += [(clear, [0.0]), (wall, [0.0]), (clear, [0.0])]
    fresh = []
    for background, rolls in steps:
        with offscreen_stage(View((320, 96), background)) as stage:
            stage.draw([*map(figure, rolls)])
            fresh.append(stage.read())
    with offscreen_stage(View((320, 96), blue)) as stage:
        for (stage.view.background, rolls), wanted in zip(steps, fresh, strict=True):
            stage.draw([*map(figure, rolls)])
            np.testing.assert_array_equal(stage.read(), wanted)
