"""Storing a person's resting face from any source, and applying it to clips."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from puppet.api.look import FilePath
from puppet.errors import PuppetError
from puppet.formats import FileKind, blamed_on, check_output
from puppet.formats.file_kinds import identify_file
from puppet.mpeg4 import ClipData, Floats
from puppet.mpeg4.lids import lid_closures
from puppet.mpeg4.neutral import MAX_NEUTRAL_CLOSURE, estimate_neutral, remove_clip_neutral

if TYPE_CHECKING:
    from puppet.vision.tuning import Profile

# A clip's key: false for a device's raw values, and true once a neutral pose is removed.
CALIBRATED_KEY = "calibrated"
_LINK_DURATION_S = 3.0
_LINK_TIMEOUT_S = 30.0
_CLIP_DURATION_S = 30.0
_SOURCE_KINDS = dict.fromkeys(["livelink", "ifacialmocap", "csv"], "phone") | {
    "vmc": "vmc",
    "fap": "fap",
}


def calibrate(
    video: FilePath,
    profile: FilePath,
    *,
    tracker: str = "neural",
    progress: bool = False,
    overwrite: bool = False,
) -> None:
    """Store the resting face in a video, photo, clip or live link. The rest of a profile stays."""
    from puppet.api.clip import READERS, load
    from puppet.links import is_link
    from puppet.vision.profile import load_profile, save_profile
    from puppet.vision.tuning import Profile

    source, path = str(video), Path(profile)
    check_output(path, FileKind.PROFILE, [Path(source)], overwrite)
    with blamed_on(path):
        exists = path.exists() and identify_file(path) == FileKind.PROFILE
    try:
        person = load_profile(path) if exists else Profile()
    except PuppetError as error:
        if not overwrite:
            raise PuppetError(f"{error}. To replace the profile, use --overwrite") from error
        person = Profile()
    if is_link(source):
        from puppet.api.linking import record_link

        clip = record_link(source, _LINK_DURATION_S, _LINK_TIMEOUT_S)
        person = replace(
            person, neutral=_measure_clip(clip, source), neutral_source=classify_source(source)
        )
    elif Path(source).suffix.lower() in READERS:
        clip = load(source).data
        person = replace(
            person,
            neutral=_measure_clip(clip.performed or clip, source),
            neutral_source=classify_source(source) if CALIBRATED_KEY in clip.extras else "clip",
        )
    else:
        from puppet.api.tracking import measure_resting_face

        person = replace(person, rest=measure_resting_face(Path(source), tracker, progress))
    save_profile(person, path, overwrite)


def measure_neutral(poses: Floats, source: str) -> Floats:
    """Return the neutral pose in rows of FAPs. Raise `PuppetError` if they show none."""
    if not len(poses):
        raise PuppetError(f"{source}: no face was found in it")
    neutral = estimate_neutral(poses)
    if lid_closures(neutral).max() > MAX_NEUTRAL_CLOSURE:
        raise PuppetError(f"{source}: the face is not at rest. Look at the screen, with open eyes")
    return neutral


def classify_source(source: str) -> str:
    """Return the kind of device behind a link or a file, or "" if it is not known."""
    scheme, separator, _ = source.strip().lower().partition("://")
    return _SOURCE_KINDS.get(scheme if separator else Path(scheme).suffix[1:], "")


def mark_uncalibrated(clip: ClipData) -> ClipData:
    return replace(clip, extras=clip.extras | {CALIBRATED_KEY: False})


def apply_profile(clip: ClipData, profile: Profile) -> ClipData:
    """Remove the person's neutral pose, at most once, and read expressions by their examples."""
    from puppet.api.driving import as_made_by, driven
    from puppet.vision.expression.ranges import shown_examples

    # A clip without the key may be from a camera, whose resting face is already removed.
    is_calibrated = clip.extras.get(CALIBRATED_KEY, profile.neutral_source != "clip")
    if profile.neutral is not None and not is_calibrated:
        calibrated = remove_clip_neutral(driven(clip, 0.0), profile.neutral)
        clip = driven(replace(calibrated, extras=clip.extras | {CALIBRATED_KEY: True}), clip.drive)
    return as_made_by(clip, shown_examples(profile))


def _measure_clip(clip: ClipData, source: str) -> Floats:
    is_early = clip.t <= clip.t[clip.face.argmax()] + _CLIP_DURATION_S
    return measure_neutral(clip.values[clip.face & is_early], source)
