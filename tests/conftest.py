import os
import signal
import time
from types import SimpleNamespace

import numpy as np
import pytest
import pyvirtualcam
from hypothesis import HealthCheck, settings

from puppet import PuppetError
from puppet.avatar import load_head
from puppet.mpeg4.lips import mouth
from puppet.render import View, offscreen_stage
from puppet.speech.voices import hub
from puppet.speech.voices.system_voice import system_voices
from tests.helpers import SHARED, render, write_video
from tests.speech_helpers import make_tone

# A background job ignores SIGINT, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ["SDL_VIDEODRIVER"] = "offscreen"
os.environ["SDL_AUDIODRIVER"] = "dummy"
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Keep takes and downloads out of the user's own folders."""
    for kind in ("videos", "data", "cache", "config"):
        monkeypatch.setattr(f"platformdirs.user_{kind}_path", lambda *_, k=kind, **__: tmp_path / k)
    # The same for the commands that a test starts, on Linux.
    for kind in ("data", "config"):
        monkeypatch.setenv(
            f"XDG_{kind.upper()}_HOME", str(tmp_path.with_name(f"{tmp_path.name}-{kind}"))
        )
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("temporary")))


@pytest.fixture(scope="session")
def piper():
    """The default voice's model, from the user's own cache or else its hub."""
    try:
        return str(hub.fetch_voice(hub.DEFAULT))
    except PuppetError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def system_voice():
    try:
        system_voices()
    except PuppetError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return "system"


@pytest.fixture
def no_cameras(monkeypatch):
    monkeypatch.setattr("puppet.vision.sources.camera.camera_names", dict)


@pytest.fixture
def desk(monkeypatch, opengl):
    """A camera that shows `picture`, in place of OpenCV's, and can be unplugged."""
    state = SimpleNamespace(names={3: "Desk"}, picture=np.zeros((360, 360, 3), np.uint8))

    class Capture:
        def __init__(self, index, _):
            self.index = index

        def retrieve(self):
            time.sleep(1 / 30)
            # As on Windows, a failure still gives a buffer.
            return self.index in state.names, state.picture[..., ::-1].copy()

        set = release = grab = lambda *_: True

    monkeypatch.setattr("puppet.vision.sources.camera.camera_names", lambda: state.names)
    monkeypatch.setattr("puppet.vision.sources.camera.cv2.VideoCapture", Capture)
    monkeypatch.setattr("puppet.studio.cameras.RETRY_S", 0.05)
    return state


@pytest.fixture
def camera(monkeypatch, opengl):
    """The pictures given to a back end of pyvirtualcam's, in place of a device."""
    pictures = []

    class Backend:
        def __init__(self, **_):
            self.close, self.native_fourcc = (lambda: None,) * 2
            self.send, self.device = pictures.append, lambda: "test"

    monkeypatch.setattr(pyvirtualcam.camera, "BACKENDS", {"test": Backend})
    return pictures


@pytest.fixture
def shared(monkeypatch):
    if not (SHARED / "models").is_dir():
        pytest.skip("needs the faces and the model in ../shared")
    monkeypatch.setenv("PUPPET_MODELS", str(SHARED / "models"))
    return SHARED


@pytest.fixture
def webcam(shared):
    return shared / "data/videos/webcam"


@pytest.fixture(scope="session")
def opengl():
    try:
        with offscreen_stage(View((16, 16), (0, 0, 0, 1))):
            pass
    except PuppetError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def rig():
    return load_head()


def pytest_addoption(parser):
    parser.addoption("--new-goldens", action="store_true", help="redraw tests/goldens")


@pytest.fixture(scope="session")
def face_image(rig, opengl):
    return render(rig, [mouth()])[0]


@pytest.fixture
def face_video(face_image):
    """A function that writes half a second of a face, with a tone if it is given a frequency."""

    def write(path, frequency_hz=None):
        tone = frequency_hz and make_tone(frequency_hz)
        temporary_path = path.with_name(f"video{path.suffix}")
        return write_video(temporary_path, [face_image] * 15, np.arange(15) / 30, tone).replace(
            path
        )

    return write
