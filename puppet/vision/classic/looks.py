"""Where each step of the cascade looks, and which points it moves."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import face_square
from puppet.vision.classic.edges import PLANES, edge_planes
from puppet.vision.crop import Square, cut, into_crop
from puppet.vision.shape import POINTS, ROW, Image, Shape, part_rows, rows

SHAPE_WEIGHT = 4.0  # against the edges, which sets how freely a fit may use the shape


@dataclass(frozen=True, eq=False)
class Look:
    moved: NDArray[np.intp]
    spans: float  # across its crop, which is centred on the moved points
    size: int  # of the crop, in pixels
    pooling: int  # how many times the planes are halved
    anchors: Floats  # sites x points: each site is a blend of points
    offsets: Floats  # and a step from there, in spans
    each_side: bool = False  # it is for the left, and serves the right in a mirror

    @cached_property
    def middle(self) -> Floats:
        return _mean_of(self.moved)

    @property
    def own(self) -> slice:
        """Where the moved points are in what it sees."""
        return slice(-1 - 3 * len(self.moved), -1)

    @cached_property
    def plane_tops(self) -> Floats:
        return np.arange(PLANES, dtype=np.float32)[:, None] * (self.size >> self.pooling)


def look_square(look: Look, shape: Shape) -> Square:
    x, y, _ = (look.middle @ shape).tolist()
    return face_square(shape, look.spans)._replace(x=x, y=y)


def seen(look: Look, chip: Image, shape: Shape, square: Square) -> Floats:
    """Return the edges at the sites, and then where the moved points are now."""
    if look.size / look.spans < 30:
        crop = cv2.pyrDown(cut(chip, square, 2 * look.size))
    else:
        crop = cut(chip, square, look.size)
    planes = edge_planes(crop.astype(np.float32))
    for _ in range(look.pooling):
        planes = cast(Floats, cv2.pyrDown(planes))
    inside = into_crop(shape, square, look.size)
    sites = (
        look.anchors @ inside[:, :2] + look.offsets * (look.size / look.spans)
    ) / 2**look.pooling
    x, y = sites.T.clip(0, (look.size >> look.pooling) - 1).astype(np.float32)
    edges = cv2.remap(planes, x + 0 * look.plane_tops, y + look.plane_tops, cv2.INTER_LINEAR)
    own = (inside[look.moved] - look.middle @ inside) * (SHAPE_WEIGHT / look.size)
    return np.concatenate([np.sqrt(edges.ravel()), own.ravel(), (1,)], dtype=np.float32)


def _mean_of(members: NDArray[np.intp] | list[int]) -> Floats:
    return np.eye(len(POINTS))[members].mean(axis=0)


def _grid(anchor: Floats, across: int, down: int, step: float) -> Floats:
    x, y = np.meshgrid(*((np.arange(n) - (n - 1) / 2) * step for n in (across, down)))
    return np.c_[np.tile(anchor, (x.size, 1)), x.ravel(), y.ravel()]


def _round(members: NDArray[np.intp], across: int, down: int, step: float) -> list[Floats]:
    return [_grid(_mean_of([row]), across, down, step) for row in members]


def _look(
    moved: NDArray[np.intp],
    spans: float,
    size: int,
    pooling: int,
    grids: list[Floats],
    each_side: bool = False,
) -> Look:
    sites = np.vstack(grids)
    return Look(moved, spans, size, pooling, sites[:, :-2], sites[:, -2:], each_side)


def _left(names: str) -> NDArray[np.intp]:
    return np.array([ROW[name] for name in names.split()])


_ALL = np.arange(len(POINTS))
_EYE = _left("3.1 3.3 3.5 3.7 3.11 4.1 4.3 4.5")
_MOUTH = np.r_[part_rows("lips"), rows("2.1 2.10 2.11 9.15 9.5")]

HEAD = _look(_ALL, 2.6, 56, 2, [_grid(_mean_of(_ALL), 13, 13, 0.186)])
FACE = _look(
    _ALL, 2.3, 80, 2,
    [
        *_round(rows("3.5 4.3 8.3 9.1 2.2 8.2 9.3 9.12"), 3, 3, 0.115),
        *_round(rows("2.1 2.11 2.13 10.7 10.9 3.7"), 3, 2, 0.13),
        *_round(rows("4.1 4.5 5.1 5.3 11.1 11.3"), 2, 2, 0.13),
    ],
)  # fmt: skip
EYE = _look(
    _EYE, 0.9, 52, 1,
    [
        _grid(_mean_of(_left("3.7 3.11")), 11, 7, 0.042),
        *_round(_left("3.1 3.3"), 5, 3, 0.033),
        *_round(_left("4.1 4.3 4.5"), 3, 5, 0.05),
    ],
    each_side=True,
)  # fmt: skip
MOUTH = _look(
    _MOUTH, 1.3, 68, 1,
    [
        *_round(rows("8.3"), 5, 5, 0.045),
        *_round(rows("2.2 2.3 2.6 2.8"), 2, 5, 0.04),
        *_round(rows("8.1 8.2 8.5 8.7"), 2, 3, 0.045),
        *_round(rows("9.15 9.5 2.1 2.11 2.10"), 2, 3, 0.06),
    ],
)  # fmt: skip
