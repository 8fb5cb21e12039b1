import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import wavfile

import puppet
from puppet.speech.ear.network import Ear
from puppet.speech.ear.spectra import spectra
from tests.helpers import one_message, run_puppet, write_video
from tests.speech_helpers import PLOSIVES, agreement, gaps, samples_of, write_sound

STORY = "In 1984, Dr. Zyblax paid $5.50 for 12 maps \u2014 and [happy] my brother bought them all!"


@pytest.fixture(scope="module")
def spoken():
    """eSpeak NG's own times are the truth, and no model here was trained on its voice."""
    return puppet.say(PLOSIVES, voice="espeak")


def scored(shared, tmp_path, text_of):
    pairs = []
    for wav in sorted((shared / "data/speech").glob("*.wav")):
        pairs += [wav.with_suffix(".tsv"), tmp_path / f"{wav.stem}.json"]
        puppet.lipsync(wav, text=text_of(wav.with_suffix(".txt").read_text())).save(pairs[-1])
    command = [sys.executable, shared / "tools/score_lipsync.py", *pairs]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def slightly_off(text):
    words = text.split()
    words[len(words) // 2] = "basket"
    return " ".join(words[1:])


@pytest.mark.parametrize(
    ("text_of", "right", "closed"),
    [(str, 0.85, 0.97), (lambda _: None, 0.80, 0.90), (slightly_off, 0.80, 0.90)],
    ids=["transcript", "none", "slightly off"],
)
def test_real_readers(shared, tmp_path, text_of, right, closed):
    score = scored(shared, tmp_path, text_of)
    assert score["frame_match"] >= right
    assert score["closures"] >= closed


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_s24le", 96000, "5.1"),
        ("a b.MP3", "libmp3lame", 44100, "mono"),
        ("a.opus", "libopus", 48000, "mono"),
        ("a.flac", "flac", 11025, "stereo"),
        ("a.m4a", "aac", 32000, "stereo"),
    ],
)
def test_any_format_rate_and_layout_gives_the_same_lips(
    spoken, tmp_path, name, codec, rate, layout
):
    path = write_sound(tmp_path / name, samples_of(spoken.sound), 16000, codec, rate, layout)
    clip = puppet.lipsync(path, text=PLOSIVES)
    assert agreement(spoken.visemes, clip.visemes) > 0.7
    assert clip.sound.suffix == ".flac"
    assert samples_of(clip.sound).std() == pytest.approx(samples_of(path).std(), rel=0.02)


def test_sound_that_starts_late_in_a_video_stays_with_its_lips(spoken, tmp_path):
    sound, black = samples_of(spoken.sound, 44100), np.zeros((16, 16, 3), np.uint8)
    video = write_video(tmp_path / "a.mkv", [black] * 2, [0, 6], sound, sound_at=1.0)
    clip = puppet.lipsync(video, text=PLOSIVES)
    clip.save(tmp_path / "a.wav")
    assert agreement(spoken.visemes, clip.visemes) > 0.7
    assert np.corrcoef(samples_of(tmp_path / "a.wav", 44100)[: len(sound)], sound)[0, 1] > 0.99


def test_a_transcript_may_hold_digits_unknown_words_and_tags():
    truth = puppet.say(STORY, voice="espeak")
    clip = puppet.lipsync(truth.sound, text=STORY)
    assert agreement(truth.visemes, clip.visemes) > 0.65
    assert [c.text for c in clip.captions] == [c.text for c in truth.captions]
    assert clip.captions[-1].end == pytest.approx(truth.captions[-1].end, abs=0.15)
    assert clip.faps["lift_l_cheek"][[30, -15]] == pytest.approx([0, 64], abs=1)


def test_a_long_recording_is_shared_out_and_keeps_its_time(spoken, tmp_path):
    line = np.pad(samples_of(spoken.sound), (0, 24000))
    clip = puppet.lipsync(
        write_sound(tmp_path / "a.wav", np.tile(line, 7)), text=f"{PLOSIVES} " * 7
    )
    for repeat in (0, 3, 6):
        assert agreement(spoken.visemes, clip.visemes, repeat * len(line) / 16000) > 0.7
    assert len(clip.captions) == 14


@pytest.mark.parametrize("options", [{}, {"language": "de"}, {"language": "de", "text": True}])
def test_another_language(options):
    text = "Mein Bruder m\u00f6chte am Montag mit Papa sieben Blumen kaufen."
    truth = puppet.say(text, voice="espeak:de")
    clip = puppet.lipsync(truth.sound, **options | ({"text": text} if "text" in options else {}))
    assert np.corrcoef(gaps(truth.faps), gaps(clip.faps))[0, 1] > 0.5


def test_a_transcript_of_something_else_is_reported(spoken):
    with pytest.warns(UserWarning, match="transcript does not match"):
        clip = puppet.lipsync(spoken.sound, text="Seven thousand green trees stood on the hill")
    assert np.corrcoef(gaps(spoken.faps), gaps(clip.faps))[0, 1] > 0.5


