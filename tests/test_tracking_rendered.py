"""The whole of tracking but the networks, on the built-in head, where the truth is known."""

import numpy as np
import pytest

import puppet
from puppet.mpeg4 import AU_PER_DEGREE, INDEX, fap_vector, smoothstep
from puppet.mpeg4.lips import mouth
from puppet.vision.shape import ROW
from puppet.vision.soloist import Soloist
from tests.helpers import closure, read_video, render, true_shape, write_video

SIZE, RATE = 360, 30
T = np.arange(4 * RATE) / RATE
BLINK_AT = 3.5


def bump(start, end):
    return smoothstep(start, start + 0.3, T) * smoothstep(end, end - 0.3, T)


class Oracle:
    """Stands in for the networks: it knows the points of every picture that was rendered."""

    def __init__(self, pictures, shapes):
        self.pictures, self.shapes, self.calls = np.array(pictures)[:, ::3, ::3, 1], shapes, 0

    confidence = 1.0

    def reset(self):
        pass

    def find(self, rgb, where, seconds):
        self.calls += 1
        differences = np.abs(self.pictures - rgb[::3, ::3, 1].astype(np.int16)).mean(axis=(1, 2))
        return self.shapes[differences.argmin()] if differences.min() < 8 else None

    refine = find


@pytest.fixture(scope="module")
def performance(rig, opengl):
    poses = (
        np.outer(bump(0.7, 1.6), mouth(jaw=600))
        + np.outer(bump(1.3, 2.2), fap_vector({"raise_l_m_eyebrow": 150}))
        + np.outer(bump(2.2, 3.2), fap_vector({"head_yaw": 15 * AU_PER_DEGREE}))
        + np.outer(np.exp(-(((T - BLINK_AT) / 0.07) ** 2)), fap_vector({"close_t_?_eyelid": 1024}))
    )
    return (
        poses,
        render(rig, poses, (SIZE, SIZE)),
        np.array([true_shape(rig, p, SIZE) for p in poses]),
    )


@pytest.fixture
def oracle(performance, monkeypatch):
    locator = Oracle(*performance[1:])
    monkeypatch.setattr("puppet.vision.neural.NeuralLocator", lambda: locator)
    return locator


def test_flow_carries_the_points_between_few_keyframes(performance, oracle):
    _, pictures, shapes = performance
    tracker = Soloist(oracle)
    followed = np.array([tracker.update(rgb, t) for rgb, t in zip(pictures, T, strict=True)])
    span = shapes[0, ROW["3.7"], 0] - shapes[0, ROW["3.12"], 0]
    errors = np.linalg.norm((followed - shapes)[..., :2], axis=2).mean(axis=1) / span
    assert errors.mean() < 0.005
    assert errors.max() < 0.03
    assert oracle.calls < len(T) / 5


def test_a_video_becomes_an_avatar_that_does_the_same(performance, oracle, tmp_path):
    poses, pictures, _ = performance
    clip = puppet.track(write_video(tmp_path / "me.mp4", pictures, T))
    for name in ("open_jaw", "raise_b_midlip", "raise_l_m_eyebrow", "head_yaw"):
        performed = poses[:, INDEX[name]]
        assert np.corrcoef(clip.faps[name], performed)[0, 1] > 0.95, name
        assert np.ptp(clip.faps[name]) == pytest.approx(np.ptp(performed), rel=0.25), name
    assert abs(clip.faps["raise_r_m_eyebrow"]).max() < 40
    assert closure(clip.faps, "l")[round(BLINK_AT * RATE)] > 0.99

    clip.save(tmp_path / "avatar.mp4", size=(SIZE, SIZE), background="#667f99")
    shown, _ = read_video(tmp_path / "avatar.mp4")
    assert len(shown) == len(T)
    dark_mouth = [
        (np.array(p)[:, 230:290, 150:210, 0] < 70).sum(axis=(1, 2)) for p in (shown, pictures)
    ]
    assert np.corrcoef(*dark_mouth)[0, 1] > 0.9


def test_a_still_face_is_still_under_sensor_noise(performance, oracle):
    noise, tracker = np.random.default_rng(0), puppet.Tracker()
    noisy = ((performance[1][0] + noise.normal(0, 4, (SIZE, SIZE, 3))).clip(0, 255) for _ in T)
    faces = [tracker.update(rgb.astype(np.uint8), t) for rgb, t in zip(noisy, T, strict=True)]
    assert np.abs(np.diff([face.faps["raise_b_midlip"] for face in faces])).max() < 1
    assert np.ptp([face.faps["head_yaw"] for face in faces]) < 0.1 * AU_PER_DEGREE
    assert oracle.calls == 1


def test_a_lost_face_eases_to_rest_and_is_found_at_once(performance, oracle, tmp_path):
    pictures = (
        performance[1][:35] + [np.zeros((SIZE, SIZE, 3), np.uint8)] * 50 + performance[1][:35]
    )
    clip = puppet.track(write_video(tmp_path / "me.mp4", pictures, T))
    assert clip.face.tolist() == [True] * 35 + [False] * 50 + [True] * 35
    jaw = clip.faps["open_jaw"][34:85]
    assert jaw[0] > 400
    assert -60 < np.diff(jaw).min() <= np.diff(jaw).max() <= 0
    assert not clip.data.values[34 + RATE : 85].any()


def test_a_wrong_picture_is_refused(oracle):
    with pytest.raises(ValueError, match="uint8"):
        puppet.Tracker().update(np.zeros((9, 9, 3)), 0)
