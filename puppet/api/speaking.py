"""Making clips of speech: from text, and from recordings."""

import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from puppet.api.clip import Clip, load
from puppet.api.look import FilePath, Look
from puppet.api.progress import Progress, progress_bar
from puppet.errors import PuppetError
from puppet.formats.clip_audio import compute_digest, copy_source_audio, verify_audio
from puppet.formats.wav import write_temporary_wav
from puppet.mpeg4 import DEFAULT_RATE, ClipData, Floats, trimmed
from puppet.speech import espeak
from puppet.speech.clips import speech_clip, speech_over
from puppet.speech.script import Pronunciations, read_pronunciations, read_script
from puppet.speech.timeline import Timeline, joined
from puppet.speech.utterance import Manner, utter
from puppet.speech.voices import RATE, choose_voice, list_voices, open_voice

MAX_HOURS = 6
Spellings = Pronunciations | Mapping[str, str] | FilePath | None


def say(
    text: str,
    *,
    voice: str | None = None,
    rate: float = 1.0,
    volume: float = 1.0,
    pronounce: Spellings = None,
    over: Clip | FilePath | None = None,
    at: float = 0.0,
    fps: float | Fraction | None = None,
    progress: Progress = False,
) -> Clip:
    """Return a clip in which the head says this, with its sound."""
    manner, placing = Manner(rate, volume), _Placing(over, at, fps)
    parts, spoken = read_script(text, pronunciations(pronounce)), []
    _check_length(sum(part.silence_s for part in parts), "the speech")
    speaker, notice = open_voice(choose_voice(voice))

    def sounds() -> Iterator[Floats]:
        done = 0
        for part in parts:
            utterance = utter(speaker, part, manner)
            spoken.append((done / RATE, utterance.timeline))
            done += len(utterance.samples)
            _check_length(done / RATE, "the speech")
            bar.update()
            yield utterance.samples

    with closing(speaker), progress_bar("Speaking", len(parts), progress) as bar:
        draft = write_temporary_wav(sounds(), RATE)
    timeline = joined(spoken)
    if not timeline.phones:
        raise PuppetError("there is nothing to say: the voice has no sound for any of the text")
    if notice:
        warnings.warn(notice, stacklevel=2)
    return placing.clip(timeline, draft.path, 0.0, draft)


def lipsync(
    audio: FilePath,
    *,
    text: str | Path | None = None,
    language: str = espeak.DEFAULT_LANGUAGE,
    pronounce: Spellings = None,
    over: Clip | FilePath | None = None,
    at: float = 0.0,
    fps: float | Fraction | None = None,
    progress: Progress = False,
) -> Clip:
    """Return a clip in which the head mouths a recording. `text` is its words, or their `Path`."""
    from puppet.formats.damage import is_cut_short
    from puppet.formats.sound import check_sound, read_samples
    from puppet.formats.text import read_text
    from puppet.speech.hearing import HEARING_RATE, listen, read_transcript

    path, placing = Path(audio), _Placing(over, at, fps)
    facts = check_sound(path)
    _check_length(facts.seconds, str(path))
    text = read_text(text) if isinstance(text, Path) else text
    transcript = None if text is None else read_transcript(text, pronunciations(pronounce))

    def sounds() -> Iterator[Floats]:
        blocks = read_samples(path, facts.start, None, HEARING_RATE, min(facts.channels, 2))
        for second, sides in enumerate(blocks):
            _check_length(second, str(path))
            bar.update(min(1, max(facts.seconds - bar.n, 0)))
            # A miswired cable puts the sides out of phase, and their sum is silence.
            yield sides[0] if sides.mean(0).std() < 0.3 * sides[0].std() else sides.mean(0)

    with progress_bar("Listening", facts.seconds, progress) as bar:
        timeline = listen(sounds(), transcript, language)
        if transcript and timeline.phones and not timeline.captions:
            warnings.warn(
                f"{path}: the transcript does not match it, and is not used", stacklevel=2
            )
            bar.reset()
            timeline = listen(sounds(), None, language)
    if not timeline.seconds:
        raise PuppetError(f"{path}: it has no sound that can be decoded")
    if is_cut_short(facts.start + timeline.seconds, facts.seconds):
        # Not refused, since some formats only guess at their length.
        place = f"{timeline.seconds:.1f} of {facts.seconds:.1f} seconds"
        warnings.warn(f"{path}: its sound ends after {place}. Is it cut off?", stacklevel=2)
    if not timeline.phones:
        warnings.warn(f"{path}: no speech was heard in it, so the mouth stays shut", stacklevel=2)
    clip = placing.clip(timeline, path.resolve(), facts.start, None).data
    return Clip.of(copy_source_audio(clip))


