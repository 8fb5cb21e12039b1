"""The real window, driven by real input events: its panels, keys and files."""

import gc
import json
import shutil

import numpy as np
import pygame
import pytest
from PIL import Image

import puppet
from puppet.avatar import load_head
from puppet.avatar.figure import deform
from puppet.mpeg4 import EXPRESSIONS, INDEX, VISEMES, fap_vector, low_level
from puppet.mpeg4.lips import beyond_jaw, lip_gaps
from puppet.mpeg4.mirroring import mirror_frame
from puppet.rigging.opening import open_avatar
from puppet.studio.panels import PANELS
from tests.avatar_files import save, vrm
from tests.helpers import read_video, write_video
from tests.speech_helpers import gaps, samples_of
from tests.studio_driver import open_studio

pytestmark = pytest.mark.usefixtures("opengl", "no_cameras")


def takes(tmp_path, kind="json"):
    return sorted((tmp_path / "videos/Puppet").glob(f"*.{kind}"))


@pytest.fixture
def gasp(tmp_path):
    """A clip that holds still, so that pictures can be compared."""
    pose = dict(
        zip(INDEX, EXPRESSIONS["surprise"] * 0.5 + fap_vector({"head_yaw": 2e4}), strict=True)
    )
    puppet.Clip([0, 1], {name: [x, x] for name, x in pose.items()}).save(tmp_path / "gasp.json")
    return tmp_path / "gasp.json"


def differs(one, other):
    return (abs(one - other).max(axis=2) > 30).sum() > 500


