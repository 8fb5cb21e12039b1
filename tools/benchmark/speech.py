"""Time speech through the command line and the API, beside plain pocketsphinx in the same run."""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

import puppet
from puppet.formats.sound import read_samples
from puppet.formats.wav import pcm, write_wav
from puppet.mpeg4 import Floats, low_level
from puppet.mpeg4.lips import lip_gaps
from puppet.speech.live.follower import Follower
from tools.benchmark.sphinx import aligned, recognise
from tools.benchmark.timing import best_seconds, command

RATE, LONG_S = 16000, 300
Recording = tuple[Floats, str]


def sound_of(path: Path) -> Floats:
    return np.concatenate([block[0] for block in read_samples(path, 0, None, RATE, 1)])


def time_lipsync(recordings: list[Recording], folder: Path) -> None:
    chosen: list[Recording] = []
    for sound, text in cycle(recordings):
        chosen.append((np.pad(sound, (0, RATE // 3)), text))
        if sum(len(sound) for sound, _ in chosen) >= LONG_S * RATE:
            break
    path, transcript = folder / "long.wav", folder / "long.txt"
    write_wav(path, (sound for sound, _ in chosen), RATE)
    transcript.write_text(". ".join(text for _, text in chosen))

    def align() -> None:  # it is told where each sentence is, which Puppet is not
        decoder = Decoder(loglevel="FATAL", lm=None, bestpath=False)
        for sound, text in chosen:
            aligned(decoder, pcm(sound), text)

    lipsync = (sys.executable, "-m", "puppet", "lipsync", path, "-o", folder / "long.json")
    for job, options, peer in (
        ("without", (), lambda: recognise(str(path))),
        ("with", ("--text", transcript), align),
    ):
        ours, theirs = best_seconds(command(*lipsync, *options), 1), best_seconds(peer, 1)
        print(
            f"five minutes {job} a transcript: {ours:.1f} s; pocketsphinx"
            f" {theirs:.1f} s, {theirs / ours:.1f}x as long"
        )


def time_voice(voice: str, texts: list[str], folder: Path) -> None:
    say = command(
        sys.executable, "-m", "puppet", "say", texts[0], "--voice", voice, "-o", folder / "a.json"
    )
    print(f"{voice}: one sentence to .json {best_seconds(say):.2f} s", end="; ")
    start = time.perf_counter()
    seconds = puppet.say(". ".join(texts), voice=voice).duration
    print(f"{seconds:.0f} s of speech at {seconds / (time.perf_counter() - start):.0f}x real time")

    decoder, apart = Decoder(loglevel="FATAL", lm=None, bestpath=False), []
    for text in texts:
        clip = puppet.say(f"{text}.", voice=voice)
        assert clip.sound
        sound, closed = sound_of(clip.sound), clip.t[lip_gaps(clip.data.values)[:, 0] < 5]
        phones = aligned(
            decoder, pcm(sound + np.random.default_rng(0).normal(0, 3e-4, len(sound))), text
        )
        apart += [
            abs(closed - middle).min() * 1000 for middle, name in phones if name in ("P", "B", "M")
        ]
    print(
        f"  {len(apart)} closures: median {np.median(apart):.0f} ms from the"
        f" aligner's, {np.mean(np.less_equal(apart, 45)):.0%} within 45"
    )


def time_follower(paths: list[Path]) -> None:
    """Compare the microphone's mouth with the one that `lipsync` gives the same sound."""
    live, exact, cpu = [], [], 0.0
    for path in paths:
        sound, follower, start = sound_of(path), Follower(), time.process_time()
        mouths = [
            follower.follow(hop).mouth for hop in np.split(sound, range(160, len(sound), 160))
        ]
        cpu += time.process_time() - start
        clip = puppet.lipsync(path, text=path.with_suffix(".txt"), fps=100)
        exact += lip_gaps(clip.data.values)[: len(mouths), 0].tolist()
        live += [lip_gaps(low_level(mouth))[0] for mouth in mouths][: len(clip)]
    likeness = [np.corrcoef(exact[:-20], live[lag:][: len(exact) - 20])[0, 1] for lag in range(20)]
    lag_ms = 10 * (np.argmax(likeness) + 1)
    print(
        f"microphone: r {max(likeness):.2f} with lipsync's lips, {lag_ms} ms"
        f" behind them; {cpu / len(live) * 1e3:.2f} ms a call"
    )


def main(shared: Path) -> None:
    paths = sorted(shared.glob("data/speech/*.wav"))
    recordings = [(sound_of(path), path.with_suffix(".txt").read_text().strip()) for path in paths]
    with tempfile.TemporaryDirectory() as folder:
        time_lipsync(recordings, Path(folder))
        for voice in ("piper", "espeak", "system"):
            time_voice(voice, [text for _, text in recordings], Path(folder))
    time_follower(paths)
