"""Writing a clip to files. Each name's extension picks its format."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from puppet.api.baking import steady_rate, with_weights_baked
from puppet.api.driving import with_emotions
from puppet.api.progress import Progress
from puppet.api.scene import Scene
from puppet.emotion.reading import current_emotions
from puppet.errors import PuppetError
from puppet.formats import FileKind, blamed_on, check_output, write_atomically, write_clip
from puppet.formats.clip_audio import find_stored_audio, store_audio, verify_audio
from puppet.formats.fap import write_fap
from puppet.formats.frame_names import find_existing_frames, get_display_path, is_sequence
from puppet.formats.livelink_csv import write_livelink
from puppet.formats.rhubarb import write_cues
from puppet.mpeg4 import ClipData, checksum, duration, frame_rate, trimmed, with_both_contours
from puppet.mpeg4.clip import has_key_poses
from puppet.mpeg4.resampling import resampled

PICTURES = (".mp4", ".webm", ".gif", ".png")
MOTIONS = (".fap", ".csv", ".glb", ".vrma", ".tsv")  # each holds one face
EXTENSIONS = (".json", *PICTURES, *MOTIONS, ".wav", ".srt")


def check_outputs(
    outputs: Sequence[Path],
    scene: Scene,
    inputs: Iterable[Path | None] = (),
    overwrite: bool = False,
) -> None:
    """Raise now for anything that would stop the export after a long wait."""
    inputs = [*inputs, *scene.look.files]
    # A clip that is replaced gives up its audio, or stores it under another name.
    has_wav = any(path.suffix.lower() == ".wav" for path in outputs)
    released_paths = {find_stored_audio(p) for p in outputs if has_wav and is_clip_path(p)}
    for path in outputs:
        extension = path.suffix.lower()
        if extension not in EXTENSIONS:
            raise PuppetError(
                f"{path}: cannot write this kind of file. Use {', '.join(EXTENSIONS)}"
            )
        if path.resolve() in released_paths:
            continue
        kind = FileKind.CLIP if extension == ".json" else FileKind.EXPORT
        check_output(get_display_path(path), kind, inputs, overwrite)
        with blamed_on(path):
            frame_paths = find_existing_frames(path).values() if is_sequence(path) else ()
        for frame_path in frame_paths:
            check_output(frame_path, kind, inputs, overwrite)
        if extension == ".mp4" and any(side % 2 for side in scene.look.size):
            raise PuppetError(f"{path}: an .mp4 needs an even width and height")
        if extension == ".mp4" and not scene.opaque:
            raise PuppetError(f"{path}: an .mp4 cannot be transparent. Use .webm or .png")


def export(
    clip: ClipData,
    outputs: Sequence[Path],
    scene: Scene,
    progress: Progress = False,
    overwrite: bool = False,
    on_written: Callable[[Path], object] = lambda _: None,
) -> None:
    """Write each output that can be written, and then raise `PuppetError` for any others."""
    failures: dict[Path, PuppetError] = {}
    picture_paths, clip = [], verify_audio(clip)
    # A rate that is asked for beside other formats is theirs: the clip stays a complete master.
    json_rate = scene.json_rate if all(map(is_clip_path, outputs)) else None
    # The clip goes first, since the others can be made again from it.
    for path in sorted(dict.fromkeys(outputs), key=lambda path: not is_clip_path(path)):
        try:
            check_outputs([path], scene, [clip.sound, *clip.sources], overwrite)
            if path.suffix.lower() in PICTURES:
                picture_paths.append(path)
            elif is_clip_path(path):
                master = _at_rate(clip, json_rate) if json_rate else clip
                stored = _write_json(master, path, outputs, overwrite)
                on_written(path)
                if stored.sound:
                    on_written(path.with_name(stored.sound.name))
                if clip.path == stored.path and clip.audio_reference:  # its audio may have moved
                    clip = replace(clip, sound=stored.sound, audio_reference=stored.audio_reference)
            else:
                with write_atomically(path, FileKind.EXPORT, overwrite) as temporary_path:
                    write = _WRITERS.get(path.suffix.lower(), _write_motion)
                    write(trimmed(clip), path, scene, temporary_path)
                on_written(path)
        except PuppetError as error:
            failures[path] = error
    if picture_paths:
        from puppet.api.filming import film

        failures |= film(trimmed(clip), picture_paths, scene, progress, overwrite)
        for path in picture_paths:
            if path not in failures:
                on_written(get_display_path(path))
    if failures:
        message = "; ".join(dict.fromkeys(map(str, failures.values())))
        if written := [str(get_display_path(path)) for path in outputs if path not in failures]:
            message = f"{message.rstrip('.')}. Saved: {', '.join(written)}"
        raise PuppetError(message) from next(iter(failures.values()))


def is_clip_path(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _write_motion(clip: ClipData, path: Path, scene: Scene, draft: Path) -> None:
    extension = path.suffix.lower()
    if clip.others:
        warnings.warn(f"{path} holds only the first of the clip's faces", stacklevel=1)
    clip = replace(clip, others=(), points={})
    if extension in (".glb", ".vrma"):
        from puppet.api.animating import write_glb, write_vrma

        (write_glb if extension == ".glb" else write_vrma)(clip, scene, draft)
    elif extension == ".fap":
        rate = scene.look.rate or steady_rate(clip)
        write_fap(with_weights_baked(resampled(clip, rate)), rate, draft)
    else:
        if scene.look.rate or (extension == ".tsv" and has_key_poses(clip)):
            clip = resampled(clip, scene.look.rate or frame_rate(clip))
        write = write_livelink if extension == ".csv" else write_cues
        write(with_weights_baked(with_both_contours(clip)), draft)


def _at_rate(clip: ClipData, rate: Fraction) -> ClipData:
    """Its expressions stay as they were read, from more frames or by a person's examples."""
    emotions, result = current_emotions(clip), resampled(clip, rate)
    return replace(result, emotions=emotions._replace(checksum=checksum(result)))


