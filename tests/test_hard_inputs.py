"""Videos, faces and machines as people really have them."""

import os
import subprocess
import sys
import warnings
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

import puppet
from puppet.mpeg4 import CHANNELS
from puppet.mpeg4.lips import lip_gaps, mouth
from puppet.vision.sources import VideoFile
from tests.helpers import clip_of, closure, one_message, photo, render, run_puppet, write_video
from tests.speech_helpers import write_sound

SKIN = np.array([fap.unit != "AU" and fap.region in ("mouth", "brows") for fap in CHANNELS])
TRACKERS = pytest.mark.parametrize("method", ["neural", "classic"])


@pytest.fixture(scope="module")
def gasp(rig, opengl):
    return render(rig, [mouth()] * 4 + [mouth(jaw=700)] * 4)


def encoded(path, pictures, size, codec="libx264", pixels="yuv420p", rate=30):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            codec, rate, {"preset": "ultrafast"} if "264" in codec else {}
        )
        (stream.cctx.width, stream.cctx.height), stream.cctx.pix_fmt = size, pixels
        for number, picture in enumerate(pictures):
            side = min(size)
            rgb = np.zeros((size[1], size[0], 3), np.uint8)
            rgb[:side, :side] = cv2.resize(picture, (side, side))
            frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    "kind",
    [
        {"size": (3840, 2160)},
        {"size": (361, 243), "pixels": "yuv444p"},
        {"size": (360, 360), "pixels": "yuv420p10le"},
        {"size": (360, 360), "codec": "ffv1", "pixels": "gray"},
        {"size": (360, 360), "codec": "ffv1", "pixels": "gray16le"},
        {"size": (360, 360), "rate": 120},
    ],
    ids=str,
)
def test_any_kind_of_video_is_tracked(gasp, tmp_path, kind):
    clip = puppet.track(encoded(tmp_path / "me.mkv", gasp, **kind), tracker="classic")
    assert clip.face.tolist() == [True] * 8
    assert clip.t[-1] == pytest.approx(7 / kind.get("rate", 30), abs=0.002)
    assert (lip_gaps(clip.data.values)[[3, 7], 0] > 350).tolist() == [False, True]


@pytest.mark.parametrize("kind", ["png", "webp"])
def test_what_a_photos_alpha_hides_is_not_seen(gasp, tmp_path, kind):
    rgba = np.dstack([np.hstack([cv2.resize(gasp[0], (240, 240))] * 2), np.full((240, 480), 255)])
    rgba[:, :240, 3] = 0
    Image.fromarray(rgba.astype(np.uint8)).save(tmp_path / f"me.{kind}", lossless=True, exact=True)
    ((rgb, _),) = VideoFile(tmp_path / f"me.{kind}")
    assert np.ptp(rgb[:, :238]) == 0
    assert abs(rgb[:, 242:] - rgba[:, 242:, :3]).max() < 2


def test_sound_alone_is_not_a_video(tmp_path):
    with pytest.raises(puppet.PuppetError, match="only sound"):
        puppet.track(write_sound(tmp_path / "a.wav", np.zeros(999)))


def test_odd_names_and_capital_extensions(gasp, tmp_path):
    (folder := tmp_path / "Mes vid\u00e9os \u65e5\u672c & co").mkdir()
    video = write_video(tmp_path / "a.mp4", gasp, np.arange(8) / 30, np.zeros(9999))
    video = video.rename(folder / "prise n\u00b0 1.MP4")
    kinds = ("JSON", "MP4", "FAP", "CSV", "GLB", "WAV", "GIF")
    outputs = [part for kind in kinds for part in ("-o", folder / f"\u00e7a va.{kind}")]
    done = run_puppet(
        "track",
        video,
        "--tracker",
        "classic",
        "--size",
        "64x64",
        *outputs,
        PYTHONIOENCODING="ascii",
    )
    assert done.returncode == 0, done.stderr
    assert puppet.load(folder / "\u00e7a va.JSON").sound == folder / "\u00e7a va.flac"
    assert len(list(folder.iterdir())) == 2 + len(kinds)
    assert "does not exist" in one_message(run_puppet("track", video, "-o", folder / "new/a.json"))


def test_a_home_that_cannot_be_written_stops_no_command(gasp, tmp_path):
    (home := tmp_path / "home").write_text("a file, which even root cannot put anything in")
    places = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(home)
    )
    video = write_video(tmp_path / "me.mp4", gasp, np.arange(8) / 30)
    for command in (["track", video], ["say", "Hello"], ["--headless", "--source", video]):
        done = run_puppet(*command, "-o", tmp_path / "out.json", PUPPET_MODELS="", **places)
        assert done.returncode == 0, done.stderr
        assert puppet.load(tmp_path / "out.json").face.any()
        (tmp_path / "out.json").unlink()


def test_two_puppets_writing_one_name_leave_one_whole_file(tmp_path):
    command = [sys.executable, "-m", "puppet", "say", "--voice", "espeak", "-o", "same.json"]
    jobs = [
        subprocess.Popen([*command, text], cwd=tmp_path)
        for text in ("Hi.", "Good morning to all of you.")
    ]
    assert [job.wait() for job in jobs] == [0, 0]
    clip = puppet.load(tmp_path / "same.json")
    with av.open(str(clip.sound)) as sound:
        assert sound.duration / 1e6 == pytest.approx(clip.duration, abs=0.1)


