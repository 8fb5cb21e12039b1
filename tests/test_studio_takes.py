"""Takes: on disk as they are made, played back, trimmed, exported, and never lost."""

import errno
import io
import json
import math
import os
import random
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import count

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puppet
from puppet.engine import FapEvent, run
from puppet.formats.wav import pcm
from puppet.mpeg4 import INDEX, Frame, fap_vector, low_level
from puppet.studio import Options, Session, folders
from puppet.studio.recording.journal import Journal
from puppet.studio.recording.rebuild import rebuilt
from tests.helpers import DATA, clip_of, one_message, read_video, run_puppet
from tests.speech_helpers import PLOSIVES, gaps, samples_of, seconds_of
from tests.studio_driver import open_studio
from tests.test_studio import takes

pytestmark = pytest.mark.usefixtures("opengl", "no_cameras")


@pytest.fixture
def take(tmp_path):
    """A spoken take among the user's own, whose yaw tells the time."""
    clip = puppet.say(PLOSIVES, voice="espeak")
    clip.faps["head_yaw"][:] = clip.t * 1000
    clip.save(path := folders.made(tmp_path / "videos/Puppet") / "line.json")
    return path


def test_takes_never_replace_each_other_and_closing_saves_the_last(tmp_path):
    with open_studio() as ui:
        for _ in range(5):
            ui.key(pygame.K_r)
        ui.post(pygame.QUIT)
        assert not ui.window.show(ui.session.world)
    assert len(takes(tmp_path)) == 3
    assert len(list((tmp_path / "videos/Puppet").iterdir())) == 3


def test_a_take_goes_elsewhere_when_its_folder_cannot_be_made(tmp_path):
    (tmp_path / "videos").write_text("a file where the folder should be")
    with open_studio() as ui:
        ui.key(pygame.K_r)
        ui.key(pygame.K_r)
        ui.settle()
        assert ui.session.shelf.newest.parent == tmp_path / "data/takes"
        assert len(puppet.load(ui.session.shelf.newest)) == 3


def test_after_kill_9_the_next_start_offers_all_but_the_last_second(tmp_path):
    script = f"""if True:
        import platformdirs, pathlib, pygame
        platformdirs.user_videos_path = lambda: pathlib.Path({str(tmp_path / "videos")!r})
        from tests.studio_driver import open_studio
        with open_studio({str(DATA / "clip-format-1.json")!r}) as ui:
            ui.key(pygame.K_r)
            ui.session.say("Bob")
            ui.until(lambda: not ui.session.voice.speaker.lines)
            ui.until(lambda: print(ui.session.recorder.journal.seconds, flush=True), 600)"""
    quiet = os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=quiet, cwd=DATA.parents[1]
    ) as process:
        try:
            next(line for line in process.stdout if float(line) > 2)
            with open_studio() as ui:
                assert not ui.session.recorder.unfinished  # it is still being made
        finally:
            process.kill()
        reached = float(process.stdout.read().split()[-1])
    with open_studio() as ui:
        ui.click("Notice: Recover")
        ui.settle()
    clip = puppet.load(*takes(tmp_path))
    assert clip.t[-1] > reached - 0.2
    assert samples_of(clip.sound).std() > 0.01
    assert [path.suffix for path in takes(tmp_path, "*")] == [".json", ".wav"]


def test_a_full_disk_loses_nothing(tmp_path):
    with open_studio() as ui:
        ui.key(pygame.K_r)
        journal = ui.session.recorder.journal
        file = journal._file

        class Full:
            room, close = 100, file.close

            def write(self, content):
                if not self.room:
                    raise OSError(errno.ENOSPC, "No space left on device")
                written, self.room = file.write(content[: self.room]), 0
                return written

        journal._file = Full()
        ui.frames(10)
        assert "no space left" in ui.notices[-1]
        ui.key(pygame.K_r)
    assert len(puppet.load(*takes(tmp_path))) == journal.frames > 12


@settings(max_examples=40)
@given(st.floats(0, 1))
def test_a_journal_that_is_cut_anywhere_gives_its_whole_frames(tmp_path, share):
    journal = Journal([tmp_path], [7])
    for number in range(20):
        journal.keep(FapEvent(7, 50 + number / 30, Frame(fap_vector({"open_jaw": number}))))
    journal.write({})
    journal.close()
    kept = journal.path.read_bytes()[: int(share * journal.path.stat().st_size)]
    journal.path.write_bytes(kept)
    clip = rebuilt(journal.path)
    jaws = [] if clip is None else clip.values[:, INDEX["open_jaw"]].tolist()
    assert jaws == list(range(max(kept.count(b"}") - 1, 0)))


