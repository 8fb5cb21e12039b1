"""The shapes that a file offers: VRM's expressions, then morph targets by their names."""

import numpy as np
from scipy import sparse

from puppet.avatar.gltf.document import Document, Json, extension, number, reading, vector
from puppet.avatar.gltf.meshes import Geometry
from puppet.avatar.shapes.gaze import FULL_GAZE, GazeRange, Ranges
from puppet.avatar.shapes.shape import Change, Shape

_FIELDS = {
    "color": "colour",
    "emissionColor": "emissive",
    "shadeColor": "shade",
    "matcapColor": "matcap",
    "rimColor": "rim",
    "outlineColor": "outline",
}
_OVERRIDES = {"mouth": "overrideMouth", "blink": "overrideBlink", "gaze": "overrideLookAt"}
GAZE_RANGES = ("HorizontalOuter", "HorizontalInner", "VerticalDown", "VerticalUp")


def vrm_shapes(document: Document, geometry: Geometry, looks: list[int | None]) -> list[Shape]:
    """`looks` holds the number of each surface's material."""
    expressions = (extension(document.json, "VRMC_vrm") or {}).get("expressions") or {}
    columns = {(morph.node, morph.index): n for n, morph in enumerate(geometry.morphs)}
    shapes = []
    for kind in ("preset", "custom"):
        for name, given in expressions.get(kind, {}).items():
            with reading(f"the expression {name[:40]!r}"):
                binds = [
                    b
                    for b in given.get("morphTargetBinds", [])
                    if (b["node"], b["index"]) in columns
                ]
                bound = geometry.offsets[:, [columns[b["node"], b["index"]] for b in binds]]
                document.spend(bound.nnz + 10_000)
                weights = np.array([number(bind, "weight", 0) for bind in binds], np.float32)
                overrides = {group: str(given.get(key)) for group, key in _OVERRIDES.items()}
                offsets = bound @ sparse.csc_array(weights[:, None])
                shapes.append(
                    Shape(
                        name,
                        offsets,
                        _changes(given, looks),
                        bool(given.get("isBinary")),
                        overrides,
                    )
                )
    return shapes


def morph_shapes(geometry: Geometry) -> list[Shape]:
    """Morphs of one name move together, whichever meshes they are on."""
    columns: dict[str, list[int]] = {}
    for column, morph in enumerate(geometry.morphs):
        columns.setdefault(morph.name or f"morph {morph.index}", []).append(column)
    return [
        Shape(name, geometry.offsets[:, own] @ sparse.csc_array(np.ones((len(own), 1), np.float32)))
        for name, own in columns.items()
    ]


def gaze_ranges(document: Document, has_eye_bones: bool) -> Ranges:
    look_at = (extension(document.json, "VRMC_vrm") or {}).get("lookAt") or {}
    wants_bones = look_at.get("type", "bone") == "bone"
    by_bones = wants_bones and has_eye_bones
    full = FULL_GAZE if by_bones else 1.0
    ranges = []
    for name in GAZE_RANGES:
        given = look_at.get(f"rangeMap{name}", {}) if by_bones == wants_bones else {}
        reach, scale = number(given, "inputMaxValue", FULL_GAZE), number(given, "outputScale", full)
        most = min(max(scale, 0), full)
        # Most files spread their range over 90 degrees, which no performer's eyes can turn.
        ranges.append(GazeRange(max(scale / max(reach, 1e-3), most / FULL_GAZE), most))
    return Ranges(by_bones, *ranges)


def _changes(given: Json, looks: list[int | None]) -> tuple[Change, ...]:
    wanted = []
    for bind in given.get("materialColorBinds", []):
        colour = vector(bind, "targetValue", (0,) * 4)
        wanted.append((bind, _FIELDS[bind["type"]], colour[: 4 if bind["type"] == "color" else 3]))
    for bind in given.get("textureTransformBinds", []):
        wanted.append((bind, "uv_scale", vector(bind, "scale", (1, 1))))
        wanted.append((bind, "uv_offset", vector(bind, "offset", (0, 0))))
    return tuple(
        Change(surface, field, target)
        for bind, field, target in wanted
        for surface, look in enumerate(looks)
        if look == bind["material"]
    )
