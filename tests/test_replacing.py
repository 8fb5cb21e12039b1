"""The rule for replacing files, and what survives a failed or interrupted export."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import puppet
from puppet import PuppetError
from puppet.formats.scratch import ScratchDirectory
from tests.helpers import DATA, SIGNALS, one_message, run_puppet, write_video
from tests.link_helpers import soon
from tests.speech_helpers import write_sound

pytestmark = pytest.mark.usefixtures("opengl")
SMALL = {"size": (32, 32)}
EXTENSIONS = ["mp4", "webm", "gif", "png", "json", "fap", "csv", "glb", "vrma", "tsv", "wav", "srt"]
PHONE_CSV = "Timecode,BlendShapeCount,JawOpen\n13:00:00:01.500,61,0.1234567890\n"
USER_FILES = {
    "me.mp4": lambda path: write_video(path, np.zeros((2, 16, 16, 3), np.uint8), [0, 0.1]),
    "crashed.mp4": lambda path: path.write_bytes(b"\0\0\0\x14ftypisom" + bytes(999)),
    "me.webm": lambda path: write_sound(path, np.zeros(960), 48000, "libopus"),
    "me.wav": lambda path: write_sound(path, np.zeros(999)),
    "me.png": lambda path: Image.new("RGB", (8, 8)).save(path),
    "me.gif": lambda path: Image.new("RGB", (8, 8)).save(path),
    "phone.csv": lambda path: path.write_text(PHONE_CSV),
    "greta.fap": lambda path: path.write_text("2.1 greta 25 1\n"),
    "rig.glb": lambda path: shutil.copy(DATA / "rig-format-1.glb", path),
    "profile.json": lambda path: shutil.copy(DATA / "profile-format-1.json", path),
    "settings.json": lambda path: shutil.copy(DATA / "settings-format-1.json", path),
    "newer.json": lambda path: path.write_text('{"format": 2, "t": [0], "faps": {}}'),
    "package.json": lambda path: path.write_text('{"name": "site"}'),
    "table.tsv": lambda path: path.write_text("name\tscore\n"),
}


@pytest.fixture
def spoken():
    return puppet.say("Hi", voice="espeak")


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_an_export_replaces_an_earlier_one_with_its_mode(spoken, tmp_path, extension):
    puppet.say("Some other words", voice="espeak").save(
        path := tmp_path / f"a.{extension}", **SMALL
    )
    path.chmod(0o600)
    content, mode, names = path.read_bytes(), path.stat().st_mode, {*tmp_path.iterdir()}
    spoken.save(path, **SMALL)
    assert path.read_bytes() != content
    assert (path.stat().st_mode, {*tmp_path.iterdir()}) == (mode, names)


@pytest.mark.parametrize("name", USER_FILES)
def test_a_users_file_is_replaced_only_on_request(spoken, tmp_path, name):
    USER_FILES[name](path := tmp_path / name)
    content = path.read_bytes()
    with pytest.raises(PuppetError, match=f"{name}: this is .*--overwrite"):
        spoken.save(path, **SMALL)
    assert path.read_bytes() == content
    spoken.save(path, overwrite=True, **SMALL)
    assert path.read_bytes() != content


def test_a_refusal_names_both_kinds(spoken, tmp_path):
    spoken.save(clip_path := tmp_path / "take.json")
    profile_path = shutil.copy(DATA / "profile-format-1.json", tmp_path / "me.json")
    USER_FILES["me.mp4"](video := tmp_path / "me.mp4")
    message = one_message(run_puppet("calibrate", video, "-o", clip_path))
    assert "this is a clip, and a profile would replace it" in message
    message = one_message(run_puppet("track", video, "-o", tmp_path))
    assert f"{profile_path}: this is a profile, and a clip would replace it" in message


def test_overwrite_never_replaces_an_input(tmp_path):
    USER_FILES["me.mp4"](video := tmp_path / "me.mp4")
    assert "also an input" in one_message(run_puppet("track", video, "-o", video, "--overwrite"))


def test_a_sequence_does_not_replace_numbered_photos(spoken, tmp_path):
    USER_FILES["me.png"](tmp_path / "img0003.png")
    with pytest.raises(PuppetError, match=r"img0003\.png: this is an image"):
        spoken.save(tmp_path / "img%04d.png", **SMALL)


def test_a_painted_template_is_kept(tmp_path):
    path = tmp_path / "skin.png"
    assert run_puppet("template", "-o", path).returncode == 0
    with Image.open(path) as image:
        info, painted = PngInfo(), image.rotate(1)
        for key, text in image.text.items():
            info.add_text(key, text)
    painted.save(path, pnginfo=info, compress_level=1)
    assert "was edited" in one_message(run_puppet("template", "-o", path))


@SIGNALS
def test_a_symbolic_link_keeps_pointing_at_the_new_file(spoken, tmp_path):
    (tmp_path / "real.fap").touch()
    (link := tmp_path / "link.fap").symlink_to("real.fap")
    spoken.save(link)
    assert link.is_symlink()
    assert len(puppet.load(tmp_path / "real.fap")) == len(spoken)


def test_finished_outputs_survive_a_failed_one(tmp_path):
    clip, names = puppet.Clip([0, 0.1], {"open_jaw": [0, 9]}), ["a.srt", "a.json", "a.png"]
    with pytest.raises(PuppetError, match=r"a\.srt: the clip has no words.*Saved: .*a\.json"):
        clip.save(*(tmp_path / name for name in names), **SMALL)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "a.png"]


def test_a_render_survives_a_sibling_that_fills_the_disk(spoken, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("puppet.formats.png.save_png", fail)
    with pytest.raises(PuppetError, match="no space left"):
        spoken.save(tmp_path / "f%d.png", tmp_path / "a.mp4", **SMALL)
    assert [path.name for path in tmp_path.iterdir()] == ["a.mp4"]


def test_fps_for_a_preview_leaves_the_clip_whole(tmp_path):
    outputs = ["-o", tmp_path / "a.json", "-o", tmp_path / "a.mp4", "--size", "32x32"]
    assert run_puppet("say", "Hello", "--voice=espeak", *outputs, "--fps=6").returncode == 0
    clip = puppet.load(tmp_path / "a.json")
    assert np.diff(clip.t) == pytest.approx(1 / 30, abs=1e-5)
    clip.save(tmp_path / "b.json", fps=6)
    assert np.diff(puppet.load(tmp_path / "b.json").t) == pytest.approx(1 / 6, abs=1e-5)


@pytest.mark.parametrize(("pattern", "name"), [("100%done", "100%done"), ("a%%04d", "a%04d")])
def test_a_percent_sign_can_be_part_of_a_name(spoken, tmp_path, pattern, name):
    spoken.save(tmp_path / f"{pattern}.png", **SMALL)
    assert [path.stem for path in tmp_path.iterdir()] == [name]


def test_a_videos_name_is_never_a_frame_pattern(face_video, tmp_path):
    video = face_video(tmp_path / "take%02d.mp4")
    done = run_puppet("track", video, "--tracker=classic", "-o", tmp_path / "{name}.png")
    assert done.stdout == f"Wrote {tmp_path / 'take%02d.png'}\n"
    assert [path.name for path in tmp_path.glob("*.png")] == ["take%02d.png"]


def start_puppet(*arguments):
    command = [sys.executable, "-m", "puppet", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@SIGNALS
def test_the_next_export_removes_what_a_killed_one_left(spoken, tmp_path):
    puppet.Clip([0, 600], {"open_jaw": [0, 9]}).save(tmp_path / "long.json")
    with start_puppet("export", tmp_path / "long.json", "-o", tmp_path / "a.mp4") as process:
        soon(lambda: [*tmp_path.glob(".*/*.mp4")])
        process.kill()
    spoken.save(tmp_path / "b.fap")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.fap", "long.json"]


def test_a_running_exports_files_are_left_alone(spoken, tmp_path):
    directory = ScratchDirectory(tmp_path)
    path = directory.create_file(".mp4")
    spoken.save(tmp_path / "a.fap")
    assert path.exists()


def start_recording(tmp_path, output):
    puppet.Clip([0, 600], {"open_jaw": [9, 99]}).save(source := tmp_path / "long.json")
    process = start_puppet("--headless", "--source", source, "-o", output, "--size=1920x1080")
    takes = tmp_path.with_name(f"{tmp_path.name}-data")
    soon(lambda: any(path.stat().st_size > 2000 for path in takes.rglob("*.unfinished")))
    return process, takes


@SIGNALS
def test_a_bouncing_ctrl_c_still_saves_the_take(tmp_path):
    process, _ = start_recording(tmp_path, tmp_path / "a.json")
    for _ in range(2):
        process.send_signal(signal.SIGINT)
        time.sleep(0.03)
    assert "Wrote" in process.communicate()[0]
    assert len(json.loads((tmp_path / "a.json").read_text())["t"]) > 1


@SIGNALS
def test_an_abandoned_save_says_where_the_take_is(tmp_path):
    process, takes = start_recording(tmp_path, tmp_path / "a.mp4")
    time.sleep(3)
    while process.poll() is None and not (tmp_path / "a.mp4").exists():
        os.kill(process.pid, signal.SIGINT)
        time.sleep(0.1)
    (journal,) = takes.rglob("*.unfinished")
    assert f"The take is kept in {journal}" in process.communicate()[1]
