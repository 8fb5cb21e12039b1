import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puppet
from puppet.vision.profile import load_profile
from puppet.vision.shape import ROW
from tests.helpers import DATA

STORED = json.loads((DATA / "clip-format-1.json").read_text())
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["open_jaw", "8.3", "mouth", "x"]), inner, max_size=2)
    ),
    max_leaves=8,
)


def written(folder, content):
    path = folder / "clip.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def test_a_format_1_clip_opens_whole_and_saves_the_same(tmp_path):
    clip = puppet.load(written(tmp_path, STORED))
    assert clip.faps["open_jaw"].tolist() == [0, 112, 56.5]
    assert not clip.faps["head_yaw"].any()
    with pytest.warns(match=r"\.\./elsewhere/me\.mp4, is not beside it.*--sound FILE"):
        assert clip.sound is None
    clip.save(tmp_path / "clip.json")
    assert json.loads((tmp_path / "clip.json").read_text()) == STORED
    with pytest.warns(match="has no sound"):
        clip.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == STORED | {"sound": "me.mp4"}


def test_a_format_1_profile_opens_whole():
    path = DATA / "profile-format-1.json"
    rest = load_profile(path).rest
    for name, point in json.loads(path.read_text())["rest"].items():
        assert rest[ROW[name], :2].tolist() == point


def test_the_sound_is_still_found_from_another_folder(tmp_path):
    (tmp_path / "deeper").mkdir()
    clip = puppet.load(written(tmp_path, STORED))
    clip.save(tmp_path / "deeper/clip.json")
    assert puppet.load(tmp_path / "deeper/clip.json").sound == clip.sound


def test_weights_are_stored_beside_the_faps_and_not_baked_in(tmp_path):
    puppet.load(written(tmp_path, STORED)).save(tmp_path / "b.json", weights={"Brows": 2})
    clip = puppet.load(tmp_path / "b.json")
    assert clip.weights == {"mouth": 1.5, "brows": 2}
    assert clip.faps["open_jaw"][1] == 112


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_clip_reads_however_it_was_typed_or_saved(tmp_path, encoding):
    text = '\r\n{"format": 1.0, "t": [0],\r\n "faps": {"Open Jaw": [7]}}\r\n\r\n'
    path = written(tmp_path, text.encode(encoding)).rename(tmp_path / "Clip é.JSON")
    assert puppet.load(path).faps["open_jaw"].tolist() == [7]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (json.dumps(STORED).encode()[:90], "cut off"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\x89PNG\xff\xfe\xfd", "not JSON"),
        ([1], '"format"'),
        (STORED | {"format": 2}, "newer Puppet"),
        (STORED | {"t": []}, '"t"'),
        (STORED | {"t": [0, 2, 1]}, "1 follows 2"),
        (STORED | {"t": [0, 1, 1e6]}, "24 hours"),
        (STORED | {"faps": {"open_jow": [0, 0, 0]}}, "Did you mean open_jaw"),
        (STORED | {"faps": {"open_jaw": [0]}}, "3 numbers"),
        (STORED | {"faps": {"open_jaw": [0, float("nan"), 0]}}, "NaN at place 2"),
        (STORED | {"faps": {"open_jaw": [0, "1,5", 0]}}, '"1,5" at place 2'),
        (STORED | {"faps": {"open_jaw": [0] * 3, "OPEN_JAW": [1] * 3}}, "twice"),
        (STORED | {"weights": {"mouth": -1}}, "from 0 to 10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_clip_names_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(puppet.PuppetError, match=f"clip.json: .*{cause}"):
        puppet.load(written(tmp_path, content))


@pytest.mark.filterwarnings("ignore:.*is kept, but not used")
@given(st.sampled_from(sorted(STORED)), JSON)
def test_any_value_under_any_key_is_refused_or_survives_saving(tmp_path, key, value):
    try:
        clip = puppet.load(written(tmp_path, STORED | {key: value}))
    except puppet.PuppetError as error:
        assert "\n" not in str(error)
        return
    clip.save(tmp_path / "again.json")
    assert np.array_equal(puppet.load(tmp_path / "again.json").data.values, clip.data.values)


@given(
    st.sampled_from(["2.2", "3.1", "8.3", "9.15"]),
    JSON | st.lists(st.floats(-1, 1), min_size=2, max_size=2),
)
def test_any_profile_is_refused_or_is_a_face(tmp_path, point, value):
    profile = json.loads((DATA / "profile-format-1.json").read_text())
    profile["rest"][point] = value
    with suppress(puppet.PuppetError):
        rest = load_profile(written(tmp_path, profile)).rest
        assert rest[ROW["9.15"], 1] > rest[ROW["2.2"], 1]
        assert np.isfinite(rest).all()


def test_a_users_own_key_with_one_of_the_later_names_is_kept(tmp_path):
    own = {"captions": "by hand", "trim": {"from": 3}, "others": 2}
    with pytest.warns(UserWarning, match="is kept, but not used"):
        clip = puppet.load(written(tmp_path, STORED | own))
    clip.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()).items() >= own.items()


@pytest.mark.filterwarnings("ignore:.*is kept, but not used")
@given(st.sampled_from(["shapes", "captions", "trim", "others"]), JSON)
def test_any_value_under_a_later_key_opens_and_saves(tmp_path, key, value):
    clip = puppet.load(written(tmp_path, STORED | {key: value}))
    clip.save(tmp_path / "again.json")
    assert np.array_equal(puppet.load(tmp_path / "again.json").data.values, clip.data.values)
