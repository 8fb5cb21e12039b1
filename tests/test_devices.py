"""Cameras, voices and displays, with stand-ins that behave as their drivers' source says."""

import os
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import pyvirtualcam

from puppet import PuppetError
from puppet.links.virtual_camera import VirtualCamera
from puppet.quiet import import_ffmpeg_libraries
from puppet.speech.voices.system_engine import list_sapi_voices
from puppet.vision.sources import open_camera
from tests.studio_driver import open_studio


@pytest.fixture
def devices(monkeypatch):
    """Each frame is filled with its number. A capture queues them, and gives the oldest."""
    state = SimpleNamespace(names={0: "Desk"}, busy=set(), opened=[], threads=set())

    class Capture:
        def __init__(self, index, _):
            self.index, self.count, self.start_s = index, 0, time.monotonic()
            state.opened.append(index)
            self.release()

        def grab(self):
            self.release()
            self.count += 1
            time.sleep(max(self.start_s + self.count / 100 - time.monotonic(), 0))
            return self.index not in state.busy

        def retrieve(self):
            return True, np.full((8, 8, 3), self.count % 256, np.uint8)

        def release(self, *_):
            state.threads.add(threading.current_thread())

        set = release

    monkeypatch.setattr("puppet.vision.sources.camera.camera_names", lambda: state.names)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return state


def test_the_first_working_camera_is_opened_with_virtual_ones_last(devices):
    devices.names = {
        0: "OBS Virtual Camera",
        1: "Dummy video device (0x0000)",
        2: "Busy",
        3: "Desk",
    }
    devices.busy = {2}
    with closing(open_camera()) as camera:
        assert (camera.name, devices.opened) == ("Desk", [2, 3])


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS opens cameras on the main thread")
def test_one_thread_opens_reads_and_releases_a_camera(devices):
    with closing(open_camera()) as camera:
        next(iter(camera))
    assert len(devices.threads) == 1
    assert threading.current_thread() not in devices.threads


def test_a_slow_reader_gets_the_newest_frame(devices):
    with closing(open_camera()) as camera:
        first = next(frames := iter(camera))
        time.sleep(0.3)
        assert next(frames).rgb[0, 0, 0] - first.rgb[0, 0, 0] > 4


def test_a_windows_voice_with_several_languages_is_listed():
    def make_token(name, language):
        return SimpleNamespace(
            Id=name, GetDescription=name.upper, GetAttribute={"Language": language}.get
        )

    tokens = [make_token("sam", "409;9"), make_token("odd", None), make_token("hedda", "407")]
    voices = list_sapi_voices(SimpleNamespace(GetVoices=lambda: tokens, Voice=tokens[2]))
    assert voices == [("hedda", "HEDDA", "de-DE"), ("sam", "SAM", "en-US"), ("odd", "ODD", "")]


def test_the_output_window_has_its_size_in_pixels_on_a_scaled_display(
    opengl, no_cameras, monkeypatch
):
    with open_studio() as ui:
        monkeypatch.setattr(
            "puppet.studio.sdl.pixel_size", lambda window: [side * 1.5 for side in window.size]
        )
        ui.window.screen.open_output((1920, 1080))
        assert ui.window.screen.output.size == (1280, 720)


@pytest.mark.parametrize(
    ("platform", "step"),
    [("darwin", "start and stop"), ("win32", "only one"), ("linux", "v4l2loopback")],
)
def test_a_missing_virtual_camera_gets_its_systems_steps(monkeypatch, platform, step):
    monkeypatch.setattr(pyvirtualcam.camera, "BACKENDS", {})
    monkeypatch.setattr("puppet.links.virtual_camera.sys", SimpleNamespace(platform=platform))
    with pytest.raises(PuppetError, match=step):
        VirtualCamera("camera://", (16, 16), 30)


def test_macos_loads_both_ffmpeg_builds_silently(monkeypatch, capfd):
    loaded = []

    def load(name):
        loaded.append(name)
        os.write(2, b"objc: Class AVFFrameReceiver is implemented in both")

    monkeypatch.setattr("puppet.quiet.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("puppet.quiet.import_module", load)
    import_ffmpeg_libraries()
    assert (loaded, capfd.readouterr().err) == (["av", "cv2"], "")
