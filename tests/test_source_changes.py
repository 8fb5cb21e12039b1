"""A new person, a new frame size and a rotated camera."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

import puppet
from puppet.avatar import load_head
from puppet.mpeg4 import AU_PER_DEGREE, CHANNELS, EXPRESSIONS, INDEX, fap_vector
from puppet.mpeg4.lips import mouth
from puppet.vision.pipeline import LandmarkPipeline
from puppet.vision.recordings import track_recording
from puppet.vision.sources import Picture, VideoFile
from puppet.vision.tracker import make_locator
from puppet.vision.tuning import Profile
from tests.helpers import photo, render

RATE = 10
IS_ANGLE = np.array([fap.unit == "AU" for fap in CHANNELS])


def track_frames(frames, method="classic"):
    pictures = (Picture(np.ascontiguousarray(rgb), i / RATE) for i, rgb in enumerate(frames))
    return track_recording(Path("test"), pictures, make_locator(method), 1, Profile(), True)


def track_file(frames, method):
    return track_frames(frames, method).values


def track_live(frames, method):
    tracker = puppet.Tracker(method)
    faces = [tracker.update(rgb, index / RATE) for index, rgb in enumerate(frames)]
    return np.array([face.values if face else np.zeros(len(CHANNELS)) for face in faces])


def compare_with_alone(track, before, after, method):
    """Return each FAP's difference in median, from 3 s after the change."""
    swapped, alone = track(before + after, method)[len(before) :], track(after, method)
    return abs(np.median(swapped[3 * RATE :], axis=0) - np.median(alone[3 * RATE :], axis=0))


def load_portrait(shared, name):
    return photo(shared / f"data/portraits/{name}.jpg", 320)


@pytest.mark.parametrize("track", [track_file, track_live])
def test_a_new_rendered_person_gets_their_own_resting_face(face_image, track):
    after = render(load_head("theo"), [mouth()]) * 50
    assert compare_with_alone(track, [face_image] * 60, after, "classic").max() < 50


@pytest.mark.parametrize("track", [track_file, track_live])
@pytest.mark.parametrize("people", [("006", "010"), ("042", "045"), ("126", "135")])
def test_after_a_cut_a_new_person_is_tracked_as_if_alone(shared, track, people):
    before, after = ([load_portrait(shared, f"{number}-neutral")] * 50 for number in people)
    assert compare_with_alone(track, before, after, "neural").max() < 50


@pytest.mark.parametrize("transition", ["absence", "crossfade"])
def test_a_new_person_is_found_without_a_cut(shared, transition):
    first, second = (load_portrait(shared, f"{number}-neutral") for number in ("005", "030"))
    between = {
        "absence": [np.full_like(first, 200)] * 20,
        "crossfade": [cv2.addWeighted(first, 1 - x, second, x, 0) for x in np.linspace(0, 1, 10)],
    }[transition]
    differences = compare_with_alone(track_file, [first] * 60 + between, [second] * 50, "neural")
    assert differences[~IS_ANGLE].max() < 50


@pytest.mark.parametrize("number", ["006", "010", "042", "126"])
def test_a_long_smile_is_not_a_new_person(shared, number):
    frames = [load_portrait(shared, f"{number}-{pose}") for pose in ("neutral", "smiling")]
    pipeline = LandmarkPipeline(make_locator("neural"), 1)
    assert not any(pipeline.update(frames[i >= 20], i / RATE)[0].change for i in range(200))


def test_a_long_scowl_stays_a_scowl(rig, face_image):
    scowl = render(rig, [EXPRESSIONS["angry"]])
    brows = track_frames([face_image] * 100 + scowl * 100).values[:, INDEX["raise_l_i_eyebrow"]]
    assert abs(brows[50]) < 20
    assert brows[105:].max() < -80


@pytest.mark.parametrize(
    "name", ["videos/hard/hand-over-face-cry-laugh", "expressions/videos/goatee-grimace-squint"]
)
def test_hands_and_grimaces_are_not_a_new_person(shared, name):
    pipeline = LandmarkPipeline(make_locator("neural"), 1)
    assert not any(
        pipeline.update(*each)[0].change for each in VideoFile(shared / f"data/{name}.mp4")
    )


@pytest.mark.parametrize("scale", [0.5, 2])
def test_a_change_of_size_loses_no_frame(face_image, scale):
    clip = track_frames([face_image] * 10 + [cv2.resize(face_image, None, fx=scale, fy=scale)] * 10)
    assert clip.face.all()
    assert abs(clip.values[:, INDEX["head_z"]]).max() < 400
    assert clip.points["9.3"][-1] == pytest.approx(clip.points["9.3"][0] * scale, abs=3)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
@pytest.mark.parametrize("method", ["classic", "neural"])
def test_a_rotated_camera_gives_an_upright_head(rig, opengl, request, quarter_turns, method):
    if method == "neural":
        request.getfixturevalue("shared")
    (image,) = render(rig, [fap_vector({"head_roll": 10 * AU_PER_DEGREE})], size=(400, 320))
    upright, rotated = (track_frames([np.rot90(image, k)] * 5, method) for k in (0, quarter_turns))
    assert rotated.face.all()
    assert rotated.values[:, INDEX["head_roll"]] == pytest.approx(
        upright.values[:, INDEX["head_roll"]], abs=AU_PER_DEGREE
    )
    marker = np.zeros(image.shape[:2])
    marker[tuple(upright.points["9.3"][0, ::-1].astype(int))] = 1
    assert rotated.points["9.3"][0] == pytest.approx(
        np.argwhere(np.rot90(marker, quarter_turns))[0, ::-1], abs=3
    )


def test_the_classic_tracker_repeats_itself_exactly(webcam):
    frames = [picture.rgb for picture in islice(VideoFile(webcam / "wink-frown-surprise.mp4"), 120)]
    assert np.array_equal(track_file(frames, "classic"), track_file(frames, "classic"))