T = np.arange(5 * 16000) / 16000
NOT_SPEECH = {
    "silence": T * 0,
    "a blip": T[:40],
    "hiss": np.random.default_rng(0).normal(0, 0.2, len(T)),
    "hum": 0.5 * np.sin(T * 314),
    "chords": sum(np.sin(T * 6.283 * f) for f in (262, 330, 392)) * np.exp(-(T % 0.5) * 6) / 4,
}


@pytest.mark.parametrize("kind", NOT_SPEECH)
def test_what_is_not_speech_leaves_the_mouth_shut(kind, tmp_path):
    with pytest.warns(UserWarning, match="no speech was heard"):
        clip = puppet.lipsync(write_sound(tmp_path / "a.wav", NOT_SPEECH[kind]))
    assert not gaps(clip.faps).any()
    assert clip.duration == pytest.approx(len(NOT_SPEECH[kind]) / 16000, abs=0.034)


@pytest.mark.parametrize("kind", ["live", "files"])
def test_the_ear_hears_the_same_in_pieces_of_any_size(kind, spoken):
    bands, ear = spectra(samples_of(spoken.sound)), Ear(kind)
    pieces = [ear.hear(piece) for piece in np.split(bands, [1, 1, 4, 90])]
    assert np.concatenate(pieces) == pytest.approx(Ear(kind).hear(bands), abs=1e-3)


def test_the_command_takes_a_subtitle_file_as_its_transcript(spoken, tmp_path):
    spoken.save(tmp_path / "a.srt", tmp_path / "a.wav")
    done = run_puppet(
        "lipsync", tmp_path / "a.wav", "--text", tmp_path / "a.srt", "-o", tmp_path / "b.json"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert " ".join(c.text for c in puppet.load(tmp_path / "b.json").captions) == PLOSIVES


def test_failures_have_one_message(spoken, tmp_path):
    (tmp_path / "text.wav").write_text("not a sound")
    mute = write_video(tmp_path / "mute.mp4", [np.zeros((16, 16, 3), np.uint8)], [0])
    for arguments, message in (
        ([tmp_path / "text.wav"], "not a sound or video"),
        ([mute], "it has no sound"),
        ([spoken.sound, "--text", "..."], "no words"),
        ([spoken.sound, "--text", "gone.txt"], "gone.txt: no such file"),
        ([spoken.sound, "-o", spoken.sound], "also an input"),
    ):
        assert message in one_message(run_puppet("lipsync", *arguments, "-o", tmp_path / "a.json"))
    assert not (tmp_path / "a.json").exists()
    outputs = ["-o", tmp_path / "a.srt", "-o", tmp_path / "a.json"]
    assert "--text" in one_message(run_puppet("lipsync", spoken.sound, *outputs))
    assert (tmp_path / "a.json").exists()


@pytest.mark.parametrize(
    ("name", "codec", "second_rate"), [("mp3", "libmp3lame", 22050), ("opus", "libopus", 48000)]
)
def test_files_that_were_joined_are_heard_whole(spoken, tmp_path, name, codec, second_rate):
    sound = samples_of(spoken.sound)
    one = write_sound(tmp_path / f"1.{name}", sound, 16000, codec, 48000, "stereo")
    two = write_sound(
        tmp_path / f"2.{name}",
        sound,
        16000,
        codec,
        second_rate,
        "mono" if name == "mp3" else "stereo",
    )
    (both := tmp_path / f"both.{name}").write_bytes(one.read_bytes() + two.read_bytes())
    assert puppet.lipsync(both).visemes[-1].end == pytest.approx(
        spoken.duration + spoken.visemes[-1].end, abs=0.3
    )


def test_sides_out_of_phase_and_a_sample_that_is_no_number(spoken, opengl, tmp_path):
    sides = np.float32(np.outer(samples_of(spoken.sound), [1, -1]))
    sides[9] = np.nan
    wavfile.write(tmp_path / "a.wav", 16000, sides)
    clip = puppet.lipsync(tmp_path / "a.wav", text=PLOSIVES)
    assert agreement(spoken.visemes, clip.visemes) > 0.7
    clip.save(tmp_path / "a.mp4", size=(16, 16), fps=2)


def test_the_markup_of_subtitles_is_not_taken_for_words(spoken):
    text = PLOSIVES.replace("brother", "<i>brother</i>").replace("map.", "map&#46;")
    clip = puppet.lipsync(spoken.sound, text="1\n00:00:00,000 --> 00:00:04,000\n{\\an8}" + text)
    assert " ".join(caption.text for caption in clip.captions) == PLOSIVES


def test_redoing_a_takes_lips_from_its_own_sound_keeps_that_sound(spoken, tmp_path):
    spoken.save(tmp_path / "take.json")
    again = puppet.lipsync(tmp_path / "take.wav", over=tmp_path / "take.json")
    assert again.sound == tmp_path / "take.wav"
