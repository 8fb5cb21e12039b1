"""Learning how one person makes each expression, from a folder of their takes."""

import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from puppet.api.calibration import apply_profile
from puppet.api.clip import READERS, load
from puppet.api.look import FilePath
from puppet.api.progress import progress_bar
from puppet.emotion.lessons import example_of
from puppet.errors import PuppetError
from puppet.formats import FileKind, blamed_on, check_output
from puppet.mpeg4 import EMOTIONS, NEUTRAL, ClipData
from puppet.vision.expression.ranges import shown_examples
from puppet.vision.profile import MAX_EXAMPLES, load_profile, save_profile
from puppet.vision.recordings import resting_face, track_recording
from puppet.vision.sources import VideoFile
from puppet.vision.tracker import make_locator
from puppet.vision.tuning import Profile

if TYPE_CHECKING:
    from puppet.emotion.personal import Report

_ALSO = {
    "joy": "happy", "happiness": "happy", "sadness": "sad", "anger": "angry", "afraid": "fear",
    "fearful": "fear", "disgusted": "disgust", "surprised": "surprise",
}  # fmt: skip
_NOT_TAKES = (".wav", ".flac", ".srt", ".txt")  # which lie beside clips


def learn(
    folder: FilePath, profile: FilePath, *, tracker: str = "neural", progress: bool = False
) -> Report:
    """Store the expressions in files named like happy-1.mp4. Each replaces those of its name."""
    takes, path = _takes(Path(folder)), Path(profile)
    check_output(path, FileKind.PROFILE, takes)
    person = load_profile(path) if path.exists() and path.stat().st_size else Profile()
    videos = [take for take in takes if take.suffix.lower() not in READERS]
    locator = make_locator(tracker) if videos else None
    if locator and person.rest is None:
        # In a take that holds one expression throughout, that would be taken for the resting face.
        if not (calm := [video for video in videos if takes[video] == NEUTRAL]):
            raise PuppetError(
                f"{folder}: add a take of your resting face, such as neutral-1.mp4, or run"
                f" `puppet calibrate` to {path} first"
            )
        person = replace(person, rest=resting_face(calm[0], VideoFile(calm[0]), locator))

    def performance(take: Path) -> ClipData:
        if locator is None or take not in videos:
            clip = apply_profile(load(take).data, replace(person, examples=()))
            if not clip.face.any():
                raise PuppetError(f"{take}: no face was found in it")
            return clip.performed or clip
        return track_recording(take, VideoFile(take), locator, 1, replace(person, gains={}), False)

    examples = [old for old in person.examples if old.emotion not in takes.values()]
    with progress_bar("Learning", len(takes), progress) as bar:
        for take, emotion in takes.items():
            examples.append(example_of(emotion, performance(take)))
            bar.update()
    person = replace(person, examples=tuple(examples))
    if {example.emotion for example in examples} == {NEUTRAL}:
        raise PuppetError(f"{folder}: it has only neutral takes. Add one such as happy-1.mp4")
    from puppet.emotion.personal import report  # late, so that a fault above is told at once

    result = report(shown_examples(person))
    save_profile(person, path)
    return result


def _takes(folder: Path) -> dict[Path, str]:
    """Return each take's emotion, by its file."""
    with blamed_on(folder):
        paths = sorted(p for p in folder.iterdir() if p.is_file() and not p.name.startswith("."))
    words = {
        path: re.split(r"[^a-z]", path.stem.lower())[0]
        for path in paths
        if path.suffix.lower() not in _NOT_TAKES
    }
    takes = {
        path: name for path, word in words.items() if (name := _ALSO.get(word, word)) in EMOTIONS
    }
    if not takes:
        raise PuppetError(
            f"{folder}: no file is named like happy-1.mp4, for any of {', '.join(EMOTIONS)}"
        )
    if len(takes) > MAX_EXAMPLES:
        raise PuppetError(f"{folder}: it has more than {MAX_EXAMPLES} takes")
    if others := [path.name for path in words if path not in takes]:
        listed = ", ".join(others[:5]) + " and more" * (len(others) > 5)
        warnings.warn(f"{folder}: left out, as not named for an emotion: {listed}", stacklevel=3)
    return takes
