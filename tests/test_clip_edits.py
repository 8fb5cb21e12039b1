"""Clips that are made or edited in Python, and the timing of imported ones."""

import numpy as np
import pandas as pd
import pytest

import puppet
from puppet import PuppetError
from puppet.engine.mixer import mix
from puppet.mpeg4 import NAMES, frame_at, shape_weights
from puppet.mpeg4.arkit import ARKIT_NAMES, from_arkit, to_arkit
from puppet.rigging.opening import open_avatar
from tests.avatar_files import save, vrm
from tests.helpers import clip_of, read_video


@pytest.mark.parametrize("times", [[0, 1], [0, 0.5, 1], [0, 0.1, 0.2, 1]])
def test_key_poses_become_a_smooth_second(opengl, tmp_path, times):
    clip = puppet.Clip(t=times, faps={"head_yaw": np.multiply(times, 30000)})
    clip.save(tmp_path / "a.mp4", tmp_path / "a.fap", size=(32, 32))
    frames, rate = read_video(tmp_path / "a.mp4")
    assert (len(frames), rate) == (31, 30)
    assert puppet.load(tmp_path / "a.fap").faps["head_yaw"] == pytest.approx(
        np.arange(31) * 1000, abs=1
    )


@pytest.mark.parametrize("name", ["a.fap", "a.glb", "a.vrma", "a.tsv", "a.mp4", "%d.png"])
def test_a_sparse_day_is_refused_before_it_is_expanded(opengl, tmp_path, name):
    clip = puppet.Clip([0, 0.033, 0.066, 0.1, 86000], {"open_jaw": [0, 1, 2, 3, 500]})
    with pytest.raises(PuppetError, match="the limit for this clip is 1,000,000"):
        clip.save(tmp_path / name, fps=30)
    clip.save(tmp_path / name, end=0.1, size=(32, 32))


def test_columns_take_assignment():
    clip = puppet.Clip([0, 1], {"head_yaw": [0, 5]})
    clip.faps["head_yaw"] += 1000
    clip.faps["open_jaw"] = 7
    clip.faps.update(head_x=[1, 2])
    assert [clip.faps[name].tolist() for name in ("head_yaw", "open_jaw", "head_x")] == [
        [1000, 1005],
        [7, 7],
        [1, 2],
    ]


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [("jaw", 1, "low-level FAP"), ("open_jaw", [1, 2, 3], "2 frames")],
)
def test_a_bad_assignment_changes_nothing(name, values, message):
    clip = puppet.Clip([0, 1], {})
    with pytest.raises(PuppetError, match=message):
        clip.faps[name] = values
    assert not clip.data.values.any()


def test_columns_make_a_dataframe():
    table = pd.DataFrame(puppet.Clip([0, 1], {"head_yaw": [0, 5]}).faps)
    assert ([*table.columns], table["head_yaw"].tolist()) == ([*NAMES], [0, 5])


def test_edits_hold_on_an_avatar_with_its_own_shapes(rig, tmp_path):
    avatar = open_avatar(save(vrm(rig), tmp_path / "a.vrm"))
    clip = puppet.say("[happy] Father bought a large boat", voice="espeak")

    def measure_weights():
        poses = (mix(frame_at(clip.data, seconds), {}) for seconds in clip.t)
        return np.array([avatar.drive.act(pose).amounts for pose in poses])

    original = measure_weights()
    clip.data.values[:] *= 0.4
    assert measure_weights().sum() / original.sum() == pytest.approx(0.45, abs=0.15)
    clip.data.values[:] = 0
    assert original.max() > 0.7
    assert measure_weights().max() < 1e-9
    clip.save(tmp_path / "a.tsv")
    assert {line[-1] for line in (tmp_path / "a.tsv").read_text().splitlines()} == {"X"}


def test_unedited_speech_keeps_its_named_shapes():
    clip = puppet.say("Bob bought five purple mushrooms by the moon.", voice="espeak").data
    mixed = np.array([shape_weights(mix(frame_at(clip, seconds), {})) for seconds in clip.t])
    assert mixed.sum(axis=0) == pytest.approx(clip.shapes.sum(axis=0), rel=0.1)


@pytest.mark.parametrize(
    ("ticks_per_second", "step", "row_count"),
    [(15, 1, 74), (15, 1, 20), (12, 1, 40), (24, 1, 40), (25, 1, 99), (30, 2, 60),
     (50, 1, 120), (18, 1, 60), (60, 1, 70), (60, 2, 40), (60, 4, 74), (60, 2, 9), (120, 1, 300)],
)  # fmt: skip
@pytest.mark.parametrize("fraction", ["250", "{:03}"])
def test_a_timecode_is_read_at_its_own_rate(tmp_path, ticks_per_second, step, row_count, fraction):
    stamps = [divmod(index * step + 1, ticks_per_second) for index in range(row_count)]
    lines = [
        f"00:00:{s:02}:{tick:02}.{fraction.format(i)},0.1" for i, (s, tick) in enumerate(stamps)
    ]
    (path := tmp_path / "a.csv").write_text("\n".join(["Timecode,JawOpen", *lines]))
    assert np.diff(puppet.load(path).t) == pytest.approx(step / ticks_per_second, rel=0.002)


def test_resampling_keeps_arkit_weights_exact_through_a_blink(tmp_path):
    times = np.cumsum(np.random.default_rng(0).uniform(0.014, 0.02, 60))
    weights = np.zeros((60, len(ARKIT_NAMES)))
    ramp, dip = np.linspace(0.5, 0.9, 60), abs(np.linspace(-1, 1, 60)) ** 0.5
    for name, column in {
        "noseSneerLeft": ramp,
        "cheekSquintLeft": ramp,
        "eyeBlinkLeft": 1.1 - dip,
        "jawOpen": dip - 0.13,
    }.items():
        weights[:, ARKIT_NAMES.index(name)] = column
    clip_of(times, from_arkit(weights).round(2)).save(tmp_path / "a.fap")
    sneer = to_arkit(puppet.load(tmp_path / "a.fap").data.values)[
        :, ARKIT_NAMES.index("noseSneerLeft")
    ]
    assert abs(np.diff(sneer)).max() < 0.02


def test_phone_takes_survive_a_fap(shared, tmp_path):
    for path in (shared / "data/livelink").glob("*.csv"):
        (original := puppet.load(path)).save(tmp_path / "a.fap")
        puppet.load(tmp_path / "a.fap").save(tmp_path / "a.csv")
        copy, seen = puppet.load(tmp_path / "a.csv"), original.face
        pairs = zip(to_arkit(original.data.values).T, to_arkit(copy.data.values).T, strict=True)
        correlations = [
            np.corrcoef(before[seen], np.interp(original.t, copy.t, after)[seen])[0, 1]
            for before, after in pairs
            if before.std() > 1e-3
        ]
        assert min(correlations) >= 0.95, path.name
