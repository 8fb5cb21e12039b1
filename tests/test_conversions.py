"""What every export shares, the formats for other programs, and tracking many videos."""

import json
import signal
import subprocess
import sys
import time
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import puppet
from puppet.mpeg4 import AU_PER_DEGREE, Playhead, fap_vector, low_level, rotation_matrix
from puppet.mpeg4.arkit import ARKIT_NAMES
from puppet.mpeg4.lids import lid_closures
from puppet.mpeg4.lips import lip_gaps, mouth
from puppet.mpeg4.resampling import resampled
from puppet.mpeg4.rotation import quaternion, quaternion_matrix
from puppet.rigging.opening import open_avatar
from tests.helpers import (
    SIGNALS,
    clip_of,
    one_message,
    photo,
    read_video,
    render,
    run_puppet,
    write_video,
)
from tests.studio_driver import open_studio

T = np.arange(60) / 30
RAMP = np.outer(T / 2, mouth(jaw=800) + fap_vector({"head_yaw": 20 * AU_PER_DEGREE}))


def tracks(path):
    """Return a GLB's JSON, and its animation's times and outputs by node name and path."""
    content = path.read_bytes()
    end = 20 + int.from_bytes(content[12:16], "little")
    gltf = json.loads(content[20:end])

    def numbers(accessor):
        view = gltf["bufferViews"][gltf["accessors"][accessor]["bufferView"]]
        return np.frombuffer(content, "<f4", view["byteLength"] // 4, end + 8 + view["byteOffset"])

    (animation,) = gltf["animations"]
    t, found = numbers(animation["samplers"][0]["input"]), {}
    for channel in animation["channels"]:
        key = gltf["nodes"][channel["target"]["node"]]["name"], channel["target"]["path"]
        found[key] = numbers(animation["samplers"][channel["sampler"]]["output"]).reshape(
            len(t), -1
        )
    return gltf, t, found


def test_quaternions_turn_as_the_matrices_do():
    angles = (0.3, -0.7, 0.5)
    made = quaternion(np.multiply(angles, 1e5))
    assert Rotation.from_quat(made).as_matrix() == pytest.approx(rotation_matrix(*angles))
    assert quaternion_matrix(*(3 * made)) == pytest.approx(rotation_matrix(*angles))


def test_start_end_fps_and_weight_reach_every_export(opengl, tmp_path):
    clip_of(T, RAMP).save(tmp_path / "take.json")
    kinds = ("fap", "csv", "glb", "vrma", "tsv", "gif", "webm", "json")
    outputs = [part for kind in kinds for part in ("-o", tmp_path / f"cut.{kind}")]
    options = ["--start", 0.5, "--end", 1.5, "--fps", 10, "--weight", "head=0.5", "--size", "96x96"]
    done = run_puppet(
        "export", tmp_path / "take.json", *options, *outputs, "-o", tmp_path / "%02d.png"
    )
    assert done.returncode == 0, done.stderr
    yaws = 5 * AU_PER_DEGREE * (0.5 + np.arange(10) / 10)
    for kind in ("fap", "csv"):
        assert puppet.load(tmp_path / f"cut.{kind}").faps["head_yaw"] == pytest.approx(yaws, abs=1)
    for kind, bones in (("glb", ("Body", "Neck", "Head")), ("vrma", ("neck", "head"))):
        _, t, found = tracks(tmp_path / f"cut.{kind}")
        assert t == pytest.approx(np.arange(10) / 10)
        turns = sum(Rotation.from_quat(found[bone, "rotation"]).as_rotvec()[:, 1] for bone in bones)
        assert turns == pytest.approx(yaws / 1e5, abs=1e-3)
    assert (tmp_path / "cut.tsv").read_text().endswith("\n1.00\tX\n")
    assert len(read_video(tmp_path / "cut.webm")[0]) == len(list(tmp_path.glob("*.png"))) == 10
    assert Image.open(tmp_path / "cut.gif").n_frames == 10
    own = puppet.load(tmp_path / "cut.json")
    assert (len(own), own.weights) == (len(T), {"head": 0.5})
    assert own.trim == pytest.approx((0.5, 1.5), abs=1e-3)


@pytest.mark.parametrize(
    ("span", "why"),
    [
        ({"start": 9}, "only 2.00 s"),
        ({"start": 1, "end": 1}, "after the start"),
        ({"end": np.nan}, "seconds"),
    ],
)
def test_a_span_outside_the_clip_is_refused(tmp_path, span, why):
    with pytest.raises(puppet.PuppetError, match=why):
        clip_of(T, RAMP).save(tmp_path / "a.fap", **span)


@pytest.mark.parametrize("rate", [8, 12, 24, 50])
def test_no_rate_steps_over_a_blink_or_a_closing(rate):
    t = np.arange(600) / 60
    blinks, closings = np.arange(600) % 67 == 30, np.arange(600) % 41 == 20
    values = np.outer(blinks, fap_vector({"close_t_?_eyelid": 1024})) + np.outer(
        ~closings, mouth(jaw=500)
    )
    clip = clip_of(t, values).data
    playhead = Playhead(clip)
    played = np.array([low_level(playhead.frame(n / rate)) for n in range(10 * rate)])
    for shown in (resampled(clip, Fraction(rate)).values, played):
        assert (lid_closures(shown).min(axis=1) > 0.99).sum() == blinks.sum()
        assert (lip_gaps(shown)[:, 0] < 1).sum() == closings.sum()


def test_a_glb_has_arkits_shapes_and_opens_again_as_an_avatar(rig, opengl, tmp_path):
    wink = fap_vector({"close_t_l_eyelid": 1024})
    clip_of(T, RAMP + wink).save(tmp_path / "a.glb")
    gltf, _, found = tracks(tmp_path / "a.glb")
    assert gltf["meshes"][0]["extras"]["targetNames"] == [*ARKIT_NAMES]
    last = dict(zip(ARKIT_NAMES, found["Face", "weights"][-1], strict=True))
    assert (last["eyeBlinkLeft"], last["eyeBlinkRight"]) == pytest.approx((1, 0), abs=0.01)
    assert 0.3 < last["jawOpen"] < 0.8
    rest, moved = render(open_avatar(tmp_path / "a.glb"), [mouth(), mouth(jaw=800)])
    assert abs(rest - moved.astype(int)).max() > 100


def test_a_vrma_has_the_bones_that_vrm_requires_and_its_presets(tmp_path):
    clip_of(T, RAMP + fap_vector({"close_t_l_eyelid": 1024, "yaw_?_eyeball": 20_000})).save(
        tmp_path / "a.vrma"
    )
    gltf, _, found = tracks(tmp_path / "a.vrma")
    described = gltf["extensions"]["VRMC_vrm_animation"]
    assert len(described["humanoid"]["humanBones"]) == 15 + 1
    last = {name: found[name, "translation"][-1, 0] for name in described["expressions"]["preset"]}
    assert {name for name, weight in last.items() if weight > 0.5} == {"aa", "blinkLeft"}
    assert found["lookAt", "rotation"][-1] == pytest.approx([0, np.sin(0.1), 0, np.cos(0.1)])


def test_mouth_cues_follow_the_words(tmp_path):
    clip = puppet.say("Bob. Five. Moon.", voice="espeak")
    clip.save(tmp_path / "a.tsv")
    rows = [line.split("\t") for line in (tmp_path / "a.tsv").read_text().splitlines()]
    times, mouths = [float(row[0]) for row in rows], "".join(row[1] for row in rows)
    assert (times[0], times[-1], mouths[-1]) == (0, round(clip.duration, 2), "X")
    assert times == sorted({*times})
    assert "".join(mouth for mouth in mouths if mouth in "ADGF") == "ADAGDGAF"


@pytest.mark.parametrize("kind", ["webm", "gif"])
def test_a_transparent_film_is_as_the_png(opengl, tmp_path, kind):
    clip_of([0], [mouth(jaw=600)]).save(
        tmp_path / f"a.{kind}", tmp_path / "a.png", background="transparent", size=(200, 200)
    )
    if kind == "gif":
        shown = np.asarray(Image.open(tmp_path / "a.gif").convert("RGBA"))
    else:
        with av.open(str(tmp_path / "a.webm")) as container:
            decoder = av.CodecContext.create("libvpx-vp9", "r")  # FFmpeg's own drops the alpha
            (frame,) = (f for packet in container.demux(video=0) for f in decoder.decode(packet))
            shown = frame.to_ndarray(format="rgba", src_colorspace="ITU709")
    true = np.asarray(Image.open(tmp_path / "a.png")).astype(int)
    assert abs(shown - true)[..., 3].mean() < 2
    assert abs(shown - true)[true[..., 3] == 255].mean() < 3


@pytest.mark.parametrize("kind", ["json", "fap", "csv", "glb", "vrma", "gif", "webm", "mp4"])
def test_a_full_disk_leaves_the_old_file_and_no_other(opengl, tmp_path, kind):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    clip_of(T, RAMP).save(tmp_path / "take.json")
    clip_of([0], RAMP[:1]).save(old := tmp_path / f"old.{kind}", size=(16, 16))
    content = old.read_bytes()
    done = subprocess.run(
        [
            sys.executable,
            "-B",
            "-m",
            "puppet",
            "export",
            "take.json",
            "-o",
            old.name,
            "--size",
            "160x160",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert f"{old.name}: file too large" in one_message(done)
    assert (old.read_bytes(), len(list(tmp_path.iterdir()))) == (content, 2)


def test_an_output_never_replaces_the_file_that_it_came_from(tmp_path):
    clip_of(T, RAMP).save(path := tmp_path / "take.csv")
    with pytest.raises(puppet.PuppetError, match="also an input"):
        puppet.load(path).save(path)


@pytest.fixture
def videos(rig, opengl, tmp_path):
    (tmp_path / "out").mkdir()
    pictures = render(rig, [mouth(), mouth(jaw=600)], (240, 240))
    (tmp_path / "bad.mp4").write_text("no video")
    made = [write_video(tmp_path / f"{name}.mp4", pictures * 3, T[:6]) for name in "ab"]
    return [made[0], tmp_path / "bad.mp4", made[1]]


def test_several_videos_are_tracked_past_a_bad_one(videos, tmp_path):
    outputs = ["-o", tmp_path / "out", "-o", tmp_path / "out/{name}.png", "--size", "96x96"]
    done = run_puppet("track", *videos, *outputs, "--tracker", "classic")
    assert "1 of 3 videos failed" in one_message(done)
    assert "bad.mp4: cannot be read" in done.stderr
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == [
        "a.json",
        "a.png",
        "b.json",
        "b.png",
    ]
    gaps = lip_gaps(puppet.load(tmp_path / "out/a.json").data.values)[:, 0]
    assert (gaps > 300).tolist() == [False, True] * 3
    assert photo(tmp_path / "out/b.png").std() > 20
    for output, why in (("one.json", "{name}"), ("{name}.mp4", "also an input")):
        assert why in one_message(run_puppet("track", *videos, "-o", tmp_path / output))
    twin = tmp_path / "out/A.mov"
    assert "2 videos" in one_message(run_puppet("track", videos[0], twin, "-o", tmp_path / "out"))


@SIGNALS
def test_stopping_several_leaves_no_part_of_a_file(videos, tmp_path):
    command = [
        sys.executable,
        "-m",
        "puppet",
        "track",
        *videos,
        "--tracker",
        "classic",
        "--fps",
        "240",
    ]
    with subprocess.Popen([*command, "-o", tmp_path / "out/{name}.gif"]) as job:
        while job.poll() is None and not any((tmp_path / "out").iterdir()):
            time.sleep(0.01)
        job.send_signal(signal.SIGTERM)
    assert job.returncode == 130
    assert not any((tmp_path / "out").iterdir())


def test_the_studio_plays_a_dropped_fap_and_saves_other_kinds(opengl, tmp_path):
    clip_of(T[:9], RAMP[-9:]).save(tmp_path / "take.fap")
    with open_studio(size=(960, 720)) as ui:
        ui.session.settings.size = [96, 96]
        ui.drop(tmp_path / "take.fap")
        assert ui.session.pose.faps[0] > 600
        for kind in ("Live Link Face (.csv)", "Transparent frames (.png)"):
            ui.click("Save as", f"Save as: {kind}")
            ui.settle()
    folder = tmp_path / "videos/Puppet"
    assert len(puppet.load(folder / "take.csv")) == len(list(folder.glob("take-frames/*.png"))) == 9
    assert Image.open(folder / "take-frames/00001.png").getpixel((0, 0))[3] == 0
