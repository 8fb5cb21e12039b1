"""The input of each job, at a small size or at some times that."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

import puppet
from puppet.formats.video import video_writer
from puppet.formats.wav import write_wav
from puppet.mpeg4 import EXPRESSIONS, NAMES
from puppet.vision.sources import VideoFile
from tools.benchmark.speech import RATE, sound_of

SECONDS, _FRAMES_A_SECOND, _PHOTO_SIDE = 5, 25, 1000
_SENTENCE = "The quick brown fox jumps over the lazy dog, and then runs home.\n"


@dataclass(frozen=True)
class Inputs:
    video: Path
    clip: Path
    takes: Path
    photo: Path
    text: Path
    sound: Path
    mesh: Path


def make_inputs(shared: Path, folder: Path, times: int) -> Inputs:
    data, names = shared / "data", ("a.mp4", "a.json", "takes", "a.jpg", "a.txt", "a.wav", "a.ply")
    made = Inputs(*(folder / name for name in names))
    made.takes.mkdir(parents=True)
    footage = VideoFile(data / "videos/webcam/webcam-dim-near-far-hand.webm")
    size = next(iter(footage)).rgb.shape[1::-1]
    with video_writer(
        made.video, (size[0], size[1]), Fraction(_FRAMES_A_SECOND), None, True
    ) as add:
        for rgb, _ in islice(footage, times * SECONDS * _FRAMES_A_SECOND):
            add(np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)]))
    puppet.track(made.video).save(made.clip)

    random, t = np.random.default_rng(0), np.arange(60) / 30
    for number, (name, pose) in enumerate([*EXPRESSIONS.items()] * 2 * times):
        values = random.uniform(0.5, 1) * pose + random.normal(0, 15, (len(t), len(pose)))
        puppet.Clip(t, dict(zip(NAMES, values.T, strict=True))).save(
            made.takes / f"{name}-{number}.json"
        )
    side = round(_PHOTO_SIDE * times**0.5)
    Image.open(data / "portraits/030-smiling.jpg").resize((side, side)).save(made.photo)
    made.text.write_text(_SENTENCE * times)
    speech = np.concatenate([*islice(cycle(map(sound_of, sorted(data.glob("speech/*.wav")))), 30)])
    write_wav(made.sound, [speech[: times * SECONDS * RATE]], RATE)
    head = trimesh.load_mesh(data / "avatars/lee_perry_smith.glb")
    while len(head.faces) < 17_000 * times:
        head = head.subdivide()
    head.export(made.mesh)
    return made
