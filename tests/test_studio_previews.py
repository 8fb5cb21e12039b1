"""Mirror reflects only the motion, and a preview reaches no output."""

import cv2
import numpy as np
import pytest

import puppet
from puppet.links.protocols import PROTOCOLS
from puppet.mpeg4 import INDEX, low_level
from puppet.studio import folders
from tests.avatar_files import save, vrm
from tests.helpers import photo, read_video
from tests.link_helpers import listening
from tests.studio_driver import open_studio

pytestmark = pytest.mark.usefixtures("opengl", "no_cameras")
SIZE = [320, 180]


def write_turn(path, head_yaw):
    clip = puppet.say("Hello there", voice="espeak")
    clip.data.values[:] = 0
    clip.faps["head_yaw"] = head_yaw
    clip.save(path)
    return path


@pytest.fixture
def take(tmp_path):
    return write_turn(folders.made(tmp_path / "videos/Puppet") / "take.json", 50000)


def review_take(ui, path):
    ui.session.shelf.open(path)
    ui.settle()
    assert low_level(ui.session.pose)[INDEX["head_yaw"]] == pytest.approx(50000)


@pytest.mark.filterwarnings("ignore:flags.vrm cannot")
def test_mirror_reflects_the_motion_of_an_asymmetric_model(rig, tmp_path):
    avatar = save(vrm(rig), tmp_path / "flags.vrm")  # a red flag hangs on its left

    def draw(sign, mirror):
        pose = {"head_yaw": [sign * 20000], f"close_t_{'rl'[sign > 0]}_eyelid": [1024]}
        puppet.Clip([0], pose).save(
            tmp_path / "a.png", avatar=avatar, size=(200, 200), mirror=mirror
        )
        return photo(tmp_path / "a.png")

    assert np.array_equal(draw(1, mirror=True), draw(-1, mirror=False))
    assert not np.array_equal(draw(1, mirror=True), draw(1, mirror=False)[:, ::-1])


def test_a_review_reaches_no_picture_output(take, camera, tmp_path):
    with open_studio(write_turn(tmp_path / "live.json", -9000)) as ui:
        ui.session.settings.size = SIZE
        ui.session.outlets.add("camera://")
        ui.window.screen.open_output(SIZE)
        ui.frames(5)
        expected = camera[-1].copy()
        del camera[:]
        review_take(ui, take)
        ui.session.wardrobe.turn(0.5, 0, 1)
        ui.session.wardrobe.wear("theo")
        ui.settle()
        assert len(camera) > 5
        assert all(np.array_equal(frame, expected) for frame in camera)
        assert ui.session.shelf.review.is_muted


def test_a_review_reaches_no_link(take, tmp_path):
    with (
        listening() as (receiver, port),
        open_studio(write_turn(tmp_path / "live.json", -9000)) as ui,
    ):
        ui.session.outlets.add(f"fap://:{port}")
        review_take(ui, take)
        decode, sender = PROTOCOLS["fap"].decoder(), ui.session.outlets.open[f"fap://:{port}"]
        frames = [decode(receiver.recv(999))[0] for _ in range(sender.sent)]
    assert {frame.faps[INDEX["head_yaw"]] for frame in frames} == {-9000}


def test_a_saved_video_matches_its_preview(take):
    with open_studio(mirror=True) as ui:
        ui.session.settings.size = SIZE
        review_take(ui, take)
        assert not ui.session.shelf.review.is_muted
        ui.session.wardrobe.turn(0.4, 0.1, 1.2)
        preview = cv2.resize(ui.stage().astype(np.uint8), SIZE, interpolation=cv2.INTER_AREA)
        ui.session.shelf.export(take)
        ui.settle()
    saved = read_video(take.with_suffix(".mp4"))[0][0].astype(int)
    assert abs(saved - preview).mean() < 3 < abs(saved - preview[:, ::-1]).mean()
