"""A take keeps its own audio, and reaches no other."""

import json
import shutil

import pytest

import puppet
from puppet import PuppetError
from tests.helpers import SIGNALS, one_message, run_puppet
from tests.speech_helpers import make_tone, measure_frequency, samples_of, write_sound


def write_legacy_clip(path, audio_name, **keys):
    """Half a second, as 0.5.0 stored it."""
    times = [index / 30 for index in range(15)]
    path.write_text(json.dumps({"format": 1, "t": times, "faps": {}, "sound": audio_name} | keys))
    return path


def write_tone(path, frequency_hz=440, duration_s=0.5):
    path.parent.mkdir(exist_ok=True)
    return write_sound(path, make_tone(frequency_hz, duration_s), 44100)


def list_names(directory):
    return sorted(path.name for path in directory.iterdir())


def say(text):
    return puppet.say(text, voice="espeak")


def test_a_take_outlives_its_source_and_names_no_directory(face_video, tmp_path):
    (private := tmp_path / "Secret project").mkdir()
    (takes := tmp_path / "takes").mkdir()
    video = face_video(private / "diary.mp4", 440)
    done = run_puppet("track", video, "--tracker=classic", "-o", takes / "a.json")
    assert done.stdout.splitlines() == [f"Wrote {takes / name}" for name in ("a.json", "a.flac")]
    face_video(video, 880)
    moved = takes.rename(tmp_path / "moved")
    for word in (b"Secret", b"diary"):
        assert not any(word in path.read_bytes() for path in moved.iterdir())
    puppet.load(moved / "a.json").save(moved / "a.wav")
    assert measure_frequency(moved / "a.wav") == 440


def test_an_unsaved_clip_outlives_its_source(face_video, tmp_path):
    clip = puppet.track(video := face_video(tmp_path / "a.mp4", 440), tracker="classic")
    video.unlink()
    clip.save(tmp_path / "a.wav")
    assert measure_frequency(tmp_path / "a.wav") == 440


@pytest.mark.parametrize(
    "name", ["../private/a.wav", "{root}/private/a.wav", "sub/a.wav", "memo.wav"]
)
def test_a_received_clip_reaches_no_private_recording(tmp_path, name):
    write_tone(tmp_path / "private/a.wav")
    write_tone(tmp_path / "downloads/memo.wav", duration_s=3)
    write_tone(tmp_path / "downloads/sub/a.wav")
    path = write_legacy_clip(tmp_path / "downloads/gift.json", name.format(root=tmp_path))
    with pytest.raises(PuppetError, match=r"no sound.*--sound FILE"):
        puppet.load(path).save(tmp_path / "out.wav")


@SIGNALS
@pytest.mark.parametrize("keys", [{}, {"sound_sha256": "0" * 64}])
def test_a_received_symbolic_link_is_not_followed(tmp_path, keys):
    (tmp_path / "gift.wav").symlink_to(write_tone(tmp_path / "private/a.wav"))
    with pytest.warns(match="To attach a recording"):
        assert (
            puppet.load(write_legacy_clip(tmp_path / "gift.json", "gift.wav", **keys)).sound is None
        )


@pytest.mark.parametrize(
    ("name", "duration_s"),
    [("a.wav", 3), ("a-2.wav", 3), ("take-2026-12-01-101500.wav", 3), ("voice.wav", 0.5)],
)
def test_a_legacy_clip_keeps_the_audio_beside_it(tmp_path, name, duration_s):
    audio_path = write_tone(tmp_path / name, duration_s=duration_s)
    assert puppet.load(write_legacy_clip(tmp_path / "a.json", name)).sound == audio_path


def test_the_command_in_the_message_attaches_legacy_audio(tmp_path):
    audio_path = write_tone(tmp_path / "elsewhere/voice.wav", 660)
    path = write_legacy_clip(tmp_path / "a.json", "elsewhere/voice.wav")
    message = one_message(run_puppet("export", path, "-o", tmp_path / "out.wav"))
    assert "puppet export a.json --sound FILE -o a.json" in message
    assert run_puppet("export", path, "--sound", audio_path, "-o", path).returncode == 0
    shutil.rmtree(audio_path.parent)
    assert measure_frequency(puppet.load(path).sound) == 660


def test_saving_again_replaces_the_clips_own_audio(tmp_path):
    say("One").save(tmp_path / "x.json")
    (second := say("Two and three")).save(tmp_path / "x.json")
    assert list_names(tmp_path) == ["x.json", "x.wav"]
    assert puppet.load(tmp_path / "x.json").sound.read_bytes() == second.sound.read_bytes()


def test_audio_that_a_copy_uses_is_kept(tmp_path):
    (first := say("One")).save(tmp_path / "x.json")
    shutil.copy(tmp_path / "x.json", tmp_path / "backup.json")
    done = run_puppet("say", "Two", "--voice=espeak", "-o", tmp_path / "x.json")
    assert "x-2.wav" in done.stdout
    assert puppet.load(tmp_path / "backup.json").sound.read_bytes() == first.sound.read_bytes()


def test_a_takes_audio_is_no_export_to_replace(tmp_path):
    say("One").save(tmp_path / "x.json")
    with pytest.raises(PuppetError, match="this is a recording"):
        say("Two").save(tmp_path / "x.wav")


def test_a_clip_and_its_wav_can_be_saved_over_each_other(tmp_path):
    say("One").save(tmp_path / "x.json")
    for text in ("Two", "Three and four"):
        (clip := say(text)).save(tmp_path / "x.json", tmp_path / "x.wav")
        assert list_names(tmp_path) == ["x-2.wav", "x.json", "x.wav"]
        expected = samples_of(clip.sound)[:4000]
        for path in (tmp_path / "x.wav", puppet.load(tmp_path / "x.json").sound):
            assert samples_of(path)[:4000] == pytest.approx(expected, abs=1e-3)


def test_replaced_audio_is_never_used(tmp_path):
    say("One").save(tmp_path / "x.json")
    clip = puppet.load(tmp_path / "x.json")
    write_tone(tmp_path / "x.wav")
    for stale in (clip, puppet.load(tmp_path / "x.json")):
        with pytest.raises(PuppetError, match=r"x\.wav, has changed"):
            stale.save(tmp_path / "out.wav")


def test_redoing_lips_from_the_source_does_not_double_its_audio(face_video, tmp_path):
    puppet.track(video := face_video(tmp_path / "me.mp4", 440), tracker="classic").save(
        tmp_path / "a.json"
    )
    with pytest.warns(match="no speech"):
        assert puppet.lipsync(video, over=tmp_path / "a.json").sound == tmp_path / "a.flac"


def test_the_motion_is_kept_if_the_audio_cannot_be_copied(face_video, tmp_path, monkeypatch):
    monkeypatch.setattr("puppet.formats.sound.MAX_CHANNELS", 0)
    clip = puppet.track(face_video(tmp_path / "me.mp4", 440), tracker="classic")
    with pytest.warns(match="has no sound.*more than 0 channels"):
        clip.save(tmp_path / "a.json")
    assert len(puppet.load(tmp_path / "a.json")) == 15
