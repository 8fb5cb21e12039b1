"""The real studio: its start, frame rate and delays, and its speech's."""

import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from itertools import count
from pathlib import Path

import numpy as np
import pygame

import puppet
from puppet.engine import FapEvent, World, run, wall_clock
from puppet.formats.sound import read_samples
from puppet.formats.wav import pcm
from puppet.mpeg4 import low_level
from puppet.mpeg4.lips import lip_gaps
from puppet.speech.live import microphone
from puppet.speech.utterance import LEAD_S
from puppet.studio import Options, Session
from puppet.studio.window import Window
from puppet.vision.sources import Picture, Playback, VideoFile

VIDEO = "data/videos/webcam/glasses-pucker-smile-brows.mp4"
SECONDS = 10
LINES = (
    "Hello there.",
    "Welcome back to the stream, it is very good to see all of you here again on"
    " this fine Tuesday evening.",
)
# The real command, which ends as soon as its first picture is shown.
_FIRST_PICTURE = """
import os, sys, time
import puppet.cli, puppet.studio.sdl as sdl
show = sdl.show
sdl.show = lambda window: (show(window), print(time.time(), flush=True), os._exit(0))
puppet.cli.main(sys.argv[1:])
"""


class SlowCamera(Playback):
    def __iter__(self) -> Iterator[Picture]:
        last = None
        for picture in super().__iter__():
            if (eighth := int(picture.seconds * 8)) != last:
                last = eighth
                yield picture


@contextmanager
def studio(video: Path, **settings: object) -> Iterator[tuple[Session, Window]]:
    with (
        closing(Session(Options(str(video), settings=settings))) as session,
        closing(Window(session)) as window,
    ):
        until(session, window, lambda: session.coach.sees_face)
        yield session, window


def until(session: Session, window: Window, done: Callable[[], object], rate: int = 30) -> None:
    def show(world: World) -> bool:
        return window.show(world) and not done()

    run(session.world, wall_clock(Fraction(rate), session.driver.arrived), show)


def report(name: str, session: Session, window: Window, rate: int = 30) -> None:
    shown: list[float] = []
    waits: list[float] = []

    def note() -> bool:
        shown.append(time.perf_counter())
        waits.extend(shown[-1] - event.seconds for event in session.world.happened(FapEvent))
        return shown[-1] - shown[0] > SECONDS

    cpu = time.process_time()
    until(session, window, note, rate)
    median, slow = 1000 * np.percentile(waits, [50, 95])
    cores, tracked = (
        (time.process_time() - cpu) / SECONDS,
        len(waits) / SECONDS / len(session.puppets),
    )
    print(
        f"{name:22}{(len(shown) - 1) / (shown[-1] - shown[0]):5.1f} fps, tracking"
        f" {tracked:4.1f}; on screen after {median:3.0f} ms, 95% {slow:3.0f}; {cores:.2f} cores"
    )


def time_first_picture(*arguments: str) -> None:
    taken = []
    for _ in range(5):
        start = time.time()
        done = subprocess.run(
            [sys.executable, "-c", _FIRST_PICTURE, *arguments], capture_output=True, check=True
        )
        taken.append(float(done.stdout.split()[-1]) - start)
    print(
        f"first picture {'with a video' if arguments else 'with no source'}:"
        f" median {np.median(taken):.2f} s, first {taken[0]:.2f}"
    )


def time_drawing(video: Path) -> None:
    with studio(video) as (session, window):
        report("usual", session, window)
        report("uncapped", session, window, 1000)
        session.toggle_recording()
        report("recording", session, window)
        pygame.event.post(pygame.event.Event(pygame.WINDOWMINIMIZED))
        report("recording, minimised", session, window)
        pygame.event.post(pygame.event.Event(pygame.WINDOWRESTORED))
        session.toggle_recording()
        session.driver.use_pictures(SlowCamera(VideoFile(video), repeat=True))
        report("camera at 8 fps", session, window)
        session.driver.use_video(video)
        window.screen.open_output((1280, 720))
        report("with the output window", session, window)


def time_speech(video: Path, voice: str) -> None:
    """From Enter to the first sound, by the device's own clock."""
    with studio(video, voice=voice) as (session, window):
        place = np.reshape(window.ui.spots["Line"], (2, 2)).mean(0).tolist()
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.event.Event(kind, pos=place, button=pygame.BUTTON_LEFT))
        _until_heard(session, window, "Ready.")
        for line in LINES:
            taken = [1000 * _until_heard(session, window, line) for _ in range(15)]
            words = len(line.split())
            print(f"{voice}, {words} words: {np.median(taken):.0f} ms, at worst {max(taken):.0f}")


def _until_heard(session: Session, window: Window, line: str) -> float:
    speaker, pressed, frames = session.voice.speaker, [], count()

    def press() -> None:
        pressed.append(time.perf_counter())
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, key=pygame.K_RETURN, mod=0))

    until(session, window, lambda: next(frames) > 20)
    pygame.event.post(pygame.event.Event(pygame.TEXTINPUT, text=line))
    threading.Timer(random.uniform(0.2, 0.3), press).start()
    until(session, window, lambda: speaker.said)
    said = speaker.said
    speaker.stop()
    assert said
    return said.start + LEAD_S - pressed[0]


def time_microphone(sound: Path) -> None:
    """Compare the lips on screen with the true ones, by how much sound the device had by then."""
    clip = puppet.say(". ".join(LINES[1:] * 4), fps=200)
    assert clip.sound
    sound.write_bytes(b"".join(map(pcm, read_samples(clip.sound, 0, None, microphone.RATE, 1))))
    with closing(Session(Options("microphone"))) as session, closing(Window(session)) as window:
        listening, taken, shown = session.voice.listening, [0], []
        assert listening

        def note() -> bool:
            taken[0] += len(listening.sound)
            heard = taken[0] + listening.microphone.device.queued + microphone.CHUNK
            shown.append((heard / 2 / microphone.RATE, lip_gaps(low_level(session.pose))[0]))
            return shown[-1][0] > clip.duration - 1

        until(session, window, note)
    t, gaps = np.transpose(shown)
    true = lip_gaps(clip.data.values)[:, 0]
    likeness = [
        np.corrcoef(np.interp(t - ms / 1000, clip.t, true), gaps)[0, 1] for ms in range(250)
    ]
    print(
        f"microphone: on screen {np.argmax(likeness)} ms after the true lips, r {max(likeness):.2f}"
    )


@contextmanager
def away_from_home() -> Iterator[Path]:
    """Keep takes and settings out of the user's folders. Yield the file that is the microphone."""
    os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
    os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=f"{home}/played.raw")
        os.environ["SDL_DISKAUDIOFILEIN"] = str(spoken := Path(home) / "spoken.raw")
        yield spoken


def main(shared: Path) -> None:
    with away_from_home() as spoken:
        time_first_picture()
        time_first_picture("--source", str(video := shared / VIDEO))
        time_drawing(video)
        time_microphone(spoken)
        for voice in ("piper", "espeak", "system"):
            time_speech(video, voice)
