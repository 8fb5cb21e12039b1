"""Motion cloning: learning what a shape is for from how it moves the feature points."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from puppet.avatar.rig import offset_rows
from puppet.avatar.shapes.names import words
from puppet.avatar.shapes.shape import Shape
from puppet.mpeg4 import CHANNELS, DIRECTIONS, INDEX, Floats, channel_units, fapu_distances
from puppet.mpeg4.lids import LOWER_LIDS, lid_closures
from puppet.mpeg4.lips import lip_gaps

_SKULL = ("9.6", "9.7", "9.12", "10.9", "10.10", "11.2", "11.3")
_RESHAPES_SKULL = 0.45  # of its largest move. Such a morph makes another person, not an expression
_LEAST_MOVE = 0.012  # in eye separations
_BACK_WITH_JAW = 0.6
_A_BLINK, _WIDE, _A_SQUINT = 0.45, -0.08, 90


def measured_faps(points: Mapping[str, Floats], moves: Mapping[str, Floats]) -> Floats:
    """Return the FAPs that move a face's feature points by this much."""
    along = [
        moves[fap.point] @ DIRECTIONS[fap.motion]
        if fap.point in moves and fap.motion in DIRECTIONS
        else 0
        for fap in CHANNELS
    ]
    faps = np.array(along) / channel_units(fapu_distances(points))
    np.maximum(faps, 0, out=faps, where=[fap.one_way for fap in CHANNELS])
    # The jaw carries the chin and the lower lip with it.
    faps[INDEX["depress_chin"]] += faps[INDEX["open_jaw"]]
    faps[INDEX["push_b_lip"]] += (
        _BACK_WITH_JAW * faps[INDEX["open_jaw"]] - faps[INDEX["thrust_jaw"]]
    )
    return faps


def cloned(
    shapes: list[Shape], points: Mapping[str, Floats], vertices: Mapping[str, int]
) -> dict[str, Shape]:
    """Return a role for each shape that is of use. Those for the lids take ARKit's names."""
    rows = offset_rows(np.array(list(vertices.values())))
    least, skull = _LEAST_MOVE * fapu_distances(points)["ES"], np.isin(list(vertices), _SKULL)
    measured, hidden = [], []
    for shape in shapes:
        moves = shape.offsets[rows].toarray().reshape(-1, 3)
        sizes = np.linalg.norm(moves, axis=1)
        if sizes.max() < least:
            hidden.append(shape)
        elif sizes[skull].max() < _RESHAPES_SKULL * sizes.max():
            faps = measured_faps(points, dict(zip(vertices, moves, strict=True)))
            measured.append(replace(shape, faps=faps))

    roles = _lid_roles(measured)
    taken = {shape.name for shape in roles.values()}
    for shape in measured:
        # The fit leaves the lids alone, so it must not be given shapes that move them.
        if shape.name not in taken and abs(lid_closures(_faps(shape))).max() < _A_BLINK:
            roles[f"cloned {len(roles)}"] = _with_teeth(shape, hidden)
    return roles


def _lid_roles(shapes: list[Shape]) -> dict[str, Shape]:
    shapes = [shape for shape in shapes if abs(lip_gaps(_faps(shape))).max() < 60]
    if not shapes:
        return {}
    faps = np.array([_faps(shape) for shape in shapes]).T
    (left, right), lower = lid_closures(faps.T).T, faps[LOWER_LIDS]
    besides = abs(faps[[fap.region != "eyes" for fap in CHANNELS]]).max(axis=0)
    # Of the shapes that shut an eye, a blink is the one that does the least else.
    plain = 1 / (1 + (besides + abs(lower).max(axis=0) / 3) / 50)
    scores = {"blink": (np.minimum(left, right) - _A_BLINK) * plain}
    for side, own, other, rise in (
        ("Left", left, right, lower[0]),
        ("Right", right, left, lower[1]),
    ):
        alone = abs(other) < abs(own) / 2
        scores[f"eyeBlink{side}"] = (own.clip(None, 1) - _A_BLINK) * alone * plain
        scores[f"eyeWide{side}"] = (_WIDE - own) * (alone & (besides < 40))
        scores[f"eyeSquint{side}"] = (rise - _A_SQUINT) * (
            alone & (own < _A_BLINK) & (besides < 40)
        )
    return {
        role: replace(shapes[s.argmax()], faps=None) for role, s in scores.items() if s.max() > 0
    }


def _with_teeth(shape: Shape, hidden: list[Shape]) -> Shape:
    """Teeth move no point of the skin, but their morphs are named after the lips' own."""
    own = words(shape.name.rpartition(".")[2])
    for other in hidden:
        name = words(other.name.rpartition(".")[2])
        if own and own in (name[1:], name[:-1]):
            shape = replace(shape, offsets=shape.offsets + other.offsets)
    return shape


def _faps(shape: Shape) -> Floats:
    assert shape.faps is not None
    return shape.faps
