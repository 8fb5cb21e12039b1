"""From a journal to a clip, with its speech and its sound."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puppet.api.driving import as_made_by, driven
from puppet.api.export import export
from puppet.api.scene import Scene
from puppet.api.speaking import dubbed
from puppet.errors import PuppetError
from puppet.formats import free_name
from puppet.formats.wav import write_temporary_wav
from puppet.mpeg4 import ClipData, Example, Floats, Take
from puppet.speech import voices
from puppet.speech.live import microphone
from puppet.speech.timeline import Timeline, cut, joined
from puppet.studio.folders import made
from puppet.studio.recording.entries import CutOff, Entry, Heard, Performed, Said, entries

_DRIFT_S = 0.08  # between a device's clock and the loop's, beyond which sound is put right
_DRIFT_TURNS = 20
_BLOCK = 2**16


class Finishing(NamedTuple):
    """Whose expressions a take's are, and how far they drive it."""

    examples: list[Example]
    drive: float

    def applied(self, clip: ClipData) -> ClipData:
        return driven(as_made_by(clip, self.examples), self.drive)


def save_take(
    journal: Path, unwritten: bytes, folders: list[Path], finishing: Finishing
) -> Path | None:
    """Save under a new name in the first folder that takes it. An empty take is not saved."""
    if (clip := rebuilt(journal, unwritten)) is None:
        return None
    clip, failures = finishing.applied(clip), []
    for folder in folders:
        try:
            path = free_name(made(folder) / f"{journal.name.partition('.')[0]}.json")
            export(clip, [path], Scene())
        except PuppetError as error:
            failures.append(error)
        else:
            return path
    raise PuppetError(f"The take could not be saved. {failures[0]}")


def rebuilt(journal: Path, unwritten: bytes = b"") -> ClipData | None:
    takes: dict[int, Take] = defaultdict(Take)
    said: list[tuple[float, Timeline]] = []
    weights: dict[str, float] = {}
    heard = False
    for entry in entries(journal, unwritten):
        match entry:
            case Performed(seconds, seat, frame):
                takes[seat].add(seconds, frame)
            case Said(seconds, timeline, _):
                said.append((seconds, timeline))
            case CutOff(after_s) if said:
                said[-1] = (said[-1][0], cut(said[-1][1], after_s))
            case Heard():
                heard = True
            case dict():
                weights = entry
    if not (first := takes.pop(0, None)):
        return None
    others = tuple(_at_times_of(first, takes[seat]) for seat in sorted(takes))
    clip = replace(
        first.clip(), weights={n: w for n, w in weights.items() if w != 1}, others=others
    )
    if heard:
        draft = write_temporary_wav(
            _heard(entries(journal, unwritten), first.start), microphone.RATE
        )
        clip = replace(clip, sound=draft.path, sound_draft=draft)
    sounds = (entry.samples for entry in entries(journal, unwritten) if isinstance(entry, Said))
    return _with_speech(clip, [(start - first.start, timeline) for start, timeline in said], sounds)


def _at_times_of(first: Take, other: Take) -> ClipData:
    """One person's frames may start or end a frame apart from another's."""
    clip, t = other.clip(), first.clip().t
    own = clip.t + other.start - first.start
    rows = np.searchsorted((own[1:] + own[:-1]) / 2, t)
    shapes = None if clip.shapes is None else clip.shapes[rows]
    return ClipData(t, clip.values[rows], clip.face[rows], shapes=shapes)


def _heard(lines: Iterable[Entry], start: float) -> Iterator[Floats]:
    """Sound is put right only when it has been out of step for a while, and not for a slow turn."""
    done, recent = 0, deque[int](maxlen=_DRIFT_TURNS)
    for until, samples in (line for line in lines if isinstance(line, Heard)):
        recent.append(round((until - start) * microphone.RATE) - len(samples) - done)
        amiss = min(recent, key=abs) if done else recent[-1]
        if not done or abs(amiss) > _DRIFT_S * microphone.RATE:
            yield from _silence(amiss)
            done, samples = done + max(amiss, 0), samples[max(-amiss, 0) :]
            recent.extend([0] * (amiss > 0))
        done += len(samples)
        yield samples


def _silence(samples: int) -> Iterator[Floats]:
    """A laptop that sleeps in a take leaves hours of it."""
    return (np.zeros(min(samples - n, _BLOCK), np.float32) for n in range(0, samples, _BLOCK))


def _with_speech(
    clip: ClipData, said: list[tuple[float, Timeline]], sounds: Iterable[Floats]
) -> ClipData:
    if not said:
        return clip
    at, parts, rate = said[0][0], [], voices.RATE

    def placed() -> Iterator[Floats]:
        done = 0
        for (start, timeline), samples in zip(said, sounds, strict=True):
            # The device's clock and the loop's drift apart, so neighbours can seem to overlap.
            gap = max(round((start - at) * rate) - done, 0)
            begins = (done + gap) / rate
            if (seconds := min(timeline.seconds, float(clip.t[-1]) - at - begins)) > 0:
                parts.append((begins, cut(timeline, seconds)))
                yield from _silence(gap)
                yield (kept := samples[: round(seconds * rate)])
                done += gap + len(kept)

    draft = write_temporary_wav(placed(), rate)
    return dubbed(clip, joined(parts), at, draft.path, 0.0, draft) if parts else clip