def held_open(path, monkeypatch):
    """Windows refuses to replace or rename a file that another program has open."""
    puppet.say("Playing", voice="espeak").save(path)

    def move(old, new, real=os.replace):
        if os.fspath(new) == str(path):
            raise PermissionError(13, "Access is denied")
        real(old, new)

    monkeypatch.setattr(os, "replace", move)
    monkeypatch.setattr(os, "rename", move)
    return path


def test_an_output_that_another_program_holds_open_is_saved_beside_it(tmp_path, monkeypatch):
    held = held_open(tmp_path / "take.json", monkeypatch)
    content = held.read_bytes()
    with pytest.warns(match=r"saved as take-2\.json"):
        clip_of([0], [mouth(jaw=9)]).save(held)
    assert (held.read_bytes(), len(puppet.load(tmp_path / "take-2.json"))) == (content, 1)
    assert puppet.load(held).sound.exists()


def test_a_clip_names_its_own_sound_when_the_wav_is_held_open(tmp_path, monkeypatch):
    held = held_open(tmp_path / "take.wav", monkeypatch)
    with pytest.warns(match="is in use"):
        puppet.say("Hello", voice="espeak").save(tmp_path / "take.json", held)
    assert puppet.load(tmp_path / "take.json").sound.read_bytes()[:4] == b"RIFF"


@pytest.mark.parametrize("name", ["Recording at 9.41\u202fPM", "a\u00a0b", "\u200fa", "👩\u200d🏫"])
def test_a_clip_whose_sound_has_unseen_letters_in_its_name_opens(tmp_path, name):
    puppet.say("Hello", voice="espeak").save(tmp_path / f"{name}.json")
    assert puppet.load(tmp_path / f"{name}.json").sound.name == f"{name}.wav"


def test_wildcards_that_the_shell_left_alone_are_expanded(tmp_path, rig, opengl):
    (folder := tmp_path / "takes [old]").mkdir()
    for name in "ab":
        clip_of([0], [mouth()]).save(folder / f"{name}.png", size=(240, 240))
    done = run_puppet("track", folder / "*.png", "--tracker", "classic", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in tmp_path.glob("*.json")) == ["a.json", "b.json"]


def followed(method, pictures):
    tracker = puppet.Tracker(method)
    return [
        tracker.update(np.clip(rgb, 0, 255).astype(np.uint8), n / 30)
        for n, rgb in enumerate(pictures)
    ]


def sitter(shared, name, side=400):
    return photo(shared / f"data/portraits/{name}-neutral.jpg", side)


def apart(face, other):
    span = np.hypot(*np.subtract(other.points["3.7"], other.points["3.12"]))
    names = ("3.1", "3.2", "3.7", "3.12", "8.1", "8.2", "8.3", "8.4")
    return np.mean([np.hypot(*np.subtract(face.points[n], other.points[n])) for n in names]) / span


@TRACKERS
@pytest.mark.parametrize("light", ["quarter", "backlit"])
def test_every_skin_is_found_in_poor_light(shared, method, light):
    random, tracker = np.random.default_rng(0), puppet.Tracker(method)
    for path in sorted((shared / "data/portraits").glob("*-neutral.jpg")):
        rgb = photo(path, 400)
        wall = cv2.blur(1.0 * (rgb.min(axis=2) > 190), (5, 5))[..., None] * (light == "backlit")
        poor = (rgb / 4 + 255 * wall + random.normal(0, 1.5, rgb.shape)).clip(0, 255)
        face = tracker.update(poor.astype(np.uint8), 0)
        assert face is not None, path.name
        assert apart(face, tracker.update(rgb, 0)) < 0.035, path.name


@TRACKERS
def test_one_frame_of_glare_on_glasses_leaves_no_trace(webcam, method):
    pictures = [rgb for rgb, _ in VideoFile(webcam / "talk-glasses-lowres.mpg")]
    clean = followed(method, pictures)
    for number in (15, 45, 60):
        glare = np.zeros(pictures[0].shape)
        for eye in ("3.5", "3.6"):
            cv2.ellipse(
                glare, np.int32(clean[number].points[eye]), (15, 10), 0, 0, 360, (200,) * 3, -1
            )
        pictures[number] = pictures[number] + cv2.blur(glare, (5, 5))
    faces = followed(method, pictures)
    for number in (15, 45, 60):
        assert apart(faces[number + 2], clean[number + 2]) < 0.015
        for face, without in zip(faces[number : number + 3], clean[number:], strict=False):
            assert abs(closure(face.faps, "l") - closure(without.faps, "l")) < 0.25


