"""The studio without its window: the puppets, and the desks that work them."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from puppet.api.scene import Scene
from puppet.avatar import Rig, pose_figure
from puppet.engine import (
    Body,
    Directing,
    Entity,
    FapEvent,
    Feed,
    Feeling,
    Performance,
    Pose,
    Recording,
    Source,
    SourceFailed,
    Spoke,
    Weights,
    World,
    spawn_puppet,
)
from puppet.errors import PuppetError
from puppet.mpeg4 import DEFAULT_RATE, EXPRESSIONS, Frame
from puppet.mpeg4.clip import MAX_SECONDS
from puppet.render import View
from puppet.rigging.editing import ZoneEditor
from puppet.studio import folders
from puppet.studio.coach import Coach
from puppet.studio.driver import Driver
from puppet.studio.emotion_desk import EmotionDesk
from puppet.studio.jobs import Jobs
from puppet.studio.keys import PHRASES
from puppet.studio.notices import Notices
from puppet.studio.options import Options, dress, open_source
from puppet.studio.outlets import Outlets
from puppet.studio.profiles import stored_profile
from puppet.studio.recording.rebuild import Finishing
from puppet.studio.recording.recorder import Recorder
from puppet.studio.recording.shelf import Shelf
from puppet.studio.rig_editor import RigEditor, save_rig
from puppet.studio.settings import SettingsFile
from puppet.studio.voice_desk import VoiceDesk
from puppet.studio.wardrobe import Wardrobe
from puppet.vision.tracker import check_faces, check_method, given_profile
from puppet.vision.tuning import Profile

_SAVES_EVERY_S = 1.0
# A face reaches a take about this long after the sound that it made.
_LIPS_LATE_S = 0.04
_BEHIND_S, _GIVES_WAY_S = 0.035, 0.01
_ANYONE = Profile()


class Session:
    def __init__(self, options: Options) -> None:
        check_method(options.tracker)
        check_faces(options.settings.get("faces", 1), options.profile)
        self.rate: Fraction = options.look.rate or DEFAULT_RATE
        self.notices, self.world, self.headless = Notices(), World(), options.headless
        self.jobs = Jobs(self.notices)
        self._file = SettingsFile(
            None if self.headless else folders.config() / "settings.json", self.notices
        )
        self.settings = self._file.settings
        vars(self.settings).update(options.settings)
        self.wardrobe = Wardrobe(self.settings, self.notices, self.jobs)
        self.shelf = Shelf(
            self.settings,
            self.notices,
            self.jobs,
            self.wardrobe,
            self._clear_the_stage,
            lambda: self.is_on_air,
        )
        self.recorder = Recorder(self.notices, self.jobs, self.shelf.add, self._finishing)
        self.editor: RigEditor | None = None
        self.directing, self.emotions = Directing(), EmotionDesk(self.jobs)
        self.puppets: list[Entity] = []  # the live ones, which alone reach outputs and takes
        self.previews: list[Entity] = []  # those of a take or the rig view
        self.has_output_window = False
        self._frozen_look: Scene | None = None  # what outputs show while a preview is restyled
        self._saved_at = time.monotonic()
        dress(options.look, self.settings, self.wardrobe)

        profile = given_profile(options.profile)
        if not (options.profile or self.headless):
            profile = stored_profile(self.settings.profile, self.notices)
        self.coach = Coach(self.settings, self.notices, profile, bool(options.profile))
        self.driver = Driver(self.settings, self.notices, options.tracker, self.coach)
        self.outlets = Outlets(self.settings, self.notices, float(self.rate))
        self.mirrors_files = options.look.mirror
        self._cast()
        self.voice = VoiceDesk(
            self.world, self.puppets[0], self.settings, self.notices, options.names
        )
        with ExitStack() as opened:
            opened.callback(self.voice.close)
            opened.callback(self.driver.close)
            opened.callback(self.outlets.close)
            for url in options.sends:
                self.outlets.add(url)
            open_source(options, self.settings, self.driver, self.voice)
            if not self.headless:
                self.recorder.offer_abandoned()
            if options.keep_all:
                self.recorder.start_run(self.puppets)
            opened.pop_all()
        self._cast()
        self._file.mark_as_saved()

    @property
    def weights(self) -> dict[str, float]:
        """Those on the sliders: a take's while it is watched, and else the performer's."""
        return self.shelf.review.weights if self.shelf.review else self.settings.weights

    @property
    def drive(self) -> float:
        return self.shelf.review.clip.drive if self.shelf.review else self.settings.drive

    @drive.setter
    def drive(self, amount: float) -> None:
        if self.shelf.review:
            self.shelf.review.set_drive(amount)
        else:
            self.settings.drive = amount

    @property
    def pose(self) -> Frame:
        return self.world.get(self.shown_puppets[0], Pose).frame

    @property
    def shown_puppets(self) -> list[Entity]:
        """Those in the studio's own window."""
        return self.previews or self.puppets

    @property
    def is_on_air(self) -> bool:
        return self.has_output_window or bool(self.outlets.open)

    @property
    def live_view(self) -> View:
        view = self._frozen_look.view if self._frozen_look else self.wardrobe.view()
        return replace(view, mirror=self.mirrors_files if self.headless else self.settings.mirror)

    @property
    def recording(self) -> bool:
        return self.recorder.journal is not None

    def say(self, text: str) -> None:
        self.voice.say(text)
        self.go_live()
        self.driver.end_demonstration()

    def listen(self, moves_lips: bool) -> None:
        self.voice.listen(moves_lips=moves_lips)
        self.driver.end_demonstration()

    def go_live(self) -> None:
        self.shelf.close_review()
        self.editor = None if self.editor and not self.editor.changed else self.editor

    def leave_rig_view(self) -> None:
        if self.editor and self.editor.changed:
            raise PuppetError("Save or close the rig view first.")
        self.editor = None

    def open_rig_view(self) -> None:
        name = self.wardrobe.name(self.wardrobe.chosen)
        rig = self.wardrobe.rig(self.wardrobe.chosen)

        def opened(zones: ZoneEditor) -> None:
            self._clear_the_stage()
            self.shelf.close_review()
            self.editor = RigEditor(name, zones)

        self.jobs.start("Measuring the zones", lambda: ZoneEditor(rig), opened)

    def save_rig(self) -> None:
        def saved(path: Path) -> None:
            self.editor = None
            self.wardrobe.wear(path)
            self.notices.tell(
                f"Saved {path.name}", {"Show folder": lambda: self.shelf.show(path.parent)}
            )

        if editor := self.editor:
            self.jobs.start(
                "Saving the rig", lambda: save_rig(editor.name, editor.rig), saved, vital=True
            )

    def toggle_recording(self) -> None:
        if self.recording:
            self.recorder.stop(self.settings.weights)
            self.voice.listen(records=False)
            return
        self.leave_rig_view()
        self.go_live()
        # Better no take than one that turns out to be silent.
        self.voice.listen(records=self.settings.record_microphone)
        try:
            journal = self.recorder.start(self.puppets)
        finally:
            self.voice.listen(records=self.recording and self.voice.records)
        if said := self.voice.speaker.said:
            journal.keep_speech(said)
        self._cast()

    def press(self, action: str) -> None:
        phrases = dict(zip(PHRASES, self.settings.phrases, strict=False))
        if action == "record":
            self.toggle_recording()
        elif action == "stop speaking":
            self.voice.speaker.stop()
            self.coach.cancel_guide()
        elif action == "resting face":
            self.coach.set_resting_face()
        elif action in phrases:
            self.say(phrases[action])

    def hold(self, actions: set[str]) -> None:
        self.directing.held = np.array([name in actions for name in EXPRESSIONS], float)
        if self.directing.held.any():
            self.driver.end_demonstration()

    def update(self, now: float) -> None:
        """Follow up a turn of the loop."""
        self.notices.update()
        self._write(now)
        rest_pose = self._get_live_rig(0).rest_pose if self.outlets.open else None
        self.outlets.send(self.world.get(self.puppets[0], Pose).frame, rest_pose)
        self._let_the_tracker_catch_up(now)
        self.driver.last = [self.world.get(puppet, Performance).frame for puppet in self.puppets]
        for failed in self.world.happened(SourceFailed):
            if self.headless:
                raise failed.error
            self.driver.fail(failed.error)
        for step in (self.jobs.update, self.voice.update, self.shelf.update, self._save_settings):
            with self.notices.reporting():
                step()
        with self.notices.reporting():
            self.driver.update()
            self.coach.update(self.world.step_s)
        self.emotions.update(self.coach.profile if self.settings.faces == 1 else _ANYONE, now)
        self._cast()

    def close(self) -> None:
        """Save what is in progress, and let go of the devices."""
        self.voice.speaker.stop()
        self.recorder.stop(self.settings.weights)
        self.shelf.close_review()
        self._saved_at = 0
        for step in (
            self.voice.close,
            self.driver.close,
            self.outlets.close,
            self._save_settings,
            self.jobs.close,
        ):
            with self.notices.reporting():
                step()
        self.shelf.close()
        self.recorder.close()

    def find_newest_frame_time(self) -> float | None:
        """Return when the newest live frame of this tick was performed, if there is one."""
        events = self.world.happened(FapEvent)
        return max(
            (event.seconds for event in events if event.entity in self.puppets), default=None
        )

    def _let_the_tracker_catch_up(self, now: float) -> None:
        """Drawing holds Python's lock, so slow turns back to back leave it ever further behind."""
        newest = self.find_newest_frame_time() or now
        if self.driver.live and now - newest > _BEHIND_S:
            time.sleep(_GIVES_WAY_S)

    def _clear_the_stage(self) -> None:
        """Make way for a take or the rig view."""
        if self.recording:
            raise PuppetError("Stop recording first.")
        self.leave_rig_view()
        if not self.is_on_air:
            self.voice.speaker.stop()

    def _cast(self) -> None:
        """Have a puppet for each feed, and give it what is now chosen."""
        world, preview = self.world, self.editor or self.shelf.review
        self._assign_feeds(self.puppets, self.driver.input.feeds)
        self._assign_feeds(self.previews, preview.feeds if preview else [])
        if not (preview and self.is_on_air):
            self._frozen_look = None
        elif self._frozen_look is None:
            self._frozen_look = self.wardrobe.scene(len(self.puppets), self.wardrobe.view().size)
        if not self.editor:
            self.wardrobe.chosen = min(self.wardrobe.chosen, len(self.shown_puppets) - 1)
        for index, puppet in enumerate(self.puppets):
            world.add(puppet, Weights(self.settings.weights))
            world.add(puppet, Recording(self._keep))
            world.add(puppet, Directing() if index else self.directing)
            feeling = self.emotions.feeling
            if index:
                feeling = world.get(puppet, Feeling) if world.has(puppet, Feeling) else Feeling()
            feeling.drive = self.settings.drive
            world.add(puppet, feeling)
            if not self.headless or self.outlets.camera:
                self._assign_rig(puppet, self._get_live_rig(index), self.live_view.mirror)
        for index, puppet in enumerate(self.previews):
            world.add(puppet, Weights({} if self.editor else self.weights))
            rig = self.editor.shown if self.editor else self.wardrobe.rig(index)
            self._assign_rig(puppet, rig, mirror=False)  # as a take is saved

    def _assign_feeds(self, puppets: list[Entity], feeds: Sequence[Feed]) -> None:
        while len(puppets) > len(feeds):
            self.world.despawn(puppets.pop())
        puppets += [spawn_puppet(self.world, feed, {}, None) for feed in feeds[len(puppets) :]]
        for puppet, feed in zip(puppets, feeds, strict=True):
            self.world.add(puppet, Source(feed))

    def _assign_rig(self, puppet: Entity, rig: Rig, mirror: bool) -> None:
        has_body = self.world.has(puppet, Body)
        figure = (
            self.world.get(puppet, Body).figure
            if has_body
            else pose_figure(rig, Frame(), self.world.now)
        )
        self.world.add(puppet, Body(rig, figure, mirror))

    def _get_live_rig(self, index: int) -> Rig:
        look = self._frozen_look
        return look.rigs(index + 1)[index] if look else self.wardrobe.rig(index)

    def _finishing(self) -> Finishing:
        return Finishing(self.emotions.examples, self.settings.drive)

    def _keep(self, event: FapEvent | Spoke) -> None:
        self.recorder.keep(event, performed=not self.driver.input.is_demo)

    def _write(self, now: float) -> None:
        listening, journal = self.voice.listening, self.recorder.journal
        if journal and listening and self.voice.records:
            # Where the microphone moves the lips, they have been delayed already.
            offset_s = (
                self.settings.offset_ms / 1000 - listening.moves_lips * listening.microphone.delay_s
            )
            journal.keep_sound(listening.sound, now + _LIPS_LATE_S - offset_s)
        self.recorder.write(self.settings.weights)
        if journal and journal.seconds > MAX_SECONDS - 60:
            self.toggle_recording()
            self.notices.warn("The take was as long as a clip may be, so it was stopped and saved.")

    def _save_settings(self) -> None:
        if time.monotonic() - self._saved_at >= _SAVES_EVERY_S:
            self._saved_at = time.monotonic() + 60  # a failure is not reported every second
            self._file.save()
            self._saved_at = time.monotonic()