def test_a_newcomer_puppets_exaggerates_speaks_and_saves_a_video(webcam, tmp_path):
    with open_studio(webcam / "neutral-grin-neutral.mp4") as ui:
        ui.session.settings.size = [320, 240]
        ui.until(lambda: ui.session.coach.sees_face)
        ui.click("Exaggerate panel", "Cartoon", "Record", "Line")
        ui.type("Bob r\u00e9pare")
        ui.until(
            lambda: not ui.session.voice.speaker.lines and ui.session.recorder.journal.seconds > 4
        )
        ui.click("Record")
        ui.settle()
        ui.click("Save video")
        ui.settle()
    (take,), (video,) = takes(tmp_path), takes(tmp_path, "mp4")
    clip = puppet.load(take)
    assert clip.face.all()
    assert np.ptp(clip.faps["stretch_l_cornerlip"]) > 100
    assert np.median(np.diff(clip.t)) == pytest.approx(0.04, abs=1e-3)
    assert clip.weights["brows"] == 2
    assert [caption.text for caption in clip.captions] == ["Bob r\u00e9pare"]
    for start, end, _ in (span for span in clip.visemes if span.viseme == 1):
        assert gaps(clip.faps)[(clip.t > start - 0.03) & (clip.t < end + 0.03)].min() < 1
    pictures, rate = read_video(video)
    assert len(pictures) / rate == pytest.approx(clip.duration, abs=0.05)
    assert differs(pictures[0].astype(int), pictures[len(pictures) // 3].astype(int))
    loud = np.flatnonzero(abs(samples_of(video)) > 0.15) / 16000
    assert loud[0] == pytest.approx(clip.visemes[1].start, abs=0.06)


def test_with_no_camera_it_says_so_and_performs_until_it_is_given_a_line(capsys):
    with open_studio() as ui:
        before = ui.stage()
        ui.until(lambda: differs(ui.stage(), before))
        ui.click("Line")
        ui.type("Hi")
        assert not ui.session.driver.input.is_demo
    assert (
        capsys.readouterr().err == "puppet: No camera was found. Playing a built-in performance.\n"
    )


def test_every_panel_draws_sharply_at_twice_the_size(gasp):
    pictures = []
    for scale in (1, 2):
        with open_studio(gasp, (960 * scale, 600 * scale), scale=scale) as ui:
            for panel in [*PANELS, "Exaggerate"]:  # whose text has no lines to wrap otherwise
                ui.click(f"{panel} panel")
                assert ui.ui.panel == panel
            pictures.append(Image.fromarray(ui.picture()).convert("L"))
    small, large = pictures
    assert abs(np.asarray(large.reduce(2), int) - small).mean() < 4
    stretched = small.resize(large.size, Image.Resampling.BICUBIC)
    sharp, soft = (
        (abs(np.diff(np.asarray(p, int)[:, 1120:])) > 90).sum() for p in (large, stretched)
    )
    assert sharp > 2 * soft


def test_sliders_resets_presets_and_mirror_change_the_picture(gasp):
    with open_studio(gasp) as ui:
        plain = ui.stage()
        ui.click("Exaggerate panel")
        ui.click("Mouth", across=0.65)
        assert ui.session.weights == {"mouth": 2.0}
        assert differs(ui.stage(), plain)
        ui.click("Unfold brows")
        ui.click("Raise left inner brow", across=0)
        assert low_level(ui.session.pose)[INDEX["raise_l_i_eyebrow"]] == 0
        ui.click("Save preset")
        ui.type("Loud")
        ui.click("Reset Mouth", "Reset Raise left inner brow")
        assert np.array_equal(ui.stage(), plain)
        ui.click("Preset Loud")
        assert ui.session.weights == {"mouth": 2.0, "raise_l_i_eyebrow": 0}
        ui.click("Delete preset", "Cancel")
        assert "Loud" in ui.session.settings.presets
        ui.click("Delete preset", "Delete!", "Natural", "Face panel", "Mirror")
        assert not ui.session.settings.presets
        unmirrored = ui.stage()
        assert differs(unmirrored, plain)
        ui.session.directing.pins = dict(enumerate(beyond_jaw(mirror_frame(ui.session.pose).faps)))
        ui.frames(2)
        assert not differs(ui.stage(), plain)


def test_a_pose_slider_holds_its_part_and_is_recorded(gasp, tmp_path):
    with open_studio(gasp) as ui:
        ui.click("Exaggerate panel", "Pose by hand", "Unfold mouth")
        ui.click("Open jaw", across=0.5)
        assert lip_gaps(low_level(ui.session.pose))[0] > 850
        ui.key(pygame.K_r)
        ui.key(pygame.K_r)
        ui.click("Let go of all")
        assert low_level(ui.session.pose)[INDEX["open_jaw"]] == pytest.approx(425)
    assert puppet.load(*takes(tmp_path)).faps["open_jaw"] == pytest.approx(900, abs=10)


def test_keys_hold_an_expression_can_be_rebound_and_never_fire_while_typing(gasp):
    with open_studio(gasp) as ui:
        ui.key(pygame.K_1, release=False)
        ui.until(lambda: ui.session.pose.expressions[0] == 1)
        ui.post(pygame.WINDOWFOCUSLOST)
        ui.until(lambda: not ui.session.pose.expressions.any())
        ui.post(pygame.WINDOWFOCUSGAINED)
        ui.click("Stream panel", "Key for sad")
        ui.key(pygame.K_r)
        assert not ui.session.recording
        assert ui.session.settings.keys == {"sad": "r", "record": "2"}
        ui.key(pygame.K_2, pygame.KMOD_LCTRL)
        ui.click("Line")
        ui.key(pygame.K_2)
        ui.key(pygame.K_r, release=False)
        assert not ui.session.recording
        assert not ui.session.directing.held.any()
        ui.key(pygame.K_RETURN)
        ui.key(pygame.K_2)
        assert ui.session.recording


def test_the_text_box_takes_accents_paste_and_an_input_method():
    with open_studio() as ui:
        ui.click("Line")
        ui.type("Zo\u00eb ", enter=False)
        pygame.scrap.put_text("na\u00efve ")
        ui.key(pygame.K_v, pygame.KMOD_LCTRL)
        ui.post(pygame.TEXTEDITING, text="ni hao", start=0, length=0)
        ui.key(pygame.K_RETURN)  # this settles the input method's letters, and says nothing
        ui.type("\u4f60\u597d!", enter=False)
        ui.key(pygame.K_BACKSPACE)
        assert ui.ui.texts["Line"] == "Zo\u00eb na\u00efve \u4f60\u597d"
        assert not ui.session.voice.speaker.lines


def test_phrases_are_said_by_their_keys_and_the_queue_can_be_stopped():
    with open_studio() as ui:
        ui.click("Speak panel", "New phrase")
        ui.type("Far away, and far far longer than a moment")
        ui.key(pygame.K_F1)
        ui.key(pygame.K_F1)
        assert len(ui.session.voice.speaker.lines) == 2
        ui.until(lambda: lip_gaps(low_level(ui.session.pose))[0] > 400)
        ui.click("Stop the queue")
        assert not ui.session.voice.speaker.lines
        ui.click("Line")
        ui.type("[pause 900] no")
        assert "from 0 to 60 seconds" in ui.notices[-1]
        assert ui.ui.texts["Line"] == "[pause 900] no"


def test_a_script_is_saved_only_over_itself_when_asked_and_exported(tmp_path):
    with open_studio() as ui:
        ui.session.settings.size = [160, 120]
        ui.click("Speak panel", "Script", "Script text")
        ui.type("[happy] Hello class", enter=False)
        ui.click("Save script")
        ui.type("Lesson 1/2")
        (path,) = takes(tmp_path, "txt")
        ui.click("Script text")
        ui.type("!", enter=False)
        ui.click("Save script", "Save!", "Cancel")
        assert path.read_text() == "[happy] Hello class"
        ui.click("Save script", "Save!", "Replace!", "Preview")
        assert "!" in path.read_text()
        assert ui.session.voice.speaker.lines
        ui.click("Export script")
        ui.settle()
    assert samples_of(path.with_suffix(".mp4")).std() > 0.03


def test_the_gallery_colours_style_and_orbit_reach_the_stage_and_are_remembered(gasp, tmp_path):
    with open_studio(gasp) as ui:
        pictures = [ui.stage()]
        ui.click("Avatar panel")
        for change in (
            lambda: ui.click("Wear Theo"),
            lambda: ui.session.wardrobe.recolour("hair", "#0000ff"),
            lambda: ui.click("Toon"),
            lambda: ui.drag((200, 300), (230, 300), (290, 320)),
            lambda: ui.post(pygame.MOUSEWHEEL, x=0, y=3),
        ):
            change()
            ui.frames(2)
            ui.settle()
            pictures.append(ui.stage())
            assert differs(*pictures[-2:])
    with open_studio(gasp) as ui:
        assert np.array_equal(ui.stage(), pictures[-1])
        ui.session.settings.size = [320, 240]
        ui.key(pygame.K_r)
        ui.key(pygame.K_r)
        ui.settle()
        ui.click("Notice: Save video")
        ui.settle()
    red, _, blue = read_video(*takes(tmp_path, "mp4"))[0][0].astype(int).T
    assert (blue > red + 100).sum() > 500


def test_dropped_files_do_the_obvious_thing_and_a_bad_one_changes_nothing(gasp, tmp_path):
    good = save(vrm(load_head("theo")), tmp_path / "good.vrm")
    (tmp_path / "cut.vrm").write_bytes(good.read_bytes()[:5000])
    (tmp_path / "notes.xyz").write_bytes(bytes(range(256)))
    (tmp_path / "Ann.json").write_text('{"format": 1, "rest": {}}')
    (tmp_path / "words.TXT").write_text("Hello")
    Image.new("RGB", (9, 9), "red").save(tmp_path / "room.png")
    puppet.say("Hello Bob, how are you", voice="espeak").save(tmp_path / "voice.wav")
    with open_studio(gasp) as ui:
        before = ui.stage()
        ui.drop(good)
        worn = ui.stage()
        assert differs(worn, before)
        assert "Wear good" in ui.ui.spots
        for name, message in (
            ("cut.vrm", "cut.vrm: the file is cut off"),
            ("notes.xyz", "notes.xyz: cannot be read"),
            ("Ann.json", "Ann.json: resting point"),
        ):
            ui.drop(tmp_path / name)
            assert ui.notices[-1].startswith(message)
        assert not differs(ui.stage(), worn)
        assert ui.session.settings.profile == "Me"
        ui.drop(tmp_path / "room.png")
        assert ui.stage()[5, 5].tolist() == [255, 0, 0]
        ui.drop(tmp_path / "words.TXT")
        assert ui.session.settings.script == "Hello"
        ui.drop(gasp)
        assert ui.session.shelf.review.path == gasp
        ui.drop(tmp_path / "voice.wav")
        ui.settle()
        assert ui.session.shelf.review.clip.visemes
    good.unlink()
    with open_studio(gasp) as ui:
        ui.settle()
        assert ui.notices == ["good.vrm: no such file or directory"]


def test_the_picker_opens_a_video_and_a_broken_model_is_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("PUPPET_MODELS", str(tmp_path))
    (tmp_path / "face_landmarker.task").write_text("half")
    write_video(tmp_path / "a.mp4", np.zeros((2, 32, 32, 3), np.uint8), [0, 0.1])
    with open_studio() as ui:
        ui.click("Source", "Source: Open a video\u2026", "Path")
        ui.type(str(tmp_path))
        ui.click("a.mp4", "Open!")
        ui.until(lambda: ui.notices)
        assert ui.notices[0].startswith("face_landmarker.task: this is not the face model")
        assert str(tmp_path) not in ui.notices[0]


def test_a_dropped_scan_is_rigged_while_the_window_goes_on_drawing(gasp, shared):
    with open_studio(gasp) as ui:
        before, frames = ui.stage(), []
        ui.post(pygame.DROPFILE, file=str(shared / "data/avatars/lee_perry_smith.glb"))
        ui.until(lambda: frames.append(0) or ui.notices)
        assert len(frames) > 10
        assert "cannot blink: its eyes are modelled shut" in ui.notices[0]
        ui.frames(2)
        assert differs(ui.stage(), before)


def test_the_rig_view_moves_a_point_resizes_a_zone_and_saves(gasp, tmp_path):
    with open_studio(gasp) as ui:
        ui.click("Avatar panel", "Edit points and zones")
        ui.settle()
        ui.click("Show it moving", "Point 5.3")
        x, y = ui.place("Point 5.3")
        ui.drag((x, y), (x, y + 10), (x, y + 30))
        ui.click("Point 4.3")
        ui.click("Zone size", across=0.12)
        ui.click("Close rig view", "Cancel", "Save rig")
        ui.settle()
        ui.settle()
        assert ui.session.wardrobe.name(0).endswith("ada-edited.glb")
    old, new = load_head(), open_avatar(tmp_path / "data/avatars/ada-edited.glb")
    for point in ("5.3", "5.4"):
        assert 0.008 < old.points[point][1] - new.points[point][1] < 0.025

    def moves(rig, faps):
        return np.linalg.norm(deform(rig, faps) - rig.mesh.positions, axis=1)

    lift, brow = fap_vector({"lift_l_cheek": 100}), fap_vector({"raise_l_m_eyebrow": 200})
    at = "5.3", "4.3"
    assert moves(new, lift)[new.point_vertices[at[0]]] == pytest.approx(
        moves(old, lift)[old.point_vertices[at[0]]], rel=0.25
    )
    assert moves(new, brow)[new.point_vertices[at[1]]] == pytest.approx(
        moves(old, brow)[old.point_vertices[at[1]]], rel=0.05
    )
    assert moves(new, brow).sum() < 0.7 * moves(old, brow).sum()
    assert moves(new, VISEMES["pp"]) == pytest.approx(moves(old, VISEMES["pp"]), abs=1e-5)


def test_the_output_window_holds_only_the_avatar_while_the_controls_work(gasp):
    with open_studio(gasp) as ui:
        ui.session.settings.size = [320, 240]
        ui.click("Stream panel", "Open output window", "Pink")
        picture = ui.stage()
        assert picture.shape == (240, 320, 3)
        assert (picture[:150, :50] == (255, 0, 255)).all()
        ui.post(pygame.WINDOWCLOSE, window=ui.window.screen.output)
        ui.frames(2)
        assert ui.window.screen.output is None
        assert ui.stage()[0, 0].tolist() == [43, 51, 66]


def test_a_fault_in_a_panel_is_shown_and_the_window_goes_on(gasp, monkeypatch):
    with open_studio(gasp) as ui:
        monkeypatch.setattr(
            "puppet.studio.panels.record.library.Entry.title", property(lambda _: 1 / 0)
        )
        (folder := gasp.parent / "videos/Puppet").mkdir(parents=True)
        shutil.copy(gasp, folder)
        with pytest.raises(AssertionError):
            ui.click("Record panel")
        assert "ZeroDivisionError" in ui.notices[0]
        ui.ui.panel, ui.session.notices.shown = "Face", []
        ui.frames(2)
        ui.click("Mirror")
        assert not ui.session.settings.mirror
    gc.collect()  # of whatever the fault left behind, now that its window has gone


def test_options_hold_for_one_run_and_two_studios_keep_each_others_changes(gasp, tmp_path):
    with open_studio(gasp, style="toon") as ui:
        path = tmp_path / "config/settings.json"
        path.parent.mkdir()
        path.write_text('{"format": 1, "hold": true, "from the future": 1}')
        ui.click("Linked blinks")
    assert json.loads(path.read_text()) == {
        "format": 1,
        "hold": True,
        "from the future": 1,
        "linked_blinks": True,
    }


def test_escape_stops_speech_from_a_text_box_and_erases_no_script():
    with open_studio() as ui:
        ui.click("Speak panel", "Script", "Script text")
        ui.type("A long lesson", enter=False)
        ui.session.say("Far " * 30)
        ui.key(pygame.K_ESCAPE)
        assert ui.session.settings.script == "A long lesson"
        assert not ui.session.voice.speaker.lines


def test_unsaved_rig_edits_are_not_lost_to_a_drop_a_take_or_closing(gasp):
    with open_studio(gasp) as ui:
        ui.click("Avatar panel", "Edit points and zones")
        ui.settle()
        ui.click("Zone size", across=0.1)
        ui.drop(gasp)
        ui.key(pygame.K_r)
        assert ui.notices == ["Save or close the rig view first."]
        ui.post(pygame.QUIT)
        ui.frames(3)
        ui.click("Cancel")
        assert ui.session.editor.changed
        assert not (ui.session.recording or ui.session.shelf.review)


def test_large_text_never_pushes_controls_out_of_the_window(gasp):
    with open_studio(gasp, scale=2) as ui:
        left, _, right, _ = ui.ui.spots["Line"]
        assert right - left > 100
