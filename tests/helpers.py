import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from puppet import Clip
from puppet.avatar import deform, pose_figure
from puppet.mpeg4 import NAMES, Frame
from puppet.render import View, offscreen_stage
from puppet.render.camera import frame_head
from puppet.vision.shape import POINTS

DATA = Path(__file__).parent / "data"
SHARED = Path(__file__).resolve().parents[2] / "shared"
SIGNALS = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")


def run_puppet(*arguments, stdin="", **environment):
    command = [sys.executable, "-m", "puppet", *map(str, arguments)]
    return subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        text=True,
        env=os.environ | environment,
        timeout=120,
    )


def one_message(done):
    """Check that a command failed as every failure must, and return what it said."""
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith("puppet: ")
    return line


def render(rig, poses, size=(360, 360), **view):
    pictures = []
    with offscreen_stage(View(size, (0.4, 0.5, 0.6, 1), **view)) as stage:
        for pose in poses:
            stage.draw([pose_figure(rig, pose if isinstance(pose, Frame) else Frame(pose))])
            pictures.append(stage.read()[..., :3].copy())
    return pictures


def pixel_of(rig, point, side):
    """Return the row and column of a feature point in a square picture of the resting head."""
    x, y, _, w = frame_head(rig.framing, 1).view_projection @ (*rig.points[point], 1)
    return round((1 - y / w) * side / 2), round((1 + x / w) * side / 2)


def true_shape(rig, pose, side):
    matrix = frame_head(rig.framing, 1).view_projection
    points = deform(rig, pose)[[rig.point_vertices[name] for name in POINTS]]
    x, y, _, w = matrix @ np.c_[points, np.ones(len(points))].T
    depth = (w - w.mean()) * matrix[0, 0] / w.mean()
    return np.column_stack([1 + x / w, 1 - y / w, depth]) * side / 2


def clip_of(t, values):
    return Clip(t, dict(zip(NAMES, np.transpose(values), strict=True)))


def photo(path, side=None):
    picture = Image.open(path).convert("RGB")
    return np.asarray(picture.resize((side, side)) if side else picture)


def write_video(path, pictures, times, sound=None, sound_at=0.0, rotation=0, options=None):
    """Write pictures at these seconds, and mono sound at 44.1 kHz from `sound_at`."""
    tick = Fraction(1, 90000)
    with av.open(str(path), "w", options=options) as container:
        video = container.add_stream("libx264", 30, {"crf": "12", "preset": "ultrafast"})
        video.cctx.height, video.cctx.width = pictures[0].shape[:2]
        video.cctx.time_base = video.time_base = tick
        if rotation:
            video.set_display_rotation(rotation)
        audio = None if sound is None else container.add_stream("flac", 44100, layout="mono")
        for picture, seconds in zip(pictures, times, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts, frame.time_base = round(seconds / tick), tick
            container.mux(video.encode(frame))
        container.mux(video.encode())
        if audio:
            samples = (sound[None] * 32767).astype(np.int16)
            frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="mono")
            frame.sample_rate, frame.time_base = 44100, Fraction(1, 44100)
            frame.pts = round(sound_at * 44100)
            container.mux(audio.encode(frame) + audio.encode())
    return path


def read_video(path):
    with av.open(str(path)) as container:
        frames = list(container.decode(video=0))
        rate = container.streams.video[0].average_rate
    return [frame.to_ndarray(format="rgb24") for frame in frames], rate


def closure(faps, side):
    return (faps[f"close_t_{side}_eyelid"] + faps[f"close_b_{side}_eyelid"]) / 1024
