"""Following a person well: their profile, the guided passes that fill it, and hints."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from puppet.api.calibration import classify_source, measure_neutral
from puppet.errors import PuppetError
from puppet.links import Receiver
from puppet.studio.guided import GuidedPass, resting_now
from puppet.studio.notices import Notices
from puppet.studio.profiles import store_profile, stored_profile
from puppet.studio.settings import Settings
from puppet.vision.hints import hint
from puppet.vision.live import LiveFace, Seat
from puppet.vision.tuning import Profile

_HINT_EVERY_S, _HINTS_ALIKE = 0.4, 3  # a hint is shown once it has held for a moment


class Coach:
    def __init__(
        self, settings: Settings, notices: Notices, profile: Profile, is_requested: bool
    ) -> None:
        """A profile that `is_requested` by name calibrates any link, and not only its own kind."""
        self.profile, self._requested_profile = profile, profile if is_requested else None
        self.hint = ""  # why the face may be followed poorly
        self.guide: GuidedPass | None = None
        self._settings, self._notices = settings, notices
        self._live: LiveFace | None = None
        self._link: Receiver | None = None
        self._hints: list[str] = []
        self._hinted_at = 0.0

    @property
    def sees_face(self) -> bool:
        return bool(self._live and self._live.glance and any(self._live.glance.faces))

    @property
    def can_set_resting_face(self) -> bool:
        return self._link.connected if self._link else self.sees_face

    def attend(self, live: LiveFace | None, link: Receiver | None = None) -> None:
        self.cancel_guide()
        self._live, self._link, self.hint = live, link, ""
        self._calibrate_link()

    def update(self, step_s: float) -> None:
        if self._live:
            self._update_hint(self._live)
            self._update_guide(self._live, step_s)

    def use_profile(self, name: str) -> None:
        self._settings.profile = name
        self._wear(stored_profile(name, self._notices))

    def keep_profile(self, profile: Profile) -> None:
        self._wear(profile)
        store_profile(self._settings.profile, profile)

    def set_resting_face(self) -> None:
        if link := self._link:
            previous = self.profile
            neutral = measure_neutral(link.get_recent_poses(), link.url)
            self.keep_profile(
                replace(previous, neutral=neutral, neutral_source=classify_source(link.url))
            )
            self._notices.tell(
                "Your resting face is set.", {"Undo": partial(self.keep_profile, previous)}
            )
            return
        if not (self._live and self._live.glance and self.sees_face):
            raise PuppetError("No face is in view.")
        undo = (
            {"Undo": partial(self.keep_profile, self.profile)} if len(self._live.seats) == 1 else {}
        )
        for seat, face in zip(self._live.seats, self._live.glance.faces, strict=True):
            if face is not None:
                seat.reader.profile = resting_now(seat)
        if len(self._live.seats) == 1:
            self.keep_profile(self._live.seats[0].reader.profile)
        self._notices.tell("Your resting face is set.", dict(undo))

    def start_guide(self, kind: Callable[[Seat], GuidedPass]) -> None:
        if self._live:
            self.guide = kind(self._live.seats[0])

    def cancel_guide(self) -> None:
        if self.guide:
            self.guide.cancel()
        self.guide = None

    def _wear(self, profile: Profile) -> None:
        self.profile = profile
        if self._live and len(self._live.seats) == 1:
            self._live.seats[0].reader.profile = profile
        self._calibrate_link()

    def _calibrate_link(self) -> None:
        if link := self._link:
            is_same_kind = self.profile.neutral_source in ("", "clip", classify_source(link.url))
            applies = is_same_kind or self.profile is self._requested_profile
            link.neutral = self.profile.neutral if applies else None

    def _update_hint(self, live: LiveFace) -> None:
        if (glance := live.glance) and time.monotonic() - self._hinted_at >= _HINT_EVERY_S:
            self._hinted_at = time.monotonic()
            face = next(filter(None, glance.faces), None)
            self._hints = [*self._hints, hint(glance.rgb, face)][-_HINTS_ALIKE:]
            self.hint = self._hints[0] if len(set(self._hints)) == 1 else self.hint

    def _update_guide(self, live: LiveFace, step_s: float) -> None:
        if not (self.guide and live.glance and (face := live.glance.faces[0])):
            return
        try:
            self.guide.add(face.values, min(step_s, 0.2))
            result = self.guide.result() if self.guide.done else None
        except PuppetError:
            self.cancel_guide()
            raise
        if result:
            self.guide = None
            self.keep_profile(result[0])
            self._notices.tell(result[1])
