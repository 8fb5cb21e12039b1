"""Calibrating from files and live links, as well as from cameras."""

import json
import math
import threading
from contextlib import contextmanager

import numpy as np
import pygame
import pytest

import puppet
from puppet.mpeg4 import (
    AU_PER_DEGREE,
    NAMES,
    fap_vector,
    low_level,
    rotation_angles,
    rotation_matrix,
)
from puppet.mpeg4.neutral import remove_neutral
from puppet.mpeg4.rotation import HEAD_TURNS
from tests.helpers import DATA, closure, one_message, run_puppet
from tests.link_helpers import free_port, livelink, post
from tests.studio_driver import open_studio

BIASED_SLOTS = {0: 0.35, 7: 0.35, 20: 0.3, 53: math.radians(16)}


def write_csv(path, rows):
    """Each row is a blink, a pucker and a smile."""
    lines = [
        f"09:00:{index // 30:02}:{index % 30 * 2:02}.000,{blink},{blink},{pucker},{smile},0.28"
        for index, (blink, pucker, smile) in enumerate(rows)
    ]
    header = "Timecode,EyeBlinkLeft,EyeBlinkRight,MouthPucker,MouthSmileLeft,HeadPitch"
    path.write_text("\n".join([header, *lines]))
    return path


@pytest.fixture
def phone_profile(tmp_path):
    rest = write_csv(tmp_path / "rest.csv", [(0.35, 0.3, 0)] * 40 + [(0.9, 0.3, 0)] * 5)
    assert run_puppet("calibrate", rest, "-o", tmp_path / "me.json").returncode == 0
    return tmp_path / "me.json"


@contextmanager
def run_phone(slots):
    port, stopped = free_port(), threading.Event()

    def send_packets():
        while not stopped.wait(1 / 30):
            post(port, livelink(slots))

    (thread := threading.Thread(target=send_packets)).start()
    try:
        yield f"livelink://:{port}"
    finally:
        stopped.set()
        thread.join()


def test_a_files_bias_is_removed_and_its_full_range_is_kept(phone_profile, tmp_path):
    path = write_csv(tmp_path / "take.csv", [(0.35, 0.3, 0), (1, 0.3, 0), (0.35, 0, 1)])
    clip = puppet.load(path, profile=phone_profile)
    assert abs(clip.data.values[0]).max() < 1
    assert closure(clip.faps, "l")[1] == pytest.approx(1, abs=0.01)
    expected = puppet.load(write_csv(tmp_path / "smile.csv", [(0, 0, 1)])).faps
    for name in ("push_t_lip", "raise_l_cornerlip", "stretch_r_cornerlip"):
        assert clip.faps[name][2] == pytest.approx(expected[name][0], abs=1)


def test_a_bias_is_removed_once_and_only_from_a_devices_values(phone_profile, tmp_path):
    puppet.load(tmp_path / "rest.csv").save(tmp_path / "raw.json")
    puppet.load(tmp_path / "raw.json", profile=phone_profile).save(tmp_path / "done.json")
    puppet.Clip([0], {}).save(tmp_path / "camera.json")
    for name in ("done.json", "camera.json"):
        assert abs(puppet.load(tmp_path / name, profile=phone_profile).data.values[0]).max() < 1


def test_a_files_profile_calibrates_a_link(phone_profile):
    with run_phone(BIASED_SLOTS | {53: 0.28}) as url:
        clip = puppet.receive(url, 0.3, profile=phone_profile)
    assert abs(clip.data.values).max() < 1


def test_a_profile_is_made_from_a_link(tmp_path, monkeypatch):
    monkeypatch.setattr("puppet.api.calibration._LINK_DURATION_S", 0.3)
    with run_phone(BIASED_SLOTS) as url:
        puppet.calibrate(url, tmp_path / "me.json")
    neutral = json.loads((tmp_path / "me.json").read_text())["neutral"]
    assert neutral["head_pitch"] == pytest.approx(-16 * AU_PER_DEGREE, abs=0.1)


def test_the_studio_sets_a_links_resting_face_and_remembers_it(opengl, no_cameras):
    def measure_pose():
        return abs(low_level(ui.session.driver.last[0])).max()

    with run_phone(BIASED_SLOTS) as url:
        with open_studio(url) as ui:
            ui.until(lambda: measure_pose() > 300)
            ui.key(pygame.K_c)
            ui.until(lambda: measure_pose() < 1)
        with open_studio(url) as ui:
            ui.until(
                lambda: ui.session.driver.last[0].face and ui.session.driver.input.link.received
            )
            assert measure_pose() < 1


def test_a_phone_on_its_side_gives_upright_turns():
    camera = rotation_matrix(0.3, 0, math.pi / 2)
    neutral, pose = np.zeros((2, len(NAMES)))
    neutral[HEAD_TURNS] = np.multiply(rotation_angles(camera), 1e5)
    pose[HEAD_TURNS] = np.multiply(rotation_angles(camera @ rotation_matrix(0, 0.4, 0)), 1e5)
    assert remove_neutral(pose[None], neutral)[0] == pytest.approx(
        fap_vector({"head_yaw": 40000}), abs=1
    )


def test_calibrating_keeps_the_rest_of_a_profile(face_video, phone_profile, tmp_path):
    stored = json.loads((DATA / "profile-format-1.json").read_text())
    kept = json.loads(phone_profile.read_text()) | {"ranges": {"jaw": 1.5}, "head": [5000, 3000]}
    phone_profile.write_text(json.dumps(stored | kept))
    puppet.calibrate(face_video(tmp_path / "a.mp4"), phone_profile, tracker="classic")
    actual = json.loads(phone_profile.read_text())
    assert actual.pop("rest") != stored["rest"]
    assert actual == kept


def test_shut_eyes_are_no_resting_face(tmp_path):
    path = write_csv(tmp_path / "a.csv", [(1, 0, 0)] * 9)
    assert "not at rest" in one_message(run_puppet("calibrate", path, "-o", tmp_path / "me.json"))
