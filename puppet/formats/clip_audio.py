"""A clip's audio file: which one a clip may read, and storing it beside the clip."""

import hashlib
import json
import mmap
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from puppet.errors import PuppetError
from puppet.formats.file_kinds import FileKind
from puppet.formats.files import blamed_on, free_name
from puppet.formats.outputs import copy_permissions, write_atomically
from puppet.mpeg4 import ClipData, duration
from puppet.mpeg4.clip import AudioReference

DIGEST_KEY = "sound_sha256"
_DURATION_TOLERANCE_S = 0.5
_STUDIO_AUDIO_NAME = re.compile(r"take-\d{4}-\d\d-\d\d-\d{6}(-\d+)*\.wav")
_JSON_STRING = re.compile(rb'\s*"(?:[^"\\]|\\.)*"')


def compute_digest(path: Path) -> str:
    with blamed_on(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def resolve_audio(clip: ClipData, clip_path: Path) -> ClipData:
    """Attach the file that the clip's `audio_reference` names, if it came with the clip."""
    if (reference := clip.audio_reference) is None:
        return clip
    name = Path(reference.name).name  # only the clip's own directory is ever read
    audio_path = clip_path.resolve().parent / name
    try:
        if not audio_path.is_file():
            problem = "is not beside it"
        elif reference.digest:
            problem = "" if compute_digest(audio_path) == reference.digest else "has changed"
        elif name == reference.name.removeprefix("./") and _fits_clip(audio_path, clip, clip_path):
            problem = ""
        else:
            problem = "may not belong to it"
    except OSError, PuppetError:
        problem = "cannot be read"
    if problem:
        quoted_name = reference.name if reference.name.isprintable() else ascii(reference.name)
        message = (
            f"The sound of {clip_path.name}, {quoted_name}, {problem}. To attach a recording:"
            f" puppet export {clip_path.name} --sound FILE -o {clip_path.name}"
        )
        return replace(clip, audio_reference=reference._replace(problem=message))
    return replace(clip, sound=audio_path, audio_reference=reference if reference.digest else None)


def _fits_clip(audio_path: Path, clip: ClipData, clip_path: Path) -> bool:
    """Judge a file with no digest: a shared directory, such as Downloads, holds private ones."""
    if audio_path.is_symlink():
        return False
    if re.fullmatch(rf"{re.escape(clip_path.stem)}(-\d+)?\.wav", audio_path.name):
        return True
    if _STUDIO_AUDIO_NAME.fullmatch(audio_path.name):
        return True
    from puppet.formats.sound import check_sound

    facts = check_sound(audio_path)
    return not facts.seconds or abs(facts.seconds - duration(clip)) <= _DURATION_TOLERANCE_S


def attach_audio(clip: ClipData, audio_path: Path) -> ClipData:
    """Give a clip a recording of the user's choice, on the clock of the one that it named."""
    from puppet.formats.sound import check_sound

    facts, reference = check_sound(audio_path), clip.audio_reference
    # Audio that Puppet stores starts at zero, and a source file may start later.
    names_source = not reference.digest if reference else clip.sound is not None
    offset_s = 0.0 if names_source else facts.start
    return replace(
        clip,
        sound=audio_path.resolve(),
        sound_start=clip.sound_start + offset_s,
        sound_draft=None,
        audio_reference=None,
    )


def copy_source_audio(clip: ClipData) -> ClipData:
    """Return the clip with a private copy of any audio that is still in a user's own file."""
    if clip.sound is None or clip.sound_draft or clip.audio_reference:
        return clip
    from puppet.formats.sound import extract_audio

    try:
        audio, start_s = extract_audio(clip.sound, clip.sound_start + float(clip.t[-1]))
    except PuppetError as error:  # the motion took far longer to make, and is kept
        reference = AudioReference(
            clip.sound.name, problem=f"Its sound could not be copied: {error}"
        )
        return replace(
            clip, sound=None, audio_reference=reference, sources=(*clip.sources, clip.sound)
        )
    return replace(
        clip,
        sound=audio.path,
        sound_start=clip.sound_start - start_s,
        sound_draft=audio,
        sources=(*clip.sources, clip.sound),
    )


def verify_audio(clip: ClipData) -> ClipData:
    """Detach stored audio that has been removed or replaced since the clip was read."""
    if not (clip.sound and clip.audio_reference):
        return clip
    return resolve_audio(replace(clip, sound=None), clip.path or clip.sound)


@contextmanager
def store_audio(
    clip: ClipData, clip_path: Path, reserved_paths: Collection[Path] = ()
) -> Iterator[ClipData]:
    """Yield the clip as it must be written to `clip_path`, and then store its audio beside it.

    The audio replaces only that of the clip which is being replaced, and only if no other clip
    names it. It takes none of `reserved_paths`.
    """
    clip_path, clip = clip_path.resolve(), copy_source_audio(clip)
    reserved_paths = [path.resolve() for path in reserved_paths]
    previous_path = find_stored_audio(clip_path)
    is_disposable = previous_path is not None and not (
        is_shared(previous_path, clip_path) or _is_locked(clip_path) or _is_locked(previous_path)
    )
    with ExitStack() as exit_stack:
        if clip.sound:
            digest = compute_digest(clip.sound)
            reusable_path = None if previous_path in reserved_paths else previous_path
            if reusable_path and compute_digest(reusable_path) == digest:
                path = reusable_path
            else:
                if is_disposable and reusable_path and reusable_path.suffix == clip.sound.suffix:
                    path = reusable_path
                else:
                    preferred_path = clip_path.with_suffix(clip.sound.suffix)
                    path = exit_stack.enter_context(
                        _claim_free_name(preferred_path, reserved_paths)
                    )
                    copy_permissions(clip_path, path)
                temporary_path = exit_stack.enter_context(
                    write_atomically(path, FileKind.RECORDING, overwrite=True, exact_name=True)
                )
                shutil.copyfile(clip.sound, temporary_path)
            reference = AudioReference(path.name, digest)
            clip = replace(clip, sound=path, sound_draft=None, audio_reference=reference)
        elif clip.audio_reference and clip_path != clip.path:
            name = PureWindowsPath(clip.audio_reference.name).name  # reveal no directory names
            clip = replace(clip, audio_reference=clip.audio_reference._replace(name=name))
        yield replace(clip, path=clip_path)
    if is_disposable and previous_path and previous_path != clip.sound:
        with suppress(OSError):
            previous_path.unlink()


def find_stored_audio(clip_path: Path) -> Path | None:
    """Return the audio that Puppet stored for a clip. A user's own file is never returned."""
    with suppress(OSError, ValueError, PuppetError):
        with _map_file(clip_path) as content:
            name, digest = (_find_string(content, key) for key in ("sound", DIGEST_KEY))
        if digest and (path := clip_path.resolve().with_name(name)).is_file():
            return path if compute_digest(path) == digest else None
    return None


def is_shared(audio_path: Path, clip_path: Path) -> bool:
    """Say whether another clip in its directory, such as a copy of `clip_path`, names this file."""
    for path in audio_path.parent.glob("*.json", case_sensitive=False):
        with suppress(OSError, ValueError), _map_file(path) as content:
            if _find_string(content, "sound") == audio_path.name and path.name != clip_path.name:
                return True
    return False


def _find_string(content: mmap.mmap, key: str) -> str:
    """Return the last text value of a key, without parsing what may be a gigabyte of JSON."""
    index = content.rfind(f'"{key}":'.encode())
    match = _JSON_STRING.match(content, index + len(key) + 3) if index >= 0 else None
    return json.loads(match[0]) if match else ""


@contextmanager
def _map_file(path: Path) -> Iterator[mmap.mmap]:
    if not path.is_file():  # opening a pipe would block
        raise FileNotFoundError(path)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


@contextmanager
def _claim_free_name(path: Path, reserved_paths: Collection[Path]) -> Iterator[Path]:
    """Yield a free name like `path`, which no other process can then take."""
    taken_paths = [*reserved_paths]
    with blamed_on(path):
        while True:
            taken_paths.append(claimed_path := free_name(path, taken_paths))
            with suppress(FileExistsError):
                claimed_path.touch(exist_ok=False)
                break
    try:
        yield claimed_path
    except BaseException:
        claimed_path.unlink(missing_ok=True)
        raise


def _is_locked(path: Path) -> bool:
    """On Windows, a file that another program has open cannot be replaced."""
    try:
        path.rename(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