def _write_json(clip: ClipData, path: Path, outputs: Sequence[Path], overwrite: bool) -> ClipData:
    """Return the clip as it is stored, with its audio beside it."""
    with (
        store_audio(clip, path, outputs) as stored,
        write_atomically(path, FileKind.CLIP, overwrite) as temporary_path,
    ):
        write_clip(with_emotions(stored), temporary_path)
    if stored.audio_reference and stored.audio_reference.problem and stored.path != clip.path:
        warnings.warn(f"{path} has no sound. {stored.audio_reference.problem}", stacklevel=1)
    return stored


def _write_sound(clip: ClipData, path: Path, scene: Scene, temporary_path: Path) -> None:
    from puppet.formats.sound import check_sound, read_samples
    from puppet.formats.wav import sign_wav, write_wav

    if clip.sound is None:
        reason = f". {clip.audio_reference.problem}" if clip.audio_reference else ""
        raise PuppetError(f"{path}: the clip has no sound{reason}")
    facts, start = check_sound(clip.sound), clip.sound_start + clip.t[0]
    layout = facts.rate, min(facts.channels, 2)
    write_wav(temporary_path, read_samples(clip.sound, start, duration(clip), *layout), *layout)
    sign_wav(temporary_path)


def _write_captions(clip: ClipData, path: Path, scene: Scene, temporary_path: Path) -> None:
    from puppet.formats.srt import write_srt
    from puppet.speech.timeline import moved, within

    captions = within(moved(clip.captions, -float(clip.t[0])), 0, duration(clip))
    if not captions:
        raise PuppetError(
            f"{path}: the clip has no words. They come from `say`, or from"
            " `lipsync --text` where the text matches"
        )
    write_srt(captions, temporary_path)


_WRITERS = {".wav": _write_sound, ".srt": _write_captions}
