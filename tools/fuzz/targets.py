"""Each parser's sound inputs, how to damage them, and using all that it lets through."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import puppet
from puppet.avatar import pose_figure
from puppet.engine.mixer import mix
from puppet.errors import PuppetError
from puppet.links.protocols import PROTOCOLS
from puppet.mpeg4 import EXPRESSIONS, VISEMES, Frame, duration
from puppet.render import View, offscreen_stage
from puppet.rigging.opening import open_avatar
from puppet.studio.recording.entries import Heard, Performed, entries
from puppet.studio.recording.rebuild import rebuilt
from puppet.vision.expression import FaceReader
from puppet.vision.expression.ranges import shown_examples
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.profile import load_profile
from tools.fuzz import damage

_DATA = Path(__file__).parents[2] / "tests/data"
_POSE = Frame(EXPRESSIONS["happy"] + VISEMES["aa"])
_LONGEST_EXPORT_S = 600  # an export's time rightly follows the clip's length
_IFACIALMOCAP = b"eyeBlink_R-100|jawOpen-40|=head#-10.5,20,5,0,0,0|rightEye#0,8,0|leftEye#0,8,0|"


class Target(NamedTuple):
    seed: bytes
    suffix: str
    damage: Callable[[bytes, Random], bytes]
    use: Callable[[Path], None]


def targets(shared: Path, folder: Path) -> dict[str, list[Target]]:
    def files(paths: Iterator[Path], *how: Callable[[bytes, Random], bytes]) -> Iterator[Target]:
        for path in sorted(paths):
            use = _avatar if path.suffix in (".vrm", ".glb") else _clip
            content = path.read_bytes()
            if path.suffix in (".fap", ".csv"):
                content = b"".join(content.splitlines(keepends=True)[:41])
            yield from (Target(content, path.suffix, each, use) for each in how)

    spoken = puppet.say("[happy] Hello there", voice="espeak")
    spoken.data = replace(spoken.data, others=(spoken.data,), trim=(0.1, 0.6))
    spoken.save(folder / "spoken.json")
    clips = [folder / "spoken.json", _DATA / "clip-format-1.json"]
    avatars = [*shared.glob("data/avatars/*.vrm"), _DATA / "rig-format-1.glb"]
    avatars.append(shared / "data/avatars/brunette-t.glb")
    text = damage.damaged_text, damage.damaged_text, damage.damaged_bytes
    profile, take = (_DATA / name for name in ("profile-format-1.json", "take-format-1.unfinished"))
    return {
        "clips": [*files(iter(clips), damage.damaged_json)],
        "fap": [*files(shared.glob("data/fap/*.fap"), *text)],
        "csv": [*files(shared.glob("data/livelink/*.csv"), *text)],
        "avatars": [*files(iter(avatars), damage.damaged_glb)],
        "profiles": [Target(profile.read_bytes(), ".json", damage.damaged_json, _profile)],
        "takes": [Target(take.read_bytes(), take.suffix, damage.damaged_json_lines, _take)],
        "packets": [*_packets()],
    }


def _clip(path: Path) -> None:
    clip = puppet.load(path)
    clip.save(again := path.with_name("again.json"))
    try:
        assert len(puppet.load(again)) == len(clip)
    except PuppetError as error:
        raise AssertionError(f"a saved clip does not open: {error}") from error
    for suffix in (".fap", ".csv", ".tsv", ".vrma", ".srt", ".wav"):
        if duration(clip.data) < _LONGEST_EXPORT_S:
            with suppress(PuppetError):
                clip.save(path.with_name(f"out{suffix}"))


def _avatar(path: Path) -> None:
    rig = open_avatar(path)
    first = pose_figure(rig, Frame())
    with offscreen_stage(View((16, 16), (0, 0, 0, 1))) as stage:
        stage.draw([figure := pose_figure(rig, _POSE, 0.1, first)])
    assert np.isfinite(figure.joints).all() and np.isfinite(figure.offsets).all()


def _profile(path: Path) -> None:
    profile = load_profile(path)
    shown_examples(profile)
    assert np.isfinite(FaceReader(profile).read(MEAN_SHAPE * (99, -99, -99), 0).values).all()


def _take(path: Path) -> None:
    times = [entry.seconds for entry in entries(path, b"") if isinstance(entry, Performed | Heard)]
    if np.ptp(times or [0]) < _LONGEST_EXPORT_S and (clip := rebuilt(path)) is not None:
        puppet.Clip.of(clip).save(saved := path.with_name("take.json"))
        _clip(saved)


def _packets() -> Iterator[Target]:
    yield Target(_IFACIALMOCAP, "", damage.damaged_text, partial(_packet, "ifacialmocap"))
    for scheme, protocol in PROTOCOLS.items():
        for packet in (
            protocol.encoder("")(_POSE, 0.0, None) if protocol.encoder else [_IFACIALMOCAP]
        ):
            yield Target(packet, "", damage.damaged_bytes, partial(_packet, scheme))


def _packet(scheme: str, path: Path) -> None:
    try:
        frames = PROTOCOLS[scheme].decoder()(path.read_bytes())
    except ValueError as error:
        raise PuppetError(error) from error
    for pose in (mix(frame, {}) for frame in frames):
        assert np.isfinite(pose.faps).all()
        for protocol in PROTOCOLS.values():
            if protocol.encoder:
                protocol.encoder("")(pose, 0.0, None)
