"""A person's stored resting face, ranges and expressions."""

import json
from pathlib import Path

import numpy as np

from puppet.errors import PuppetError
from puppet.formats import FileKind, naming, numbers, read_json, write_atomically
from puppet.mpeg4 import EMOTIONS, NAMES, NEUTRAL, Example, Floats
from puppet.vision.expression.displacement import rest_units
from puppet.vision.expression.ranges import FEATURES, LEAST_GAIN, MOST_GAIN
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.shape import POINTS, Shape
from puppet.vision.tuning import Profile

FORMAT = 1
MAX_BYTES = 16 * 2**20
MAX_EXAMPLES, _MAX_FRAMES = 200, 20  # takes learned at once, and frames in each
_FURTHEST_FROM_MEAN = 0.5  # in eye-corner spans
_LEAST_OF_MEAN_FAPU = 0.38


def is_restful(face: Shape) -> bool:
    """Say whether FAPs can be measured from this face. They cannot from one with shut eyes."""
    too_small = rest_units(face) < rest_units(MEAN_SHAPE) * _LEAST_OF_MEAN_FAPU
    return not too_small.any() and bool(np.abs(face - MEAN_SHAPE).max() < _FURTHEST_FROM_MEAN)


def save_profile(profile: Profile, path: Path, overwrite: bool = False) -> None:
    content: dict[str, object] = {"format": FORMAT}
    if profile.rest is not None:
        content["rest"] = dict(zip(POINTS, profile.rest[:, :2].round(5).tolist(), strict=True))
    content |= {"head": profile.head} if any(profile.head) else {}
    content |= {"ranges": profile.gains} if profile.gains else {}
    content |= {"examples": [*map(_entry, profile.examples)]} if profile.examples else {}
    if profile.neutral is not None:
        values = zip(NAMES, profile.neutral.round(3).tolist(), strict=True)
        content["neutral"] = {name: value for name, value in values if value}
        content |= {"neutral_source": profile.neutral_source} if profile.neutral_source else {}
    with write_atomically(path, FileKind.PROFILE, overwrite) as draft:
        draft.write_text(json.dumps(content) + "\n")


def load_profile(path: Path) -> Profile:
    content = read_json(path, "profile", FORMAT, MAX_BYTES)
    stored, ranges = content.get("rest"), content.get("ranges", {})
    if not (
        isinstance(stored, dict) or (stored is None and content.keys() & {"examples", "neutral"})
    ):
        raise PuppetError(
            f'{path}: not a profile: it has no "rest". Make one with `puppet calibrate`'
        )
    rest = MEAN_SHAPE.copy()
    with naming(path):
        examples = _examples(content.get("examples", []))
        neutral = _read_neutral(content["neutral"]) if "neutral" in content else None
        if stored is not None:
            rest[:, :2] = [
                numbers(f"resting point {name}", stored.get(name), (2,)) for name in POINTS
            ]
        pitch, yaw = numbers('"head"', content.get("head", [0, 0]), (2,)).tolist()
        if not isinstance(ranges, dict):
            raise PuppetError('"ranges" must be an object of names and their gains')
        gains = {
            n: float(numbers(f"the range of {n}", ranges[n], ())) for n in FEATURES if n in ranges
        }
        if not all(LEAST_GAIN <= gain <= MOST_GAIN for gain in gains.values()):
            raise PuppetError(f'each of "ranges" must be from {LEAST_GAIN} to {MOST_GAIN}')
    if not is_restful(rest):
        raise PuppetError(f"{path}: its resting points do not make a face. Calibrate again")
    source = str(content.get("neutral_source", ""))
    return Profile(None if stored is None else rest, (pitch, yaw), gains, examples, neutral, source)


def _read_neutral(table: object) -> Floats:
    if not (isinstance(table, dict) and {*table} <= {*NAMES}):
        raise PuppetError('"neutral" must be an object of FAP names and their values')
    return np.array([numbers(f"neutral {name}", table.get(name, 0), ()) for name in NAMES])


def _entry(example: Example) -> dict[str, object]:
    columns = zip(NAMES, example.poses.T + 0.0, strict=True)
    faps = {name: column.tolist() for name, column in columns if column.any()}
    return {"emotion": example.emotion, "frames": len(example.poses), "faps": faps}


def _examples(entries: object) -> tuple[Example, ...]:
    if not (isinstance(entries, list) and len(entries) <= len(EMOTIONS) * MAX_EXAMPLES):
        raise PuppetError(f'"examples" must be a list of up to {len(EMOTIONS) * MAX_EXAMPLES}')
    examples = []
    for entry in entries:
        match entry:
            case {"emotion": str(emotion), "frames": int(count), "faps": dict(faps)} if (
                emotion in EMOTIONS and 0 < count <= _MAX_FRAMES and {*faps} <= {*NAMES}
            ):
                columns = [numbers(name, faps.get(name, [0] * count), (count,)) for name in NAMES]
                examples.append(Example(emotion, np.column_stack(columns)))
            case _:
                raise PuppetError(
                    f'example {len(examples) + 1} needs an "emotion", up to {_MAX_FRAMES}'
                    ' "frames", and their "faps"'
                )
    if examples and {example.emotion for example in examples} == {NEUTRAL}:
        raise PuppetError('its "examples" are all neutral')
    return tuple(examples)
