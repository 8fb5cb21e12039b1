"""Saving learned arrays in half the room, so that assets/ stays under 8 MB."""

from pathlib import Path

import numpy as np

_LARGE = 20_000  # numbers, over which rounding errors average out


def save_packed(path: Path, arrays: dict[str, np.ndarray], steps: int) -> None:
    """A large array is rounded to at least so many steps to its median size, which zips well."""
    rounded = {}
    for name, array in arrays.items():
        if array.size > _LARGE:
            step = 2.0 ** np.floor(np.log2(np.median(abs(array.astype(float))) / steps))
            array = (array.astype(float) / step).round() * step + 0.0
        rounded[name] = array.astype(np.float16) if array.dtype.kind == "f" else array
    np.savez_compressed(path, allow_pickle=False, **rounded)
