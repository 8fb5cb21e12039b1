"""The classic tracker on rendered heads, which needs no download."""

import socket
import subprocess
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import puppet
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, INDEX, fap_vector
from puppet.mpeg4.lips import mouth
from puppet.vision.classic import ClassicLocator
from puppet.vision.classic.chip import SIZE, chip_square, cut_chip
from puppet.vision.classic.finding import ANY_SKIN, of_person
from puppet.vision.classic.finding.blobs import find_blobs
from puppet.vision.classic.finding.skin import THRESHOLD, chroma, likelihood
from puppet.vision.classic.objects import jets
from puppet.vision.classic.objects.graph import NODES, corrected, node_responses
from puppet.vision.classic.objects.reconstruction import reconstructed
from puppet.vision.classic.templates import find_features
from puppet.vision.crop import cut, into_crop, whole_picture
from puppet.vision.shape import ROW, rows
from tests.helpers import closure, one_message, photo, render, run_puppet, true_shape, write_video
from tests.studio_driver import open_studio

SCORED = rows("3.1 3.3 3.7 3.11 8.1 8.2 8.3")


def error(shape, truth):
    span = np.linalg.norm(truth[ROW["3.7"]] - truth[ROW["3.12"]])
    return np.linalg.norm((shape - truth)[SCORED, :2], axis=1).mean() / span


@pytest.fixture(scope="module")
def head(rig, opengl):
    (rgb,), locator = render(rig, [mouth()]), ClassicLocator()
    shape = locator.find(rgb, whole_picture(rgb))
    square = chip_square(shape)
    return SimpleNamespace(
        rgb=rgb,
        shape=shape,
        truth=true_shape(rig, mouth(), len(rgb)),
        square=square,
        chip=cut_chip(rgb, square),
        inside=into_crop(shape, square, SIZE),
        bunch=locator.model.bunch,
    )


