"""From points to FAPs, on made-up faces of builds that the mean face is far from."""

import numpy as np
import pytest

from puppet.vision.expression import FaceReader
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.pose import HeadPose, repose
from puppet.vision.shape import rows
from tests.helpers import closure

DEGREE = 1745


def changed(face=MEAN_SHAPE, rises=None):
    face = face.copy()
    for points, rise in rises.items():
        face[rows(points), 1] += rise
    return face


def smiling(face):
    """The average broad smile of the London Set's sitters."""
    rises = {"2.4 8.3": 0.1, "2.2 2.6 8.5": 0.07, "8.1 8.10 9.1 9.5 5.1 5.3": 0.04}
    face = changed(face, rises | {"2.3 8.2": -0.05, "2.8 8.7 2.1 2.10 2.11": -0.02})
    for points, out in {
        "2.4 8.3": 0.09,
        "2.6 2.8 8.5 8.7": 0.05,
        "8.10 5.1 9.1 9.5": 0.035,
    }.items():
        face[rows(points), 0] += out * np.sign(face[rows(points), 0])
    return face


def perform(*stages):
    """Hold each face for its seconds, and return the FAPs of every frame."""
    faces = [face for face, seconds in stages for _ in range(round(seconds * 30))]
    reader, pose = FaceReader(), HeadPose(0, 0, 0, 320, 240, 120)
    frames = [reader.read(repose(pose, face), n / 30).faps for n, face in enumerate(faces)]
    return {name: np.array([frame[name] for frame in frames]) for name in frames[0]}


@pytest.mark.parametrize("rises", [{"3.1": -0.045}, {"2.4 8.3": -0.05}, {"4.1 4.3 4.5": 0.09}])
def test_narrow_eyes_a_downturned_mouth_or_high_brows_rest_at_zero(rises):
    faps = perform((changed(rises=rises), 3))
    assert max(abs(column[-1]) for name, column in faps.items() if "head" not in name) < 10


def test_narrow_eyes_still_blink_fully_and_a_blink_is_no_glance_down():
    narrow = changed(rises={"3.1": -0.04})
    closing = [
        (changed(narrow, {"3.1": -0.055 * c, "3.5": -0.03 * c}), 1 / 30)
        for c in (0.3, 0.8, 1, 1, 0.7, 0.4, 0.15)
    ]
    faps = perform((narrow, 2), *closing, (narrow, 1))
    assert closure(faps, "l").max() == pytest.approx(1)
    assert abs(faps["pitch_l_eyeball"][59:]).max() < 2 * DEGREE


def test_a_glance_down_is_seen_though_the_lids_follow_it():
    faps = perform((MEAN_SHAPE, 2), (changed(rises={"3.1": -0.025, "3.5": -0.025}), 0.5))
    assert faps["pitch_l_eyeball"][-1] > 12 * DEGREE


def test_eyes_that_start_shut_are_not_taken_for_narrow_ones():
    faps = perform((changed(rises={"3.1": -0.095, "3.5": -0.03}), 5), (MEAN_SHAPE, 1))
    assert closure(faps, "l")[149] > 0.95
    assert abs(closure(faps, "l")[-1]) < 0.05


def test_a_smile_from_the_start_shows_and_ends_at_rest():
    person = changed(rises={"2.4 8.3": -0.02})
    smile = perform((smiling(person), 10), (person, 1))["raise_l_cornerlip"]
    assert smile[:300].min() > 200
    assert abs(smile[-1]) < 20


def test_a_frown_held_longer_than_the_rest_before_it_stays_a_frown():
    faps = perform((MEAN_SHAPE, 3), (changed(rises={"4.1 4.3": -0.05}), 10))
    assert faps["raise_l_m_eyebrow"][-1] < -80


@pytest.mark.parametrize("drop", [0.03, 0.05, 0.06, 0.07, 0.08])
def test_a_face_that_never_changes_gives_faps_that_never_change(drop):
    faps = perform((changed(rises={"3.1": -drop, "3.5": -drop / 3}), 10))
    assert np.ptp(closure(faps, "l")) < 0.001


def test_taking_off_a_smile_leaves_the_brows_and_eyes_where_they_are():
    faps = perform((smiling(MEAN_SHAPE), 1))
    assert abs(faps["raise_l_m_eyebrow"]).max() < 5
    assert abs(faps["close_b_l_eyelid"]).max() < 120
