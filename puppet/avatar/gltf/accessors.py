"""glTF's typed arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puppet.avatar.gltf.document import Document, Json
from puppet.errors import PuppetError

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def read_accessor(
    document: Document, index: int, widths: tuple[int, ...], count: int | None = None
) -> NDArray[Any]:
    """Return its rows. Quantised numbers come back as the fractions that they stand for."""
    accessor = document.item("accessors", index)
    rows, width = accessor["count"], WIDTHS[accessor["type"]]
    if width not in widths or rows < 0 or count not in (None, rows):
        raise PuppetError(f"accessors[{index}] has the wrong type or length for its use")
    document.spend(rows * width)
    kind = np.dtype(COMPONENTS[accessor["componentType"]])
    if "bufferView" in accessor:
        values = _rows(document, accessor, kind, rows, width)
    else:
        values = np.zeros((rows, width), kind)
    if changed := accessor.get("sparse"):
        where, some, values = changed["indices"], min(changed["count"], rows), values.copy()
        places = _rows(document, where, np.dtype(COMPONENTS[where["componentType"]]), some, 1)
        values[places[:, 0]] = _rows(document, changed["values"], kind, some, width)
    if kind.kind == "f" and not np.isfinite(values).all():
        raise PuppetError(f"accessors[{index}] holds a value that is not a finite number")
    if kind.kind != "f" and accessor.get("normalized"):
        return np.maximum(values / np.float32(np.iinfo(kind).max), -1)
    return values


def _rows(
    document: Document, place: Json, kind: np.dtype[Any], rows: int, width: int
) -> NDArray[Any]:
    content, size = document.view(place["bufferView"]), width * kind.itemsize
    stride = document.item("bufferViews", place["bufferView"]).get("byteStride") or size
    start = place.get("byteOffset", 0)
    if start < 0 or stride < size or start + (rows - 1) * stride + size > len(content):
        raise PuppetError("its data runs past the end of its buffer")
    return np.ndarray((rows, width), kind, content, start, (stride, kind.itemsize))