def voices() -> dict[str, str]:
    """Return what each name for `voice` is."""
    return dict(list_voices())


def pronunciations(given: Spellings) -> Pronunciations:
    if isinstance(given, Pronunciations):
        return given
    if given is None or isinstance(given, Mapping):
        return Pronunciations(given)
    return read_pronunciations(Path(given))


def _check_length(seconds: float, what: str) -> None:
    if seconds > MAX_HOURS * 3600:
        raise PuppetError(f"{what} is longer than {MAX_HOURS} hours. Do it in parts")


class _Placing:
    """Where speech goes: in a clip of its own, or over a take. Checked before any work."""

    def __init__(
        self, over: Clip | FilePath | None, at: float, fps: float | Fraction | None
    ) -> None:
        if at and over is None:
            raise PuppetError(
                "`at` is a time in a take, so it needs `over`. To wait, use [pause 2]"
            )
        if not (math.isfinite(at) and 0 <= at <= MAX_HOURS * 3600):
            raise PuppetError(f"at {at:g}: it must be from 0 to {MAX_HOURS * 3600} seconds")
        self._take = None if over is None else (over if isinstance(over, Clip) else load(over)).data
        self._at, self._rate = at, Look(fps=fps).rate or DEFAULT_RATE

    def clip(self, timeline: Timeline, sound: Path, start: float, draft: object) -> Clip:
        if self._take is None:
            clip = speech_clip(timeline, self._rate)
            return Clip.of(replace(clip, sound=sound, sound_start=start, sound_draft=draft))
        return Clip.of(dubbed(self._take, timeline, self._at, sound, start, draft))


def dubbed(
    take: ClipData, timeline: Timeline, at: float, sound: Path, start: float, draft: object
) -> ClipData:
    """Return a take with speech over it, whose sound is in a file from `start`."""
    take = verify_audio(take)
    if take.audio_reference and take.audio_reference.problem:
        warnings.warn(take.audio_reference.problem, stacklevel=1)
    clip, begins = speech_over(take, timeline, at), float(trimmed(take).t[0]) + at
    clip = replace(clip, sources=(*take.sources, *filter(None, [take.sound])))
    speech = replace(
        clip, sound=sound, sound_start=start - begins, sound_draft=draft, audio_reference=None
    )
    # Lips may be redone from the take's own sound, which must not then be heard twice.
    if take.sound is None:
        return speech
    if draft is None and _has_same_audio(take, speech):
        return replace(clip, sources=(*clip.sources, sound))
    from puppet.speech.soundtrack import with_both_sounds

    mixed = with_both_sounds(take, speech, timeline, begins)
    return replace(mixed, sources=(*clip.sources, sound))


def _has_same_audio(take: ClipData, speech: ClipData) -> bool:
    """Say whether both play one recording at the same time. The take may hold a copy of it."""
    if take.sound != speech.sound:
        take, speech = copy_source_audio(take), copy_source_audio(speech)
    assert take.sound and speech.sound
    return abs(take.sound_start - speech.sound_start) < 0.1 and (
        take.sound == speech.sound or compute_digest(take.sound) == compute_digest(speech.sound)
    )
