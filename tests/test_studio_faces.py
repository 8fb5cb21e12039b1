"""Following people in the studio: cameras that come and go, profiles, and two at once."""

from itertools import islice

import cv2
import numpy as np
import pytest

import puppet
from puppet.api.look import Look
from puppet.mpeg4 import EXPRESSIONS, INDEX, VISEMES, fap_vector, low_level
from puppet.mpeg4.lids import lid_closures
from puppet.mpeg4.lips import lip_gaps, mouth
from puppet.vision import Easing, Face
from puppet.vision.expression.ranges import gain_for, ranged
from puppet.vision.hints import hint
from puppet.vision.profile import load_profile
from puppet.vision.sources import VideoFile
from tests.helpers import DATA, photo, read_video, render, run_puppet, write_video
from tests.studio_driver import open_studio
from tests.test_studio import takes


@pytest.fixture
def faces(opengl, shared, rig):
    brows = fap_vector(
        {"raise_?_i_eyebrow": 110, "raise_?_m_eyebrow": 110, "raise_?_o_eyebrow": 90}
    )
    poses = {
        "rest": mouth(),
        "jaw": mouth(jaw=650),
        "brows_up": brows,
        "smile": EXPRESSIONS["happy"],
    }
    poses |= {
        "turned": fap_vector({"head_yaw": 25000}),
        "wink": fap_vector({"close_t_l_eyelid": 1024}),
    }
    return dict(zip(poses, render(rig, poses.values()), strict=True))


def shown(ui, name):
    return low_level(ui.session.pose)[INDEX[name]]


def test_an_unplugged_camera_comes_back_under_another_number_and_the_take_goes_on(
    desk, faces, tmp_path
):
    desk.picture = faces["rest"]
    with open_studio() as ui:
        ui.until(lambda: ui.session.coach.sees_face)
        ui.click("Record")
        desk.names = {}
        ui.until(lambda: ui.notices)
        assert "unplugged" in ui.notices[0]
        ui.wait(0.3)
        assert not ui.session.driver.input.is_demo
        desk.names = {0: "Lid", 5: "Desk"}
        ui.until(lambda: ui.session.coach.sees_face)
        assert ui.session.driver.input.name == "Desk"
        ui.click("Source", "Source: Lid")
        ui.until(lambda: ui.session.driver.input.name == "Lid" and ui.session.coach.sees_face)
        ui.frames(3)
    face = puppet.load(*takes(tmp_path)).face
    assert face[[0, -1]].all()
    assert not face.all()


def test_the_picture_is_hidden_until_it_is_asked_for_and_never_remembered(desk, faces):
    desk.picture = faces["rest"].copy()
    desk.picture[:, :40] = (255, 0, 255)
    for _ in range(2):
        with open_studio() as ui:
            ui.until(lambda: ui.session.coach.sees_face)
            assert not (ui.picture() == (255, 0, 255)).all(2).any()
            ui.click("Show my picture")
            assert (ui.picture() == (255, 0, 255)).all(2).sum() > 1000
            assert not (ui.stage() == (255, 0, 255)).all(2).any()


def test_one_click_sets_the_resting_face_and_head_and_they_are_remembered(desk, faces, tmp_path):
    desk.picture = faces["turned"]
    with open_studio() as ui:
        ui.until(lambda: shown(ui, "head_yaw") > 15000)
        ui.wait(0.6)
        ui.click("Set resting face")
        ui.until(lambda: abs(shown(ui, "head_yaw")) < 2000)
    assert load_profile(tmp_path / "config/profiles/Me.json").head[1] > 15000
    with open_studio() as ui:
        ui.until(lambda: ui.session.coach.sees_face)
        ui.frames(3)
        assert abs(shown(ui, "head_yaw")) < 3000
        ui.click("Profile", "Profile: Start afresh\u2026", "Forget!")
        ui.until(lambda: shown(ui, "head_yaw") > 15000)


def test_the_guided_pass_makes_a_small_move_a_full_one(desk, faces, tmp_path, monkeypatch):
    from puppet.studio import range_pass

    monkeypatch.setattr(range_pass, "STEP_S", 1.0)
    monkeypatch.setattr(range_pass, "READS_S", 0.5)
    desk.picture = faces["rest"]
    with open_studio() as ui:
        coach = ui.session.coach
        ui.until(lambda: coach.sees_face)
        ui.click("Set ranges")

        def follow_the_prompts():
            step = coach.guide and ["rest", *range_pass.STEPS][coach.guide.number]
            desk.picture = faces.get(step, faces["rest"])
            return not step

        ui.until(follow_the_prompts)
        assert "did not see pursed lips, a frown, shut eyes" in ui.notices[0]
        desk.picture = faces["jaw"]
        ui.until(lambda: shown(ui, "open_jaw") > 1150)
    assert set(load_profile(tmp_path / "config/profiles/Me.json").gains) == {
        "jaw",
        "smile",
        "brows_up",
    }


def test_ranges_keep_shut_lips_shut_and_stop_lids_where_they_meet():
    gains = {"jaw": 2.2, "smile": 0.6, "blink": 2.0, "pucker": 1.5}
    assert lip_gaps(ranged(VISEMES["pp"] + mouth(smile=300), gains)) == pytest.approx(0, abs=1e-6)
    assert lid_closures(ranged(fap_vector({"close_t_?_eyelid": 800}), gains)) == pytest.approx(1)
    assert (gain_for("jaw", [mouth(jaw=650)]), gain_for("jaw", [mouth(jaw=40)])) == (2, None)