@pytest.fixture
def no_model(monkeypatch, tmp_path):
    """An empty cache, behind a proxy that answers nobody."""
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        for name in ("PUPPET_MODELS", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{shut.getsockname()[1]}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield


def test_the_points_are_on_the_features(head):
    assert error(head.shape, head.truth) < 0.035


@pytest.mark.parametrize(
    ("turn", "degrees"),
    [(f"head_{t}", s * d) for t, d in (("yaw", 30), ("pitch", 10), ("roll", 10)) for s in (1, -1)],
)
def test_a_turned_head_is_found_at_320x240(rig, opengl, turn, degrees):
    poses = [mouth(), fap_vector({turn: degrees * AU_PER_DEGREE})]
    level, turned = (puppet.Tracker("classic").update(p, 0) for p in render(rig, poses, (320, 240)))
    measured = (turned.faps[turn] - level.faps[turn]) / AU_PER_DEGREE
    assert measured == pytest.approx(degrees, rel=0.35)


@pytest.mark.parametrize("grey", [False, True])
def test_a_performance_comes_through_in_colour_or_grey(rig, opengl, tmp_path, grey):
    t = np.arange(120) / 30
    moves = (mouth(jaw=700), EXPRESSIONS["happy"], fap_vector({"close_t_?_eyelid": 1024}))
    poses = np.exp(-(((t[:, None] - (1.2, 2.3, 3.3)) / (0.25, 0.25, 0.12)) ** 2)) @ moves
    pictures = np.array(render(rig, poses))
    if grey:
        pictures[:] = pictures @ [[0.299], [0.587], [0.114]]
    clip = puppet.track(write_video(tmp_path / "me.mp4", pictures, t), tracker="classic")
    assert clip.face.all()
    for name in ("raise_b_midlip", "stretch_l_cornerlip", "close_t_l_eyelid"):
        assert np.corrcoef(clip.faps[name], poses[:, INDEX[name]])[0, 1] > 0.85, name
    assert closure(clip.faps, "l").max() > 0.95


def test_both_ways_of_using_skin_box_the_face(head):
    blobs = find_blobs(cv2.resize(head.rgb, (72, 72), interpolation=cv2.INTER_AREA), ANY_SKIN)
    places = head.truth[rows("3.5 8.3"), :2] * 72 / len(head.rgb)
    for left, top, width, height in (blobs.by_projection, blobs.by_hair):
        assert ((places > (left, top)) & (places < (left + width, top + height))).all()
        assert width < 4 * np.ptp(places[:, 0])


def test_the_skin_model_narrows_to_the_person(head):
    x, y = head.truth[ROW["5.3"], :2].astype(int)
    colours = chroma(np.uint8([[head.rgb[y, x], (205, 168, 110)]]))  # a cheek, and pine
    assert likelihood(ANY_SKIN, colours).min() > THRESHOLD
    cheek, pine = likelihood(of_person(head.rgb, head.shape), colours)
    assert cheek > THRESHOLD > pine


def test_the_templates_find_21_points_from_a_wrong_guess(head):
    guess = head.inside + (0, 3, 0)
    features = find_features(cut(head.rgb, head.square, SIZE), head.chip, guess)
    assert len(set(features.found)) == 21
    assert error(features.shape, head.inside) < 0.7 * error(guess, head.inside)


def test_the_object_model_pulls_drifted_points_back_and_knows_a_face(head):
    drifted = head.inside + (4, -3, 0)
    pulled, odds = corrected(head.bunch, head.chip, drifted)
    assert error(pulled, head.inside) < 0.5 * error(drifted, head.inside)
    assert odds > 0 > corrected(head.bunch, head.chip[::-1].copy(), head.inside)[1]


def test_a_picture_comes_back_from_its_jets(head):
    square = jets.jet_square(head.inside)
    nodes = into_crop(head.inside[NODES], square, jets.SIZE)
    picture = reconstructed(node_responses(head.chip, head.inside), nodes)
    middle = (slice(45, 105),) * 2
    original = cut(head.chip, square, jets.SIZE)
    assert np.corrcoef(picture[middle].ravel(), original[middle].ravel())[0, 1] > 0.9


def test_the_nostrils_bring_back_a_face_that_jumped(head, monkeypatch):
    jump = round(0.75 * head.square.side * 60 / SIZE)
    moved = np.roll(head.rgb, jump, axis=1)
    assert error(ClassicLocator().refine(moved, head.shape, 0), head.shape + (jump, 0, 0)) < 0.02
    monkeypatch.setattr("puppet.vision.classic.locator.NOSTRIL_TRIES", 0)
    assert ClassicLocator().refine(moved, head.shape, 0) is None


@pytest.mark.parametrize("size", [(1, 1), (2, 300), (300, 3), (240, 320)])
def test_blank_and_noisy_pictures_hold_no_face(size):
    random, tracker = np.random.default_rng(0), puppet.Tracker("classic")
    noise = random.integers(256, size=(*size, 3), dtype=np.uint8)
    skin = np.full_like(noise, (210, 160, 130))
    for rgb in (0 * noise, 0 * noise + 255, noise, skin, cv2.blur(noise, (15, 15))):
        assert tracker.update(rgb, 0) is None


def test_it_stands_in_for_a_missing_model_and_says_so_once(head, no_model, tmp_path):
    video = write_video(tmp_path / "me.mp4", [head.rgb] * 3, [0, 0.1, 0.2])
    (line,) = run_puppet("track", video, "-o", tmp_path / "me.json").stderr.splitlines()
    assert "Using the classic tracker" in line
    assert puppet.load(tmp_path / "me.json").face.all()

    with open_studio(video) as ui:
        ui.until(lambda: ui.session.coach.sees_face and ui.notices)
        assert [text[:25] for text in ui.notices] == ["Using the classic tracker"]


def test_it_needs_neither_a_network_runtime_nor_scikit_learn(head, tmp_path):
    video = write_video(tmp_path / "me.mp4", [head.rgb], [0])
    script = (
        f"import puppet, sys; puppet.track({str(video)!r}, tracker='classic'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cv2" in loaded
    assert not {"sklearn", "ai_edge_litert", "scipy"} & set(loaded)


def test_inspect_draws_every_step_or_says_what_it_could_not(head, tmp_path):
    sheets = {}
    for name, rgb in (("face", head.rgb), ("wall", 0 * head.rgb + 99)):
        cv2.imwrite(str(tmp_path / f"{name}.jpg"), rgb[..., ::-1])
        done = run_puppet("inspect", tmp_path / f"{name}.jpg", "-o", tmp_path / f"{name}.png")
        assert (done.returncode, "no face" in done.stderr) == (0, name == "wall")
        sheet = photo(tmp_path / f"{name}.png")
        tiles = [t for row in np.array_split(sheet, 3) for t in np.array_split(row, 4, axis=1)]
        sheets[name] = sum(tile[40:300, 40:320].std(axis=(0, 1)).max() > 10 for tile in tiles)
    assert sheets == {"face": 12, "wall": 0}
    assert ".png" in one_message(run_puppet("inspect", tmp_path / "face.jpg", "-o", "sheet.txt"))
    same = tmp_path / "face.png"
    assert "face.png" in one_message(run_puppet("inspect", same, "-o", same))


def test_the_studio_shows_the_steps_only_when_asked(head, no_model, tmp_path):
    with open_studio(write_video(tmp_path / "me.mp4", [head.rgb] * 2, [0, 0.1])) as ui:
        ui.until(lambda: ui.session.coach.sees_face)
        ui.click("Inspect panel")
        ui.wait(0.6)
        assert "Neutralised" not in ui.ui.spots
        ui.click("Show my picture")
        ui.until(lambda: "Neutralised" in ui.ui.spots)
        ui.click("Freeze", "Skin and hair")
        panel = ui.picture()[:, -400:].astype(int)
        ui.click("Neutralised")
        assert abs(ui.picture()[:, -400:] - panel).mean() > 5
        ui.click("Show my picture")
        assert "Neutralised" not in ui.ui.spots
