"""Saying lines aloud, in order. The voice works in a process, so the window never waits."""

import threading
from collections import deque
from dataclasses import dataclass, field

from puppet.errors import PuppetError, cause
from puppet.mpeg4 import Playhead
from puppet.speech.lips import Layer
from puppet.speech.live import booth
from puppet.speech.live.output import Output
from puppet.speech.script import Part, Pronunciations, read_script
from puppet.speech.utterance import LEAD_S, Manner, Utterance
from puppet.speech.voices import Choice, choose_voice
from puppet.worker import Worker

MAX_LINES = 500
TIMEOUT_S = 90.0  # longer than the system's engine is given, so that its own message is the one
FIRST_LONGEST = 34  # letters: few enough for Piper to make in a moment
_AHEAD_S = 8.0
_GETS_READY_S = 0.04  # all that the mouth is given before the first sound of a live line
_DRAWN_AFTER_S = 0.02  # from posing a frame to showing it


@dataclass(eq=False)
class Line:
    text: str
    parts: list[Part]
    voice: str | None
    manner: Manner


@dataclass
class Said:
    """An utterance that has begun, and how much of it is heard: less, if it is cut off."""

    start: float  # on the loop's clock
    seconds: float
    utterance: Utterance


@dataclass
class _Cue:
    line: Line
    start: float  # on the output's clock
    rehearsed: booth.Rehearsed
    playhead: Playhead
    said: Said | None = None


@dataclass
class Download:
    """Follows a download in place of a progress bar."""

    total: int = 0
    done: int = field(default=0, init=False)

    def update(self, more: int) -> None:
        self.done += more

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.total = self.done = 0


class Speaker:
    """Nothing is opened or downloaded until there is a line, or `get_ready` is called."""

    def __init__(
        self,
        voice: str | None = None,
        manner: Manner | None = None,
        names: Pronunciations | None = None,
    ) -> None:
        self.voice, self.manner, self.names = voice, manner or Manner(), names or Pronunciations()
        self.download: Download | None = Download()  # with none, a terminal shows progress
        self.loading = False
        self.notices: deque[str] = deque()  # for whoever shows them to take
        self.failures: deque[PuppetError] = deque()
        self.begun: deque[Said] = deque(maxlen=MAX_LINES)
        self._unmade: deque[Line] = deque()
        self._cues: deque[_Cue] = deque()
        self._choices: dict[str | None, Choice] = {}
        self._prepared: Choice | None = None
        self._output: Output | None = None
        self._worker = Worker("the voice")
        self._changed = threading.Condition()
        self._closed = False
        self._now = 0.0
        self._device: str | None = None
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def lines(self) -> list[Line]:
        """The one being said, then those that wait."""
        with self._changed:
            lines = [*(cue.line for cue in self._cues), *self._unmade]
        return [line for line in dict.fromkeys(lines) if line.parts]

    @property
    def said(self) -> Said | None:
        return self._cues[0].said if self._cues else None

    def use_device(self, name: str | None) -> None:
        self.stop()
        with self._changed:
            output, self._output, self._device = self._output, None, name
        if output:
            output.close()

    def get_ready(self) -> None:
        """Load the voice now, so that the first line is prompt."""
        self._add(Line("", [], self.voice, self.manner))

    def say(self, text: str) -> None:
        if len(self._unmade) >= MAX_LINES:
            raise PuppetError(f"{MAX_LINES} lines are waiting already")
        parts = read_script(text, self.names, None if self.lines else FIRST_LONGEST)
        self._add(Line(text, parts, self.voice, self.manner))

    def stop(self) -> None:
        """Cut off the line being said, and drop those that wait."""
        with self._changed:
            if said := self.said:
                said.seconds = min(said.seconds, max(self._now - said.start, 0))
            self._unmade.clear()
            self._cues.clear()
            if self._output:
                self._output.clear()

    def layer(self, now: float) -> Layer | None:
        self._now = now
        with self._changed:
            heard_s = self._output.heard_s if self._output else 0.0
            while self._cues:
                cue = self._cues[0]
                utterance, rows = cue.rehearsed.utterance, cue.rehearsed.layer
                since_s = heard_s - cue.start + _DRAWN_AFTER_S
                if since_s < 0:
                    break
                if cue.said is None:
                    cue.said = Said(
                        now + cue.start - heard_s, utterance.timeline.seconds, utterance
                    )
                    self.begun.append(cue.said)
                    cue.playhead.frame(0.0)
                if since_s < utterance.timeline.seconds:
                    row = int(since_s * booth.FRAME_RATE)
                    mouth = cue.playhead.frame(since_s)
                    return Layer(mouth, rows.presence[row], rows.moods[row], rows.gestures[row])
                self._cues.popleft()
        return None

    def close(self) -> None:
        self.stop()
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._worker.close()
        if self._output:
            self._output.close()

    def _add(self, line: Line) -> None:
        if self._output is None:
            self._output = Output(self._device)
            self.notices += filter(None, [self._output.problem])
        with self._changed:
            self._unmade.append(line)
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._unmade or self._closed)
                if self._closed:
                    return
                line = self._unmade[0]
            try:
                self._make(line)
            except Exception as error:  # or every later line would wait for ever
                self._prepared = None
                known = isinstance(error, PuppetError)
                self.failures.append(
                    PuppetError(error if known else f"the voice failed: {cause(error)}")
                )
            with self._changed:
                if self._is_next(line):
                    self._unmade.popleft()

    def _make(self, line: Line) -> None:
        choice = self._ready(line.voice)
        for part in line.parts:
            with self._changed:
                while self._is_next(line) and self._output and self._output.waiting_s > _AHEAD_S:
                    self._changed.wait(0.2)
                if not self._is_next(line):
                    return
            rehearsed = self._worker.call(TIMEOUT_S, booth.rehearse, choice, part, line.manner)
            playhead = Playhead(rehearsed.mouth)
            with self._changed:
                if self._is_next(line) and self._output:
                    skip_s = (LEAD_S - _GETS_READY_S) * bool(part.spoken)
                    start = self._output.play(rehearsed.utterance.samples, skip_s)
                    self._cues.append(_Cue(line, start, rehearsed, playhead))

    def _ready(self, voice: str | None) -> Choice:
        if voice not in self._choices or self._choices[voice] != self._prepared:
            self.loading = True
            try:
                self._worker.start()
                choice = self._choices.get(voice) or choose_voice(voice, self.download)
                if not self._closed:
                    self.notices += filter(
                        None, [self._worker.call(TIMEOUT_S, booth.prepare, choice)]
                    )
                self._choices[voice] = self._prepared = choice
            finally:
                self.loading = False
        return self._choices[voice]

    def _is_next(self, line: Line) -> bool:
        return bool(self._unmade) and self._unmade[0] is line