def test_linked_blinks_hold_and_hints(desk, faces):
    desk.picture = faces["rest"]
    with open_studio() as ui:
        ui.until(lambda: ui.session.coach.sees_face)
        ui.wait(0.6)
        ui.click("Set resting face")
        desk.picture = faces["wink"]
        ui.until(lambda: np.ptp(lid_closures(low_level(ui.session.pose))) > 0.4)
        ui.click("Linked blinks", "Hold")
        ui.until(lambda: lid_closures(low_level(ui.session.pose)).min() > 0.5)
        desk.picture = faces["jaw"]
        ui.until(lambda: shown(ui, "open_jaw") > 400)
        desk.picture = faces["jaw"] * 0
        ui.until(lambda: "very dark" in ui.session.coach.hint)
        assert shown(ui, "open_jaw") > 400
        ui.click("Relax")
        ui.until(lambda: shown(ui, "open_jaw") == 0)


def test_a_face_lost_in_a_blink_is_held_with_its_eyes_open():
    easing, pose = Easing(), fap_vector({"close_t_?_eyelid": 1024, "head_yaw": 900})
    easing.frame(Face(pose, np.zeros((0, 2))), 0.0)
    held = easing.frame(None, 9.0, hold=True).faps
    assert (held[INDEX["head_yaw"]], lid_closures(held).max() < 0.25) == (900, True)


def test_light_is_called_poor_only_when_it_is_whatever_the_skin(shared):
    for path in sorted((shared / "data/portraits").glob("*-neutral.jpg")):
        picture = photo(path, 400)
        face = puppet.Tracker().update(picture, 0)
        assert hint(picture, face) == "", path.name
        assert "dark" in hint(picture // 6, face), path.name


def test_more_smoothing_is_steadier(webcam):
    from puppet.vision.expression import FaceReader
    from puppet.vision.soloist import Soloist
    from puppet.vision.tracker import make_locator
    from puppet.vision.tuning import Tuning

    tracker = Soloist(make_locator("neural"))
    shapes = [
        (tracker.update(rgb, s), s) for rgb, s in VideoFile(webcam / "talk-glasses-lowres.mpg")
    ]
    shakes = []
    for smoothing in (0, 1, 3):
        reader = FaceReader()
        yaws = [reader.read(*seen, Tuning(smoothing)).faps["head_yaw"] for seen in shapes]
        shakes.append(abs(np.diff(yaws, 2)).mean())
    assert shakes[0] > 1.5 * shakes[1] > 2 * shakes[2]


@pytest.fixture
def couple(webcam, tmp_path):
    """Both are there; the left one leaves; both leave; each comes back on the other side."""
    people = [
        [cv2.resize(rgb, (320, 256)) for rgb, _ in islice(VideoFile(webcam / name), 60)]
        for name in ("talk-dark-skin-goatee.mpg", "talk-grey-curly-hair.mpg")
    ]
    empty = np.full((256, 320, 3), 90, np.uint8)
    scenes = [(0, 1), (None, 1), (None, None), (None, 0), (1, 0)]
    pictures = [
        np.hstack([empty if who is None else people[who][(12 * number + n) % 60] for who in scene])
        for number, scene in enumerate(scenes)
        for n in range(20)
    ]
    return write_video(tmp_path / "two.mp4", pictures, np.arange(100) / 25)


def test_two_people_keep_their_puppets_when_they_leave_and_change_places(couple, opengl, tmp_path):
    out = ["-o", tmp_path / "two.json", "-o", tmp_path / "out.mp4", "--size", "320x180"]
    assert run_puppet("track", couple, "--faces", 2, "--points", *out).returncode == 0
    first = puppet.load(tmp_path / "two.json")
    sides = [(clip.points["9.3"][15::20, 0] // 320).tolist() for clip in (first, *first.others)]
    assert np.array_equal(
        sides, [[0, np.nan, np.nan, 1, 1], [1, 1, np.nan, np.nan, 0]], equal_nan=True
    )
    left, right = read_video(tmp_path / "out.mp4")[0][0][90, [80, 240]].astype(int)
    assert left[0] > right[0] + 30 > 100  # Ada, then Theo


def test_two_puppets_in_the_studio_are_dressed_apart_and_recorded_together(
    couple, opengl, tmp_path
):
    with open_studio(couple, faces=2, look=Look("pip", partners=["hana"])) as ui:
        ui.click("Record", "Avatar panel", "Puppet 2", "Wear Theo")
        ui.until(lambda: ui.session.recorder.journal.seconds > 4)
        assert [ui.session.wardrobe.name(place) for place in (0, 1)] == ["pip", "theo"]
    clip = puppet.load(*takes(tmp_path))
    (other,) = clip.others
    assert (clip.face & ~other.face).any()
    assert (other.face & ~clip.face).any()


def test_a_profile_in_format_1_has_no_ranges():
    profile = load_profile(DATA / "profile-format-1.json")
    assert (profile.head, profile.gains) == ((0, 0), {})
