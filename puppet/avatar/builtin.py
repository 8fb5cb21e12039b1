"""The heads that ship with Puppet, stored as the rig's own arrays."""

import io
import json
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy import sparse

from puppet.avatar.material import Alpha, Material, Shading, Slot, Texture, Toon
from puppet.avatar.rig import Basis, Framing, Mesh, Rig, Skeleton, Surface
from puppet.avatar.spans import SpanDrive
from puppet.resources import DEFAULT_AVATAR, HEADS

_SECTIONS = {"mesh": Mesh, "drive": SpanDrive, "skeleton": Skeleton}
# Half floats halve the file, and are finer than the eye can see for all but these.
_FULL_PRECISION = {"positions", "uvs", "pivots", "turns", "spans"}
_OFFSET_LEVELS = 1000  # in each target's largest move. Small whole numbers compress well.


def load_head(name: str = DEFAULT_AVATAR) -> Rig:
    with np.load(HEADS / f"{name}.npz") as stored:
        arrays = {k: a.astype(np.float32) if a.dtype.kind == "f" else a for k, a in stored.items()}
    about = json.loads(arrays["about"].tobytes())
    arrays["weights"] /= arrays["weights"].sum(axis=1, keepdims=True)
    pictures = {
        key: np.asarray(Image.open(io.BytesIO(content.tobytes())).convert("RGBA"))
        for key, content in arrays.items()
        if key.startswith("picture")
    }
    textures = {
        key: Texture(pictures[key], tuple(repeat)) for key, repeat in about["repeat"].items()
    }
    triangles = np.split(arrays["corner_steps"].cumsum().reshape(-1, 3), about["splits"])
    shape = (3 * len(arrays["moved"]), len(arrays["steps"]))
    levels = sparse.csc_array(
        (arrays["levels"], arrays["row_steps"].cumsum(), arrays["ends"]), shape
    )
    return Rig(
        **{
            section: kind(**{field.name: arrays[field.name] for field in fields(kind)})
            for section, kind in _SECTIONS.items()
        },
        surfaces=tuple(
            Surface(corners, _material(material, textures))
            for corners, material in zip(triangles, about["materials"], strict=True)
        ),
        basis=Basis(arrays["moved"], (levels * arrays["steps"]).tocsr()),
        framing=Framing(**about["framing"]),
        points={name: np.array(place) for name, place in about["points"].items()},
        point_vertices=about["point_vertices"],
    )


def save_head(rig: Rig, path: Path) -> None:
    arrays = {k: v for section in _SECTIONS for k, v in vars(getattr(rig, section)).items()}
    for key, array in arrays.items():
        if array.dtype.kind == "f":
            arrays[key] = array.astype(np.float32 if key in _FULL_PRECISION else np.float16)
    offsets = rig.basis.offsets.toarray()
    steps = abs(offsets).max(axis=0) / _OFFSET_LEVELS
    levels = sparse.csc_array((offsets / steps).round().astype(np.int16))
    arrays |= {"moved": rig.basis.vertices, "steps": steps, "levels": levels.data}
    arrays |= {"ends": levels.indptr, "row_steps": np.diff(levels.indices, prepend=0)}
    arrays["corner_steps"] = np.diff(rig.triangles.ravel(), prepend=0)

    materials = [surface.material for surface in rig.surfaces]
    textures = dict.fromkeys(texture for m in materials for texture in m.textures.values())
    keys = {texture: f"picture{number}" for number, texture in enumerate(textures)}
    faint = [m.textures.get(Slot.CREASES) for m in materials]  # lossy blocks would show as lines
    for texture, key in keys.items():
        content = io.BytesIO()
        Image.fromarray(texture.pixels).save(
            content, "WEBP", quality=96, exact=True, lossless=texture in faint
        )
        arrays[key] = np.frombuffer(content.getvalue(), np.uint8)
    about = {
        "materials": [
            asdict(replace(m, textures={}))
            | {"textures": {s: keys[t] for s, t in m.textures.items()}}
            for m in materials
        ],
        "repeat": {key: texture.repeat for texture, key in keys.items()},
        "splits": np.cumsum([len(surface.triangles) for surface in rig.surfaces])[:-1].tolist(),
        "framing": asdict(rig.framing),
        "points": {name: place.tolist() for name, place in rig.points.items()},
        "point_vertices": rig.point_vertices,
    }
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    np.savez_compressed(path, **arrays)


def _material(stored: dict[str, Any], textures: dict[str, Texture]) -> Material:
    settled: dict[str, Any] = {
        "shading": Shading(stored["shading"]),
        "alpha": Alpha(stored["alpha"]),
        "toon": Toon(**stored["toon"]),
        "textures": {Slot(slot): textures[key] for slot, key in stored["textures"].items()},
    }
    return Material(**stored | settled)
