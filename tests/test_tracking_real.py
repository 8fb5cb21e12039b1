"""The neural tracker on real people."""

import numpy as np
import pytest

import puppet
from puppet.mpeg4 import AU_PER_DEGREE, CHANNELS, NAMES, fap_vector
from puppet.vision.crop import whole_picture
from puppet.vision.neural import NeuralLocator
from puppet.vision.neural.finder import PointFinder
from puppet.vision.neural.mesh import feature_points, square_round
from puppet.vision.neural.model import fetch_model
from puppet.vision.pose import unpose
from puppet.vision.sources import VideoFile
from tests.helpers import closure, photo, render
from tools.mesher import Mesher

SKIN = np.array([fap.unit != "AU" and fap.region != "head" for fap in CHANNELS])
TEMPLATE = {
    "3.7": 27,
    "3.12": 18,
    "3.11": 23,
    "3.8": 22,
    "8.1": 90,
    "8.2": 106,
    "8.3": 93,
    "8.4": 87,
}


def at(clip, seconds):
    return {name: np.interp(seconds, clip.t, column) for name, column in clip.faps.items()}


def live(pictures, **options):
    tracker = puppet.Tracker(**options)
    faces = [tracker.update(rgb, n / 30) for n, rgb in enumerate(pictures)]
    return {name: np.array([face.faps[name] for face in faces]) for name in NAMES}


def test_the_network_in_stages_gives_the_published_points(shared):
    rgb = photo(shared / "data/portraits/005-neutral.jpg")
    face = square_round(NeuralLocator().find(rgb, whole_picture(rgb)))
    published = feature_points(Mesher(fetch_model()).mesh(rgb, face))
    assert PointFinder(fetch_model()).look(rgb, face, 0) == pytest.approx(published, abs=0.01)


def test_a_borrowed_surround_hardly_moves_the_points(webcam):
    finder, whole, apart = PointFinder(fetch_model()), PointFinder(fetch_model()), []
    pictures = list(VideoFile(webcam / "neutral-grin-neutral.mp4"))
    shape = NeuralLocator().find(pictures[0].rgb, whole_picture(pictures[0].rgb))
    for picture in pictures:
        glanced = finder.glance(picture.rgb, shape, picture.seconds)
        shape = whole.look(picture.rgb, square_round(shape), picture.seconds)
        apart.append(
            np.linalg.norm((glanced - shape)[:, :2], axis=1).mean() / unpose(shape)[0].scale
        )
    assert np.count_nonzero(apart) > len(apart) / 2  # the rest were seen whole
    assert np.mean(apart) < 0.006
    assert max(apart) < 0.02


def test_points_lie_where_people_placed_them(shared):
    tracker, errors = puppet.Tracker(), []
    for path in sorted((shared / "data/portraits").glob("*-neutral.jpg")):
        truth = np.loadtxt(path.with_suffix(".tem"), skiprows=1, max_rows=189)[[*TEMPLATE.values()]]
        points = tracker.update(photo(path), 0.0).points
        off = np.linalg.norm([points[name] for name in TEMPLATE] - truth, axis=1).mean()
        errors.append(off / np.linalg.norm(truth[0] - truth[1]))
    assert len(errors) == 28
    assert np.mean(errors) < 0.016


def test_winks_land_on_the_side_that_winked(webcam):
    clip = puppet.track(webcam / "wink-frown-surprise.mp4")
    for seconds, shut, other in ((0.4, "l", "r"), (1.3, "r", "l")):
        assert closure(at(clip, seconds), shut) > 0.95
        assert closure(at(clip, seconds), other) < 0.5
    assert at(clip, 11)["open_jaw"] > 600


@pytest.mark.parametrize("mirror", [False, True])
def test_the_rendered_head_winks_on_the_performers_side_of_the_picture(
    webcam, opengl, tmp_path, mirror
):
    clip = puppet.track(webcam / "wink-frown-surprise.mp4")
    for seconds, on_right in ((0.4, True), (1.3, False)):
        pose = {name: [value] for name, value in at(clip, seconds).items()}
        puppet.Clip([0], pose).save(tmp_path / "wink.png", mirror=mirror, size=(480, 480))
        points = puppet.Tracker().update(photo(tmp_path / "wink.png"), 0).points
        right, left = (points[b][1] - points[t][1] for t, b in (("3.1", "3.3"), ("3.2", "3.4")))
        assert (right < left) == (on_right != mirror)
        assert min(left, right) < 0.6 * max(left, right)


@pytest.mark.parametrize("brightness", [1, 0.25])
def test_every_blink_shuts_and_none_moves_the_gaze(shared, brightness):
    video = VideoFile(shared / "data/videos/hard/blinks-close-up-mouth-cut-off.mp4")
    faps = live((rgb[::2, ::2] * brightness).astype(np.uint8) for rgb, _ in video)
    assert (np.diff((closure(faps, "l") > 0.98).astype(int)) == 1).sum() == 4
    assert abs(np.median(closure(faps, "l"))) < 0.05
    assert faps["pitch_l_eyeball"].max() < 5 * AU_PER_DEGREE


