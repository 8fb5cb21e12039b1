"""Lines and the microphone, on SDL's disk device: a real device, whose sound is a file."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from fractions import Fraction

import numpy as np
import pytest

import puppet
from puppet.engine import Pose, Speaking, World, run, spawn_puppet, wall_clock
from puppet.formats.wav import pcm
from puppet.mpeg4 import Frame, low_level
from puppet.mpeg4.lips import lip_gaps
from puppet.speech.live import Speaker
from puppet.speech.live.follower import Follower
from puppet.speech.utterance import Manner
from puppet.studio.inputs import stillness
from tests.helpers import SIGNALS, one_message, run_puppet
from tests.speech_helpers import PLOSIVES, gaps, samples_of


def perform(speaker, until):
    world, openings, deadline = World(), [], time.monotonic() + 90
    entity = spawn_puppet(world, stillness([Frame()]).feeds[0], {}, None)
    world.add(entity, Speaking(speaker))

    def watch(world):
        openings.append(lip_gaps(low_level(world.get(entity, Pose).frame))[0])
        return not until(openings) and time.monotonic() < deadline

    run(world, wall_clock(Fraction(60)), watch)
    assert until(openings)
    return np.array(openings)


def say_in_a_window(tmp_path, text, *options, **environment):
    disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "out.raw")}
    return run_puppet("say", text, "--size", "64x64", *options, **disk | environment)


def test_the_window_plays_every_line_and_then_closes(opengl, tmp_path):
    done = say_in_a_window(tmp_path, "Ah. " * 30, "--voice", "espeak", "--rate", "2.5")
    assert (done.returncode, done.stderr) == (0, "")
    loud = np.flatnonzero(abs(np.fromfile(tmp_path / "out.raw", np.int16)) > 3000)
    assert (np.diff(loud) > 0.1 * 22050).sum() + 1 == 30


def test_with_no_device_the_window_says_so_and_a_bad_voice_ends_it(opengl, tmp_path):
    done = say_in_a_window(tmp_path, "Hi", "--voice", "espeak", SDL_AUDIODRIVER="none")
    assert (done.returncode, done.stderr) == (
        0,
        "puppet: no sound output was found, so the lips move in silence\n",
    )
    assert "language code" in one_message(say_in_a_window(tmp_path, "Hi", "--voice", "espeak:zz"))


def test_thirty_lines_are_said_in_order():
    with closing(Speaker("espeak", Manner(rate=2.5))) as speaker:
        begun = []
        for number in range(30):
            speaker.say(f"{number % 10}")
        perform(speaker, lambda _: begun.append(speaker.said) or not speaker.lines)
    lines = {id(said): said.utterance.timeline.captions[0].text for said in begun if said}
    assert "".join(lines.values()) == "0123456789" * 3


def test_a_line_can_be_cut_off_and_the_next_still_plays():
    with closing(Speaker("espeak")) as speaker:
        speaker.say("Far far far away. " * 40)
        speaker.say("Never said.")
        perform(speaker, lambda openings: openings[-1] > 300)
        said = speaker.said
        speaker.stop()
        assert not speaker.lines
        assert said.seconds < said.utterance.timeline.seconds / 2
        assert not perform(speaker, lambda openings: len(openings) > 30).any()
        speaker.say("Ah")
        assert perform(speaker, lambda _: not speaker.lines).max() > 300


def test_lips_move_with_no_device(monkeypatch):
    monkeypatch.setattr("puppet.speech.live.devices._started", lambda: False)
    with closing(Speaker("espeak")) as speaker:
        speaker.say("Papa")
        assert perform(speaker, lambda _: not speaker.lines).max() > 300
        assert "no sound output" in speaker.notices[0]


def test_lips_follow_the_device_and_not_the_wall(tmp_path):
    """This device takes twice as long over each chunk as it should."""
    slow = {"SDL_DISKAUDIODELAY": "24"}
    script = (
        "import time; from puppet.speech.live import Speaker\n"
        "speaker = Speaker('espeak'); speaker.say('One two three four five')\n"
        "while not speaker.layer(time.perf_counter()): time.sleep(0.005)\n"
        "start, said = time.perf_counter(), speaker.said\n"
        "while speaker.layer(time.perf_counter()): time.sleep(0.005)\n"
        "print((time.perf_counter() - start) / said.seconds); speaker.close()"
    )
    disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "out.raw")}
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | disk | slow,
        capture_output=True,
        timeout=60,
    )
    assert float(done.stdout.splitlines()[-1]) > 1.6


def followed(sound, step=160):
    follower = Follower()
    layers = [follower.follow(sound[n : n + step]) for n in range(0, len(sound), step)]
    return np.array([lip_gaps(low_level(layer.mouth))[0] * layer.presence for layer in layers])


@pytest.mark.parametrize("gain", [1, 0.03])
def test_the_microphone_mouth_follows_speech_within_60_ms_of_sound(gain):
    clip = puppet.say(PLOSIVES, voice="espeak", fps=100)
    live, truth = followed(samples_of(clip.sound) * gain), gaps(clip.faps)
    likeness = [np.corrcoef(truth[:-20], live[lag:][: len(truth) - 20])[0, 1] for lag in range(15)]
    assert max(likeness) > 0.6
    assert (np.argmax(likeness) + 1) * 10 <= 60


def test_a_noisy_room_leaves_the_microphone_mouth_shut():
    assert followed(np.random.default_rng(0).normal(0, 0.03, 48000), 533)[3:].max() < 30


@SIGNALS
def test_the_microphone_as_the_only_source(tmp_path):
    clip = puppet.say(PLOSIVES, voice="espeak")
    (tmp_path / "in.raw").write_bytes(pcm(np.tile(samples_of(clip.sound), 9)))
    disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILEIN": str(tmp_path / "in.raw")}
    command = [
        sys.executable,
        "-m",
        "puppet",
        "--source",
        "microphone",
        "--headless",
        "-o",
        tmp_path / "a.json",
    ]
    with subprocess.Popen(command, env=os.environ | disk, stdout=subprocess.DEVNULL) as process:
        time.sleep(6)
        process.send_signal(signal.SIGINT)
    take = puppet.load(tmp_path / "a.json")
    assert take.sound is None
    assert 0.2 < np.mean(gaps(take.faps) > 100) < 0.9
    done = run_puppet("--source", "microphone", "--headless", SDL_AUDIODRIVER="none")
    assert "no microphone was found" in one_message(done)
