"""The feature points that every tracker follows.

A shape is one row for each point. In a picture the columns are pixels right, pixels down, and
depth away from the camera on the same scale. Unposed, they are the MPEG-4 axes.
"""

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import RIGHT_TWIN, Floats

Shape = Floats
Image = NDArray[np.uint8]


def _with_twins(names: str) -> tuple[str, ...]:
    given = names.split()
    return (*given, *(RIGHT_TWIN[name] for name in given if name in RIGHT_TWIN))


# Points that move together, and so are trusted or smoothed together.
PARTS = {
    "left_eye": ("3.1", "3.3", "3.5"),
    "right_eye": ("3.2", "3.4", "3.6"),
    "left_brow": ("4.1", "4.3", "4.5"),
    "right_brow": ("4.2", "4.4", "4.6"),
    "lips": _with_twins("2.2 2.3 2.4 2.6 2.8 8.1 8.2 8.3 8.5 8.7 8.10"),
    "jaw": _with_twins("2.1 2.10 2.11"),
    "cheeks": _with_twins("5.1 5.3 9.1 9.5"),
    "skull": _with_twins("2.13 3.7 3.11 9.3 9.7 9.12 9.13 9.15 10.7 10.9 11.1 11.3"),
}
POINTS = tuple(name for part in PARTS.values() for name in part)
ROW = {name: row for row, name in enumerate(POINTS)}
# The rows that a drawing of the face joins up.
OUTLINES = [
    [ROW[point] for point in line.split()]
    for line in (
        "3.7 3.1 3.11 3.3 3.7", "3.12 3.2 3.8 3.4 3.12", "4.1 4.3 4.5", "4.2 4.4 4.6",
        "8.3 8.5 8.10 8.1 8.9 8.6 8.4 8.8 8.2 8.7 8.3", "2.4 2.6 2.2 2.7 2.5 2.9 2.3 2.8 2.4",
        "9.1 9.5 9.15 9.4 9.2", "11.1 11.3 10.9 10.7 2.13 2.11 2.1 2.12 2.14 10.8 10.10 11.2 11.1",
    )
]  # fmt: skip
_TWINS = RIGHT_TWIN | {right: left for left, right in RIGHT_TWIN.items()}
_TWIN_ROWS = [ROW[_TWINS.get(name, name)] for name in POINTS]


def mirrored(face: Shape) -> Shape:
    """Return an unposed face with its sides swapped."""
    return face[..., _TWIN_ROWS, :] * (-1, 1, 1)


def rows(names: str) -> NDArray[np.intp]:
    """Return the rows of these points, followed by those of their twins on the right."""
    return np.array([ROW[name] for name in _with_twins(names)], np.intp)


def part_rows(part: str) -> NDArray[np.intp]:
    return np.array([ROW[name] for name in PARTS[part]], np.intp)