def test_someone_who_starts_out_grinning_grins_and_then_rests(webcam):
    pictures = [rgb for rgb, _ in VideoFile(webcam / "neutral-grin-neutral.mp4")]
    smile = live(pictures[30:] + pictures[-1:] * 25)["stretch_l_cornerlip"]
    assert smile[:30].min() > 100
    assert abs(smile[-1]) < 15


@pytest.mark.parametrize(
    ("turn", "degrees"),
    [
        ("head_yaw", 30),
        ("head_yaw", -30),
        ("head_pitch", 20),
        ("head_pitch", -20),
        ("head_roll", 25),
    ],
)
def test_turning_the_head_does_not_change_the_expression(shared, rig, opengl, turn, degrees):
    angles = np.clip(np.arange(-10, 25) / 20, 0, 1) * degrees * AU_PER_DEGREE
    faps = live(render(rig, [fap_vector({turn: angle}) for angle in angles], (480, 480)))
    assert faps[turn][-1] - faps[turn][0] == pytest.approx(angles[-1], rel=0.15)
    # Under a tenth of each unit's whole distance. A smile raises the lip corners by a third.
    assert abs(np.array([faps[name] for name in NAMES])[SKIN]).max() < 100


def test_a_profile_makes_the_resting_face_known_from_the_first_picture(
    shared, rig, opengl, tmp_path
):
    raised = fap_vector({"raise_?_i_eyebrow": 120, "raise_?_m_eyebrow": 120})
    for name, pose in (("rest", raised * 0), ("raised", raised)):
        puppet.Clip([0], dict(zip(NAMES, pose[:, None], strict=True))).save(
            tmp_path / f"{name}.png"
        )
    puppet.calibrate(tmp_path / "rest.png", tmp_path / "me.json")
    rest, lifted = (
        puppet.track(tmp_path / f"{n}.png", profile=tmp_path / "me.json")
        for n in ("rest", "raised")
    )
    assert abs(rest.data.values[0, SKIN]).max() < 15
    assert lifted.faps["raise_l_m_eyebrow"][0] > 50


def test_a_face_is_lost_and_found_on_the_frame_of_the_cut(webcam):
    leaving, arriving = (
        puppet.track(webcam / f"{name}.mov") for name in ("face-then-no-face", "no-face-then-face")
    )
    assert np.flatnonzero(leaving.face).tolist() == list(range(72))
    assert np.flatnonzero(arriving.face).tolist() == list(range(96, 168))
    assert not leaving.data.values[leaving.t > leaving.t[71] + 1].any()


@pytest.mark.parametrize(
    "name",
    [
        "blinks-close-up-mouth-cut-off.mp4",
        "far-face-hands-at-chin.mkv",
        "hand-over-face-cry-laugh.mp4",
        "head-turned-glasses-desk.mp4",
        "small-face-beard-outdoors.mp4",
    ],
)
def test_hard_clips_give_no_wild_pose(shared, name):
    clip = puppet.track(shared / "data/videos/hard" / name)
    angles = (
        np.array([clip.faps[f"head_{turn}"] for turn in ("pitch", "yaw", "roll")]) / AU_PER_DEGREE
    )
    assert clip.face.mean() > 0.9
    assert (abs(angles).max(axis=1) < (45, 70, 45)).all()
    assert abs(np.diff(angles)).max() < 20
    assert abs(clip.data.values[:, SKIN]).max() < 1300


def test_a_hand_is_not_a_face(shared):
    tracker = puppet.Tracker()
    for rgb, _ in VideoFile(shared / "data/videos/hard/no-face-hand.mp4"):
        assert tracker.update(rgb, 0.0) is None  # each as a photo, which gets the widest search


def test_the_largest_face_is_followed(shared):
    small, large = (
        photo(shared / f"data/portraits/{n}-neutral.jpg", side)
        for n, side in (("005", 300), ("006", 450))
    )
    both = np.hstack([np.pad(small, ((75, 75), (0, 0), (0, 0)), "edge"), large])
    assert puppet.Tracker().update(both, 0).points["9.3"][0] > 300


def test_everyone_rests_at_zero_against_their_own_profile(shared, tmp_path):
    for path in sorted((shared / "data/portraits").glob("*-neutral.jpg")):
        puppet.calibrate(path, tmp_path / "me.json")
        clip = puppet.track(path, profile=tmp_path / "me.json")
        assert abs(clip.faps["raise_l_cornerlip"][0]) < 20, path.name
        assert abs(closure(clip.faps, "l")[0]) < 0.02, path.name


def test_shut_eyes_cannot_be_calibrated(shared, opengl, tmp_path):
    shut = {"close_t_l_eyelid": [1024], "close_t_r_eyelid": [1024]}
    puppet.Clip([0], shut).save(tmp_path / "shut.png")
    with pytest.raises(puppet.PuppetError, match=r"shut.png: .*open eyes"):
        puppet.calibrate(tmp_path / "shut.png", tmp_path / "me.json")
