import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puppet.studio import Options, Session
from puppet.studio.notices import Notices, private
from puppet.studio.profiles import profile_path, stored_profile
from puppet.studio.settings import Settings, SettingsFile
from tests.helpers import DATA


def opened(path):
    notices = Notices()
    return SettingsFile(path, notices), [notice.text for notice in notices.shown]


def test_format_1_opens_whole(tmp_path):
    file, said = opened(shutil.copy(DATA / "settings-format-1.json", tmp_path / "s.json"))
    stored = json.loads((DATA / "settings-format-1.json").read_text())
    assert not said
    assert {"format": 1} | vars(file.settings) == {"format": 1} | vars(Settings()) | stored
    assert all(value != getattr(Settings(), name, None) for name, value in stored.items())


@pytest.mark.parametrize(
    "content", ['{"format": 1, "phrases": ["Hi"', "", '{"format": 1, "rate": 99}', "[]"]
)
def test_a_damaged_file_is_set_aside_with_a_message(tmp_path, content):
    (tmp_path / "s.damaged").write_text("an earlier one")
    (path := tmp_path / "s.json").write_text(content)
    file, (said,) = opened(path)
    assert said.startswith("s.json: ")
    assert "kept as s-2.damaged" in said
    file.settings.hold = True
    file.save()
    assert (tmp_path / "s-2.damaged").read_text() == content
    assert opened(path)[0].settings.hold


def test_a_newer_puppets_file_is_left_alone(tmp_path):
    (path := tmp_path / "s.json").write_text('{"format": 2}')
    file, (said,) = opened(path)
    file.settings.hold = True
    file.save()
    assert "newer Puppet" in said
    assert path.read_text() == '{"format": 2}'


def test_a_damaged_profile_is_set_aside():
    profile_path("Me").parent.mkdir(parents=True)
    profile_path("Me").write_text('{"format": 1}')
    notices = Notices()
    assert stored_profile("Me", notices).rest is None
    assert "kept as Me.damaged" in notices.shown[0].text


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-2, 5) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["all", "ada", "skin"]), inner)
    ),
    max_leaves=4,
)


@given(st.sampled_from(list(vars(Settings()))), JSON)
def test_any_value_is_used_as_it_is_or_sets_the_file_aside(tmp_path, name, value):
    (path := tmp_path / "s.json").write_text(json.dumps({"format": 1, name: value}))
    file, said = opened(path)
    assert getattr(file.settings, name) == (getattr(Settings(), name) if said else value)
    assert bool(said) != path.exists()


def test_with_no_window_the_settings_play_no_part(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/settings.json").write_text('{"format": 1, "weights": {"all": 0}}')
    session = Session(Options(str(DATA / "clip-format-1.json"), headless=True))
    session.close()
    assert "all" not in session.weights


@pytest.mark.parametrize("folder", ["/home/a b/My Videos/", "C:\\Users\\a b\\", "\\\\nas\\a b\\"])
def test_messages_in_the_window_leave_out_folders(folder):
    assert (
        private(f"{folder}me.vrm: cut off. See https://x.org/a/b")
        == "me.vrm: cut off. See https://x.org/a/b"
    )


def test_changes_are_merged_entry_by_entry(tmp_path):
    stored = {"format": 1, "weights": {"brows": 2, "eyes": 2}, "phrases": ["Old", "Older"]}
    (path := tmp_path / "s.json").write_text(json.dumps(stored))
    (one, _), (other, _) = opened(path), opened(path)
    other.settings.weights = {"all": 0}  # as from the command line
    other.mark_as_saved()
    del one.settings.weights["eyes"], one.settings.phrases[0]
    one.settings.phrases.append("One")
    other.settings.phrases.append("Other")
    other.settings.weights["head"] = 3
    one.save()
    other.save()
    merged = opened(path)[0].settings
    assert (merged.weights, merged.phrases) == ({"brows": 2, "head": 3}, ["Older", "One", "Other"])