def test_a_damaged_line_of_a_journal_costs_only_itself(tmp_path):
    whole, chance = (DATA / "take-format-1.unfinished").read_bytes().splitlines(), random.Random(0)
    frames = sum(b'"seat":0' in line for line in whole)
    for _ in range(120):
        lines, at = [*whole], chance.randrange(1, len(whole) - 1)
        line = json.loads(lines[at])
        line[chance.choice([*line])] = chance.choice([None, "a", [], [[1]], {}, math.nan, 1e300])
        lines[at] = json.dumps(line).encode()
        (path := tmp_path / "a.unfinished").write_bytes(b"\n".join(lines))
        clip = rebuilt(path)
        assert len(clip.t) >= frames - 1 > 0 and np.isfinite(clip.values).all()


def test_a_take_that_reaches_the_longest_clip_is_stopped_and_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("puppet.studio.session.MAX_SECONDS", 60.2)
    with open_studio() as ui:
        ui.key(pygame.K_r)
        assert ui.session.recording
        ui.until(lambda: not ui.session.recording)
    assert puppet.load(*takes(tmp_path)).duration > 0.2


def test_a_run_whose_file_cannot_be_written_says_where_the_take_is(tmp_path):
    clip_of([0, 0.1], [fap_vector({"open_jaw": 9})] * 2).save(tmp_path / "a.json")
    done = run_puppet("--headless", "--source", tmp_path / "a.json", "-o", tmp_path / "a.srt")
    assert "The take is kept" in one_message(done)


def test_a_journal_in_format_1_is_still_recovered():
    clip = rebuilt(DATA / "take-format-1.unfinished")
    assert clip.values[:, INDEX["open_jaw"]].tolist()[:2] == [0, 10]
    assert (clip.weights, clip.captions[0].text, len(clip.others)) == ({"mouth": 2}, "Up", 1)
    assert seconds_of(clip.sound) > 0.1


def test_a_line_that_is_cut_off_or_begun_before_the_take_is_recorded_as_heard(tmp_path):
    with open_studio() as ui:
        ui.session.say("Far " * 40)
        ui.until(lambda: ui.session.voice.speaker.said)
        ui.wait(0.3)
        ui.key(pygame.K_r)
        ui.wait(0.6)
        ui.key(pygame.K_ESCAPE)
        stopped = ui.session.recorder.journal.seconds
        ui.wait(1)
    clip = puppet.load(*takes(tmp_path))
    clip.save(tmp_path / "a.wav")
    loud = np.flatnonzero(abs(samples_of(tmp_path / "a.wav")) > 0.1) / 16000
    assert loud[0] < 0.25
    assert stopped - 0.7 < loud[-1] < stopped
    assert not gaps(clip.faps)[clip.t > stopped + 0.4].any()