@TRACKERS
def test_a_passing_hand_does_not_change_the_resting_face(shared, method):
    rgb = sitter(shared, "006")
    skin = rgb[225, 165].tolist()
    passing = [
        cv2.ellipse(rgb.copy(), (x, 230), (55, 85), 15, 0, 360, skin, -1) for x in range(0, 400, 16)
    ]
    faces = followed(method, [rgb] * 30 + passing + [rgb] * 20)
    assert apart(faces[-1], faces[0]) < 0.012
    assert abs(faces[-1].values[SKIN]).max() < 70


@TRACKERS
def test_leaving_and_returning_twenty_times(shared, method):
    rgb = sitter(shared, "010")
    away = [np.roll(rgb, 150, axis=1)] + [np.full_like(rgb, 220)] * 9
    faces = followed(method, ([rgb] * 10 + away) * 20)
    for back in (faces[start : start + 20] for start in range(0, 400, 20)):
        assert back[1] is not None
        assert back[-8:] == [None] * 8
        assert abs(back[9].values[SKIN]).max() < 40


@TRACKERS
def test_someone_walking_behind_is_not_followed(shared, method):
    front = np.pad(sitter(shared, "010"), ((0, 0), (160, 160), (0, 0)), "edge")
    walker, wall = sitter(shared, "026", 300), (front.min(axis=2) > 190)[..., None]
    pictures = []
    for x in range(0, 420, 7):
        behind = front.copy()
        behind[:300, x : x + 300] = walker
        pictures.append(np.where(wall, behind, front))
    faces = followed(method, pictures)
    assert max(apart(face, faces[0]) for face in faces) < 0.03


def room_with(shared, performer, bystander):
    room = np.full((400, 720, 3), 220, np.uint8)
    if bystander:
        room[20:260, :240] = sitter(shared, "026", 240)
    if performer:
        room[:, 320:] = sitter(shared, "010", 560)[80:480, 80:480]
    return room


@TRACKERS
def test_a_bystander_does_not_keep_the_puppet(shared, method):
    both, alone = room_with(shared, True, True), room_with(shared, False, True)
    faces = followed(method, [both] * 20 + [alone] * 30 + [both] * 10)
    assert faces[20:50] == [None] * 30  # as while a hand hides the performer
    assert apart(faces[-1], faces[0]) < 0.02

    faces = followed(method, [both] * 5 + [alone] * 90 + [both] * 30)
    assert faces[90].points["9.3"][0] < 240  # they have gone, so it is the other's turn
    assert apart(faces[-10], faces[0]) < 0.02

    faces = followed(method, [alone] * 15 + [both] * 50)
    assert apart(faces[35], followed(method, [both])[0]) < 0.02
    assert abs(faces[35].faps["head_x"]) < 100


@TRACKERS
def test_a_cut_to_a_wider_shot_loses_no_time(shared, method):
    wide = np.pad(sitter(shared, "010", 240), ((80, 80), (80, 80), (0, 0)), "edge")
    assert None not in followed(method, [sitter(shared, "010")] * 20 + [wide] * 5)[22:]


def test_pixels_that_are_not_square_give_the_same_face(shared, tmp_path):
    clips = []
    for width in (480, 320):
        with av.open(str(path := tmp_path / f"{width}.mp4"), "w") as container:
            stream = container.add_stream("libx264", 30, {"crf": "10"})
            stream.cctx.width, stream.cctx.height = width, 480
            stream.cctx.sample_aspect_ratio = Fraction(480, width)
            frame = av.VideoFrame.from_ndarray(sitter(shared, "010", 480), format="rgb24")
            container.mux(stream.encode(frame.reformat(width, 480)) + stream.encode())
        clips.append(puppet.track(path, points=True))
    square, narrow = clips
    assert narrow.points["8.3"] == pytest.approx(square.points["8.3"] * (2 / 3, 1), abs=1)
    assert narrow.faps["head_pitch"] == pytest.approx(square.faps["head_pitch"], abs=1500)
    assert next(iter(VideoFile(path))).rgb.shape == (480, 480, 3)


def test_a_recording_that_is_cut_off_is_said_to_be(tmp_path):
    puppet.say("One, two, three, four, five, six.", voice="espeak").save(
        whole := tmp_path / "a.mp4", size=(16, 16)
    )
    (cut := tmp_path / "cut.mp4").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    with pytest.warns(match=r"cut\.mp4: its sound ends after \d\.\d of \d\.\d seconds"):
        puppet.lipsync(cut)
    with warnings.catch_warnings(action="error"):
        puppet.lipsync(whole)


def test_frames_left_by_a_longer_render_are_removed(tmp_path, opengl):
    clip_of([0, 0.2], [mouth()] * 2).save(tmp_path / "f%03d.png", size=(16, 16), fps=30)
    with pytest.warns(match=r"f002\.png and any after it were from an earlier"):
        clip_of([0], [mouth()]).save(tmp_path / "f%03d.png", size=(16, 16))
    assert [path.name for path in tmp_path.iterdir()] == ["f001.png"]


def test_a_tiff_with_tags_that_are_not_read_opens(tmp_path):
    Image.new("RGB", (60, 40)).save(tmp_path / "a.tiff", tiffinfo={274: 6})
    assert next(iter(VideoFile(tmp_path / "a.tiff"))).rgb.shape == (60, 40, 3)
