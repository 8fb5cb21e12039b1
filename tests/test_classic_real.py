"""The classic tracker on real people. None of the videos trained it."""

import numpy as np
import pytest

import puppet
from puppet.vision.sources import VideoFile
from tests.helpers import photo, write_video
from tests.test_tracking_real import live

SCORED = ("3.1", "3.2", "3.3", "3.4", "3.7", "3.8", "3.11", "3.12", "8.1", "8.2", "8.3", "8.4")


@pytest.mark.parametrize(
    "name",
    [
        "talk-dark-skin-goatee.mpg",
        "talk-glasses-lowres.mpg",
        "talk-grey-curly-hair.mpg",
        "neutral-grin-neutral.mp4",
        "wink-frown-surprise.mp4",
        "face-then-no-face.mov",
    ],
)
def test_it_agrees_with_the_neural_tracker(webcam, name):
    own, neural = (
        puppet.track(webcam / name, tracker=t, points=True) for t in ("classic", "neural")
    )
    assert own.face.tolist() == neural.face.tolist()
    apart = np.mean([np.hypot(*(own.points[p] - neural.points[p]).T) for p in SCORED], axis=0)
    assert np.nanmean(apart / np.hypot(*(neural.points["3.7"] - neural.points["3.12"]).T)) < 0.035


def test_a_hand_is_not_a_face(shared):
    tracker = puppet.Tracker("classic")
    for rgb, _ in list(VideoFile(shared / "data/videos/hard/no-face-hand.mp4"))[::3]:
        assert tracker.update(rgb, 0.0) is None  # each as a photo, which gets the widest search


@pytest.mark.parametrize("method", ["classic", "neural"])
def test_started_on_a_smile_it_smiles_and_rests_within_a_second(shared, method):
    for person in ("010", "021", "026", "064"):
        smiling, neutral = (
            photo(shared / f"data/portraits/{person}-{kind}.jpg", 480)
            for kind in ("smiling", "neutral")
        )
        smile = live([smiling] * 60 + [neutral] * 30, method=method)["stretch_l_cornerlip"]
        assert smile[:60].min() > 50
        assert abs(smile[-1]) < 20


def test_two_people_are_followed_at_once(shared, tmp_path):
    pair = np.hstack(
        [photo(shared / f"data/portraits/{n}-neutral.jpg", 360) for n in ("005", "006")]
    )
    video = write_video(tmp_path / "two.mp4", [pair] * 5, np.arange(5) / 30)
    clip = puppet.track(video, tracker="classic", faces=2, points=True)
    assert clip.points["9.3"][:, 0].max() < 360 < clip.others[0].points["9.3"][:, 0].min()


def test_glossy_shut_lips_are_not_taken_for_a_grin(shared):
    for path in sorted((shared / "data/portraits").glob("*-neutral.jpg")):
        faps = puppet.Tracker("classic").update(photo(path), 0).faps
        assert -faps["raise_b_midlip"] - faps["lower_t_midlip"] < 400, path.name
