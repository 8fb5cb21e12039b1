"""Puppet's own glTF extension, which ties a rigged head's morph targets to FAPs."""

import re
from dataclasses import replace

import numpy as np
from scipy import sparse

from puppet.avatar.gltf.document import Json, number, vector
from puppet.avatar.rig import Basis, Framing, Rig
from puppet.avatar.shapes.shape import Shape
from puppet.avatar.spans import SpanDrive
from puppet.errors import PuppetError
from puppet.mpeg4 import FEATURE_POINTS, INDEX, NAMES, Floats

FORMAT = 1
_FULL_MORPH = 300.0  # the FAP value that a morph of weight 1 shows in other programs


def describe_zones(rig: Rig, drive: SpanDrive) -> tuple[Json, dict[str, Floats]]:
    """Return the extension, and each morph's name and offsets."""
    targets, morphs = [], {}
    for column, (channel, span) in enumerate(
        zip(drive.channels, drive.spans.tolist(), strict=True)
    ):
        full = _full(*span)
        ends = {key: end for key, end in zip(("from", "to"), span, strict=True) if np.isfinite(end)}
        targets.append({"fap": NAMES[channel], "full": full} | ends)
        offsets = np.zeros_like(rig.mesh.positions)
        offsets[rig.basis.vertices] = rig.basis.offsets[:, [column]].toarray().reshape(-1, 3) * full
        morphs[" ".join([NAMES[channel], *(f"{key} {end:.0f}" for key, end in ends.items())])] = (
            offsets
        )
    return {
        "format": FORMAT,
        "targets": targets,
        "points": {name: place.tolist() for name, place in rig.points.items()},
        "vertices": rig.point_vertices,
        "framing": vars(rig.framing),
        "lacks": rig.lacks,
    }, morphs


def with_zones(rig: Rig, offsets: sparse.csc_array, given: Json) -> Rig:
    if number(given, "format", 0) > FORMAT:
        raise PuppetError(f"it has format {given['format']}, which needs a newer Puppet")
    targets, framing = given["targets"], given["framing"]
    if len(targets) != offsets.shape[1]:
        raise PuppetError("its morph targets were changed after it was rigged. Rig the head again")
    spans = [
        [number(t, key, 0) if key in t else end for key, end in (("from", -np.inf), ("to", np.inf))]
        for t in targets
    ]
    x, y, z = vector(framing, "eyes", (0, 0, 0)).tolist()
    chin, crown, apart = (number(framing, key, 0) for key in ("chin", "crown", "eye_separation"))
    if crown <= chin:
        raise PuppetError("its crown is not above its chin")
    vertices = {n: range(len(rig.mesh.positions))[v] for n, v in given["vertices"].items()}
    return replace(
        rig,
        basis=Basis.of(offsets / np.array([number(target, "full", 1) for target in targets])),
        drive=SpanDrive(
            np.array([INDEX[t["fap"]] for t in targets], int), np.reshape(spans, (-1, 2))
        ),
        framing=Framing((x, y, z), chin, crown, apart),
        points={
            n: vector(given["points"], n, (0, 0, 0)) for n in FEATURE_POINTS if n in given["points"]
        },
        point_vertices=vertices,
        lacks=tuple("".join(filter(str.isprintable, line))[:200] for line in given["lacks"][:20]),
    )


def with_named_zones(rig: Rig, morphs: list[Shape]) -> Rig:
    """Other programs drop the extension when they save a rig, but keep its morphs' names."""
    channels, spans, columns = [], [], []
    for morph in morphs:
        named = re.fullmatch(r"(\w+)(?: from (-?\d{1,5}))?(?: to (-?\d{1,5}))?", morph.name)
        if (
            named
            and named[1] in INDEX
            and _full(*(span := (float(named[2] or "-inf"), float(named[3] or "inf"))))
        ):
            channels.append(INDEX[named[1]])
            spans.append(span)
            columns.append(morph.offsets / _full(*span))
    drive = SpanDrive(np.array(channels), np.array(spans))
    return replace(rig, basis=Basis.of(sparse.hstack(columns)), drive=drive)


def _full(low: float, high: float) -> float:
    return min(_FULL_MORPH, high - low) * (-1 if high <= 0 else 1)