@pytest.mark.parametrize("offset_ms", [-200, 0, 200])
def test_the_microphone_is_recorded_only_if_chosen_and_in_time_with_the_lips(
    tmp_path, monkeypatch, offset_ms
):
    spoken = puppet.say(PLOSIVES, voice="espeak")
    sound = io.BytesIO(pcm(samples_of(spoken.sound, 48000)) * 2)

    class Device:
        """It keeps the loop's stepped clock, which no real device would."""

        def __init__(self, *_):
            self.take, self.close = partial(sound.read, 2 * 48000 // 30), list

    monkeypatch.setattr("puppet.speech.live.microphone.Device", Device)
    with open_studio(offset_ms=offset_ms) as ui:
        ui.clock = (n / 30 for n in count())
        ui.click("Speak panel", "Microphone", "Lips follow my voice", "Record", "Record")
        ui.click("Record panel", "Record the microphone", "Record")
        ui.frames(120)
    silent, heard = sorted(map(puppet.load, takes(tmp_path)), key=len)
    assert silent.sound is None
    assert seconds_of(heard.sound) == pytest.approx(heard.duration, abs=0.3)
    exact, lags = puppet.lipsync(heard.sound), np.arange(-300, 301, 10)
    true = (np.interp(heard.t - lag / 1000, exact.t, gaps(exact.faps)) for lag in lags)
    likeness = [np.corrcoef(lips, gaps(heard.faps))[0, 1] for lips in true]
    assert max(likeness) > 0.5
    assert lags[np.argmax(likeness)] == pytest.approx(offset_ms, abs=45)


def test_a_take_is_played_scrubbed_looped_and_trimmed_without_loss(take, tmp_path):
    whole = puppet.load(take)
    with open_studio() as ui:
        ui.session.settings.size = [160, 120]
        ui.click("Record panel", "Take 1")
        ui.settle()
        review = ui.session.shelf.review
        ui.until(lambda: review.place > 0.3)
        ui.click("Timeline", across=0.5)
        assert not review.playing
        assert low_level(ui.session.pose)[INDEX["head_yaw"]] == pytest.approx(
            500 * whole.t[-1], abs=20
        )
        ui.drag(ui.place("Timeline", 0.02), ui.place("Timeline", 0.5))
        ui.drag(ui.place("Timeline", 0.98), ui.place("Timeline", 0.7))
        ui.click("Play")
        places = []
        ui.until(lambda: places.append(review.place) or (np.diff(places) < 0).any())
        assert review.start <= min(places) < max(places) <= review.end
        ui.click("Video", "Sound", "Captions")
        ui.settle()
    clip = puppet.load(take)
    assert (clip.data.values == whole.data.values).all()
    start, end = clip.trim
    assert (start, end) == pytest.approx((0.52 * whole.t[-1], 0.7 * whole.t[-1]), abs=0.2)
    assert len(read_video(take.with_suffix(".mp4"))[0]) == pytest.approx((end - start) * 30, abs=1)
    part, first = (
        samples_of(take.with_name("line-2.wav"), 22050),
        round(clip.t[clip.t >= start][0] * 22050),
    )
    assert part == pytest.approx(samples_of(clip.sound, 22050)[first:][: len(part)], abs=1e-3)
    assert take.with_suffix(".srt").read_text().startswith("1\n00:00:00,000 --> ")


def test_a_take_replays_with_other_weights_and_keeps_them_only_when_asked(take):
    with open_studio() as ui:
        ui.click("Exaggerate panel", "Subtle", "Record panel", "Take 1")
        ui.settle()
        assert ui.session.weights == {}
        ui.click("Exaggerate panel", "Cartoon", "Record panel", "Back to live")
        ui.settle()
        assert (puppet.load(take).weights, ui.session.weights["head"]) == ({}, 0.6)
        ui.click("Take 1")
        ui.settle()
        ui.click("Exaggerate panel", "Cartoon", "Record panel", "Keep these sliders")
    assert puppet.load(take).weights["head"] == 1.4


def test_an_export_shows_its_progress_and_a_cancelled_one_leaves_nothing(take):
    before = set(take.parent.iterdir())
    with open_studio() as ui:
        ui.click("Record panel", "Take 1")
        ui.settle()
        ui.click("Save video")
        (export,) = ui.session.shelf.exports
        ui.until(lambda: 0 < export.progress()[1] < 1)
        ui.click("Cancel export")
        ui.settle()
        assert not ui.notices
    assert set(take.parent.iterdir()) == before


def test_an_export_carries_on_after_the_window_closes(take):
    with open_studio() as ui:
        ui.session.settings.size = [160, 120]
        ui.session.shelf.export(take)
    deadline = time.monotonic() + 60
    while not take.with_suffix(".mp4").exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(read_video(take.with_suffix(".mp4"))[0]) == len(puppet.load(take))


def test_a_take_is_renamed_but_not_over_another_and_deleted_only_when_confirmed(take, monkeypatch):
    binned = []
    monkeypatch.setattr("send2trash.send2trash", lambda path: binned.append(path) or path.unlink())
    take.with_name("other.json").write_text("{}")
    os.utime(take.with_name("other.json"), (0, 1e9))
    with open_studio() as ui:
        ui.click("Record panel", "Rename take 1")
        ui.type("other")
        assert ui.notices == ["There is a take called other already."]
        ui.click("Rename take 1")
        ui.type("Intro")
        assert puppet.load(take.with_name("Intro.json")).sound.exists()
        ui.click("Delete take 1", "Cancel")
        assert not binned
        ui.click("Delete take 1", "Delete!")
    assert binned == [take.with_name("Intro.json"), take.with_suffix(".wav")]


def test_the_demo_is_no_part_of_a_recorded_run():
    with closing(Session(Options(keep_all=True))) as session:
        run(session.world, np.arange(10) / 10, lambda world: session.update(world.now) or True)
        assert session.driver.input.is_demo
    with session.recorder.whole_run(lambda: None) as everything:
        assert everything is None


def test_opening_a_take_does_not_interrupt_one_that_is_being_made(take):
    with open_studio() as ui:
        ui.key(pygame.K_r)
        ui.drop(take)
        assert ui.notices == ["Stop recording first."]
        before = ui.session.recorder.journal.frames
        ui.frames(5)
        assert ui.session.recorder.journal.frames == before + 5


def test_a_microphone_that_will_not_open_leaves_the_one_in_use():
    with open_studio(record_microphone=True) as ui:
        ui.key(pygame.K_r)
        assert not ui.ui.do(ui.session.voice.use_microphone, "Gone")
        assert ui.session.voice.records
        assert ui.session.voice.listening
        ui.key(pygame.K_r)
        assert ui.session.voice.listening is None


def test_a_long_list_of_takes_scrolls_to_its_end(tmp_path):
    for number in range(60):
        (folders.made(tmp_path / "videos/Puppet") / f"{number}.json").write_text("{}")
    with open_studio() as ui:
        ui.click("Record panel")
        assert "Take 60" not in ui.ui.spots
        ui.post(pygame.MOUSEMOTION, pos=ui.place("Take 3"))
        ui.frames(2)
        ui.post(pygame.MOUSEWHEEL, x=0, y=-99)
        ui.frames(3)
        ui.click("Take 60")
        ui.settle()
        assert "not a clip" in ui.notices[0]
