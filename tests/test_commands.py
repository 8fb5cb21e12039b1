import json
import subprocess
import sys

import av
import pytest

import puppet
from tests.helpers import DATA, one_message, photo, read_video, run_puppet
from tests.speech_helpers import samples_of

CLIP = DATA / "clip-format-1.json"


def test_track_writes_each_output_with_the_sources_sound(webcam, opengl, tmp_path):
    source = webcam / "talk-glasses-lowres.mpg"
    outputs = [f"-o{tmp_path}/me é{extension}" for extension in (".MP4", ".json", ".png")]
    done = run_puppet("track", source, *outputs, "--points", "--size=160x90", "--weight", "mouth=2")
    assert (done.returncode, done.stderr) == (0, "")

    pictures, rate = read_video(tmp_path / "me é.MP4")
    assert (len(pictures), rate, pictures[0].shape) == (75, 25, (90, 160, 3))
    with av.open(str(tmp_path / "me é.MP4")) as container:
        assert max(abs(frame.to_ndarray()).max() for frame in container.decode(audio=0)) > 0.1
    clip = json.loads((tmp_path / "me é.json").read_text())
    assert clip["sound"] == "me é.flac"
    assert samples_of(tmp_path / clip["sound"]).std() == pytest.approx(
        samples_of(source).std(), 0.01
    )
    assert (clip["weights"], len(clip["points"]["8.3"])) == ({"mouth": 2}, 75)
    assert clip["faps"]["open_jaw"] == pytest.approx(puppet.track(source).faps["open_jaw"], abs=0.2)


def test_calibrate_makes_a_profile_that_track_uses(shared, tmp_path):
    neutral, smiling = (shared / f"data/portraits/008-{n}.jpg" for n in ("neutral", "smiling"))
    assert run_puppet("calibrate", neutral, "-o", tmp_path / "me.json").returncode == 0
    run_puppet("track", smiling, "--profile", tmp_path / "me.json", "-o", tmp_path / "a.json")
    with_profile = puppet.load(tmp_path / "a.json").faps["stretch_l_cornerlip"][0]
    assert with_profile > 30
    assert with_profile != puppet.track(smiling).faps["stretch_l_cornerlip"][0]


def test_export_renders_with_no_display(opengl, tmp_path):
    options = ["--size", "64x48", "--background", "00ff00", "--avatar", "Ada"]
    done = run_puppet("export", CLIP, "-o", tmp_path / "a.png", *options, DISPLAY="")
    assert (done.returncode, done.stderr) == (0, "")
    picture = photo(tmp_path / "a.png")
    assert (picture.shape, picture[0, 0].tolist()) == ((48, 64, 3), [0, 255, 0])
    assert picture[24, 32, 0] > 100


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), (b"", "empty"), (b"\0\0\0 ftypisom", "cut off")]
)
def test_a_bad_video_gets_one_message(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "me.mp4").write_bytes(content)
    message = one_message(run_puppet("track", tmp_path / "me.mp4", "-o", tmp_path / "a.json"))
    assert "me.mp4" in message
    assert cause in message
    assert not (tmp_path / "a.json").exists()


def test_a_video_with_no_face_gets_one_message(shared, tmp_path):
    done = run_puppet(
        "track", shared / "data/videos/hard/no-face-hand.mp4", "-o", tmp_path / "a.json"
    )
    assert "no-face-hand.mp4: no face" in one_message(done)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o a.avi", "cannot write this kind"),
        ("-o nowhere/a.json", "does not exist"),
        ("-o a.json --weight moth=2", "Did you mean mouth"),
        ("-o a.json --weight mouth=1,5", "not like mouth=1.5"),
        ("-o a.png --size 99999x100", "from 16 to 4096"),
        ("-o a.mp4 --size 101x100", "even"),
        ("-o a.mp4 --background transparent", "cannot be transparent"),
        ("-o a.png --background blurple", "give a colour"),
        ("-o a.png --avatar nobody", "Choose from: ada"),
        ("-o a.mp4 --fps 0", "from 1 to 240"),
        ("", "required: -o"),
    ],
)
def test_a_bad_option_gets_one_message(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in one_message(run_puppet("export", CLIP, *options.split()))
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="uses Mesa's own setting to lower its version")
@pytest.mark.parametrize("command", [["export", CLIP, "-o", "a.png"], ["--source", CLIP]])
def test_an_old_opengl_gets_one_message(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert "OpenGL 3.3" in one_message(run_puppet(*command, MESA_GL_VERSION_OVERRIDE="2.1"))


def test_doctor_reports_each_check(shared, opengl, tmp_path):
    done = run_puppet("doctor", SDL_AUDIODRIVER="dummy")
    verdicts = dict(line.split()[:2] for line in done.stdout.splitlines()[1:])
    assert (done.returncode, list(verdicts)) == (
        0,
        ["OpenGL", "Models", "Camera", "Sound", "Mic", "Voices"],
    )
    assert verdicts["OpenGL"] == verdicts["Models"] == verdicts["Sound"] == "ok"
    (tmp_path / "face_landmarker.task").write_text("half")
    assert "Models failed" in one_message(run_puppet("doctor", PUPPET_MODELS=str(tmp_path)))


def test_headless_plays_a_video_once_and_records_every_frame(webcam, tmp_path):
    source = webcam / "neutral-grin-neutral.mp4"
    assert run_puppet("--source", source, "--headless", "-o", tmp_path / "a.json").returncode == 0
    clip = puppet.load(tmp_path / "a.json")
    assert (len(clip), clip.duration) == (78, pytest.approx(3.12))
    assert clip.faps["raise_l_cornerlip"].max() > 150


def test_headless_plays_a_clip_once():
    done = run_puppet("--source", CLIP, "--headless")
    assert (done.returncode, done.stderr) == (0, "")


def test_importing_puppet_and_its_command_loads_nothing_heavy():
    script = "import sys, puppet, puppet.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_numbered_output_never_replaces_the_input(tmp_path):
    (tmp_path / "me0001.png").write_text("a photo")
    done = run_puppet("track", tmp_path / "me0001.png", "-o", tmp_path / "me%04d.png")
    assert "me0001.png: this is also an input" in one_message(done)
