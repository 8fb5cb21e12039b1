"""Damaged files, default tracks and HEIC, in the two readers."""

import warnings
from fractions import Fraction

import av
import numpy as np
import pillow_heif
import pytest
from av.stream import Disposition
from PIL import Image

import puppet
from puppet import PuppetError
from puppet.formats.picture import read_picture
from puppet.vision.sources import VideoFile
from tests.speech_helpers import make_tone, measure_frequency, samples_of, write_sound

FRAME_COUNT = 75
CONTAINERS = {
    "a.mp4": ("libx264", {"movflags": "faststart"}),
    "a.mkv": ("libx264", {}),
    "live.mkv": ("libx264", {"live": "1"}),
    "a.webm": ("libvpx", {}),
    "a.ts": ("libx264", {}),
    "a.mpg": ("mpeg1video", {}),
    "a.avi": ("mpeg4", {}),
}


def write_noise(path, indices=range(FRAME_COUNT)):
    (codec, options), rng = CONTAINERS[path.name], np.random.default_rng(0)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, 25, {"g": "6", "b": "1M"}, width=96, height=96)
        for index in indices:
            frame = av.VideoFrame.from_ndarray(rng.integers(0, 255, (96, 96, 3), np.uint8), "rgb24")
            frame.pts, frame.time_base = index, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path.read_bytes()


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_whole_video_with_a_pause_reads_silently(tmp_path, name):
    write_noise(tmp_path / name, [*range(30), *range(60, 90)])
    with warnings.catch_warnings(action="error"):
        assert len([*VideoFile(tmp_path / name)]) == 60


@pytest.mark.parametrize("name", CONTAINERS)
@pytest.mark.parametrize("end_fraction", [2 / 3, 1])
def test_a_video_with_zeroed_data_is_refused(tmp_path, name, end_fraction):
    content = bytearray(write_noise(path := tmp_path / name))
    start, end = len(content) // 3, int(len(content) * end_fraction)
    content[start:end] = bytes(end - start)
    path.write_bytes(content)
    with pytest.raises(PuppetError, match=f"{name}: .*damaged"):
        [*VideoFile(path)]


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_video_that_ends_within_a_packet_says_so(tmp_path, name):
    content = write_noise(path := tmp_path / name)
    path.write_bytes(content[: len(content) // 2 + 101])
    with (
        warnings.catch_warnings(action="error"),
        pytest.raises((PuppetError, UserWarning), match="cut off"),
    ):
        [*VideoFile(path)]


def test_a_cut_gif_says_so(tmp_path):
    rng = np.random.default_rng(0)
    first, *rest = (Image.fromarray(rng.integers(0, 255, (32, 32), np.uint8)) for _ in range(9))
    first.save(path := tmp_path / "a.gif", save_all=True, append_images=rest, duration=40)
    with warnings.catch_warnings(action="error"):
        assert len([*VideoFile(path)]) == 9
        path.write_bytes(path.read_bytes()[:-2000])
        with pytest.raises((PuppetError, UserWarning), match="cut off"):
            [*VideoFile(path)]


def test_one_damaged_frame_is_reported_and_the_rest_is_used(tmp_path):
    content = bytearray(write_noise(path := tmp_path / "a.mp4"))
    with av.open(str(path)) as container:
        offset = [packet.pos for packet in container.demux() if not packet.is_keyframe][30]
    content[offset : offset + 300] = bytes(300)
    path.write_bytes(content)
    with pytest.warns(match="damaged"):
        assert len([*VideoFile(path)]) >= FRAME_COUNT - 2


def test_damaged_audio_is_reported(tmp_path):
    path = write_sound(tmp_path / "a.m4a", make_tone(440, 4), 44100, "aac")
    content = bytearray(path.read_bytes())
    content[8000:16000] = bytes(8000)
    path.write_bytes(content)
    with pytest.warns(match="its sound is damaged"):
        samples_of(path)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_the_default_audio_track_is_read(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as container:
        streams = {hz: container.add_stream("flac", 44100, layout="mono") for hz in (440, 880)}
        streams[880].disposition = Disposition.default
        for frequency_hz, stream in streams.items():
            frame = av.AudioFrame.from_ndarray(
                np.float32(make_tone(frequency_hz))[None], "fltp", "mono"
            )
            frame.sample_rate, frame.pts = 44100, 0
            container.mux(stream.encode(frame) + stream.encode())
    assert measure_frequency(tmp_path / name) == 880


def test_a_tiled_heic_reads_whole_everywhere(face_image, tmp_path):
    heif = pillow_heif.from_pillow(Image.fromarray(face_image))
    heif.save(path := tmp_path / "a.heic", quality=90, tile_size=128)
    with av.open(str(path)) as container:
        assert len(container.streams.video) > 1
    for rgb in (next(iter(VideoFile(path))).rgb, np.asarray(read_picture(path))[..., :3]):
        assert abs(rgb - face_image.astype(int)).mean() < 3
    assert puppet.track(path, tracker="classic").face.all()
