import time

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from puppet import PuppetError
from puppet.vision.sources import Playback, VideoFile, open_camera
from tests.helpers import write_video

# Four colours, so that every turn and flip looks different.
CARD = np.array([[(250, 0, 0), (0, 250, 0)], [(0, 0, 250), (250, 250, 0)]], np.uint8)
CARD = CARD.repeat(32, axis=0).repeat(48, axis=1)


def assert_alike(a, b):
    assert a.shape == b.shape
    assert np.abs(a.astype(int) - b).mean() < 8


@pytest.mark.parametrize(
    "times", [np.arange(40) * 1001 / 30000, np.cumsum([0, 0.02, 0.3, 0.04, 0.1, 0.016, 1.0])]
)
def test_pictures_keep_their_own_times(tmp_path, times):
    video = VideoFile(write_video(tmp_path / "a.mp4", [CARD] * len(times), times))
    assert [picture.seconds for picture in video] == pytest.approx(times, abs=1e-4)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_phone_video_comes_out_upright(tmp_path, quarters):
    stored = np.rot90(CARD, -quarters)
    path = write_video(tmp_path / "a.mp4", [stored] * 2, [0, 0.1], rotation=90 * quarters)
    for picture in VideoFile(path):
        assert_alike(picture.rgb, CARD)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_comes_out_as_its_exif_says(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(CARD).save(tmp_path / "a.jpg", exif=exif, quality=95)
    (picture,) = VideoFile(tmp_path / "a.jpg")
    assert_alike(picture.rgb, np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / "a.jpg"))))


def test_a_name_is_only_a_name(tmp_path):
    path = tmp_path / "prise é %03d.PNG"
    Image.fromarray(CARD).convert("RGBA").save(path)
    (picture,) = VideoFile(path)
    assert np.array_equal(picture.rgb, CARD)


def test_a_playlist_cannot_reach_other_files(tmp_path):
    write_video(tmp_path / "private.mp4", [CARD] * 2, [0, 0.1])
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(PuppetError):
        list(VideoFile(tmp_path / "a.mp4"))


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", None), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", None)]
)
def test_a_cut_off_video_says_so(tmp_path, name, options):
    noise = np.random.default_rng(0).integers(0, 255, (90, 64, 64, 3), np.uint8)
    path = write_video(tmp_path / name, noise, np.arange(90) / 30, options=options)
    assert len(list(VideoFile(path))) == 90
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(PuppetError, match=f"{name}: .*cut off"):
        list(VideoFile(path))


def test_a_video_plays_like_a_camera_and_never_early(tmp_path):
    video = VideoFile(write_video(tmp_path / "a.mp4", [CARD] * 3, [0, 0.05, 0.2]))
    stamps = []
    for picture in Playback(video, repeat=False):
        assert time.perf_counter() >= picture.seconds - 0.02
        stamps.append(picture.seconds)
    assert np.diff(stamps) == pytest.approx([0.05, 0.15], abs=1e-4)


@pytest.mark.parametrize(
    ("listed", "index", "message"),
    [
        ({}, None, "No camera was found"),
        ({97: "Desk"}, 5, r"camera 5: no such camera. Cameras found: 97 \(Desk\)"),
        ({97: "Desk"}, None, r"camera 97 \(Desk\) gives no picture: another program is using it"),
    ],
)
def test_a_camera_that_cannot_be_had_gets_one_message(monkeypatch, capfd, listed, index, message):
    # OpenCV fails to open camera 97 just as it fails to open a busy one.
    monkeypatch.setattr("puppet.vision.sources.camera.camera_names", lambda: listed)
    with pytest.raises(PuppetError, match=message):
        open_camera(index)
    assert capfd.readouterr().err == ""


def test_a_camera_gives_rgb_until_it_is_unplugged(monkeypatch, tmp_path):
    # OpenCV reads a file through the same calls as a camera, and the file's end is the unplugging.
    path, capture = write_video(tmp_path / "a.mp4", [CARD] * 5, np.arange(5) / 30), cv2.VideoCapture
    monkeypatch.setattr("puppet.vision.sources.camera.camera_names", lambda: {0: "Desk"})

    class PacedCapture:
        def __init__(self, *_):
            self.file = capture(str(path))

        def __getattr__(self, name):
            return getattr(self.file, name)

        def grab(self):
            time.sleep(0.1)
            return self.file.grab()

    monkeypatch.setattr(cv2, "VideoCapture", PacedCapture)
    pictures = []
    with pytest.raises(PuppetError, match="Desk: the camera stopped"):
        for picture in open_camera():
            pictures.append(picture)
    assert len(pictures) == 4
    assert_alike(pictures[0].rgb, CARD)


def test_a_tag_that_is_not_utf_8_does_not_matter(tmp_path):
    path = write_video(tmp_path / "a.mp4", [CARD] * 2, [0, 0.1])
    assert b"VideoHandler" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"VideoHandler", b"Vid\xe9oHandler"))
    assert len(list(VideoFile(path))) == 2
