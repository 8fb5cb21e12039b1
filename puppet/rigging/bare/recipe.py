"""The steps of rigging a bare head, in order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from puppet.avatar.dressing import marked_as_skin
from puppet.avatar.limits import MAX_VERTICES_TO_RIG, within
from puppet.avatar.material import Material
from puppet.avatar.rig import Indices, Mesh, Rig
from puppet.errors import PuppetError, cause
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.assemble import assemble
from puppet.rigging.bare import clay
from puppet.rigging.bare.cavity import make_cavity
from puppet.rigging.bare.features import jaw_share, make_skin
from puppet.rigging.bare.mouth import parted_lips
from puppet.rigging.bare.riders import in_mouth, with_riders
from puppet.rigging.bare.scan import Mask, Scan, make_scan
from puppet.rigging.bare.sockets import Socket, find_socket
from puppet.rigging.bare.upright import upright
from puppet.rigging.eyes import eye_material, make_eye
from puppet.rigging.jaw import Jaw
from puppet.rigging.joints import skin_joints
from puppet.rigging.lids import lid_moves, lining
from puppet.rigging.lips import lips_sealed
from puppet.rigging.part import Moves, Part, Shares, whole
from puppet.rigging.skin import MM, Skin
from puppet.rigging.teeth import make_teeth, mouth_light
from puppet.rigging.tongue import make_tongue
from puppet.rigging.zones import make_zones

# An ordinary head's, from between its eyeballs.
_HINGE = np.array([0, -25, -75]) * MM
_PIVOTS_MM = {"body": (0, -290, -95), "neck": (0, -120, -88), "head": (0, -28, -72)}
_IRIS, _IRIS_SIZE = "#5d4630", 0.23


def rig_head(bare: Rig) -> Rig:
    try:
        within(len(bare.mesh.positions), MAX_VERTICES_TO_RIG, "vertices")
    except PuppetError as error:
        raise PuppetError(f"{error} for rigging. Decimate it first") from None
    try:
        with np.errstate(divide="raise", invalid="raise"):
            return _rigged(bare)
    except (ValueError, IndexError, ArithmeticError) as error:  # no mesh is quite like another
        raise PuppetError(
            f"its face is not built in a way that can be rigged ({cause(error)})"
        ) from error


def _rigged(bare: Rig) -> Rig:
    colourless = clay.is_colourless(bare)
    bare, points = upright(clay.in_clay(bare) if colourless else bare)
    scan, lips = parted_lips(make_scan(bare.mesh.positions, bare.triangles, points))
    sockets = {side: find_socket(scan, side) for side in "lr"}
    skin = make_skin(scan, lips, sockets)
    skin = lips_sealed(skin) if lining(skin, lips.whole)[scan.skin].any() else skin
    jaw = Jaw(_HINGE, skin.at("2.1"))
    pivots = {name: np.multiply(place, MM) for name, place in _PIVOTS_MM.items()}
    pivots |= {f"eye_{side}": socket.centre for side, socket in sockets.items()}

    moves, joints = _moves(scan, skin, jaw, sockets), _joints(skin, sockets, pivots)
    head = Part(skin.positions, scan.triangles, Material(), joints, moves=moves, points=skin.points)
    head, added = _with_mouth(scan, skin, jaw, head)
    surface = np.repeat(range(len(bare.surfaces)), [len(s.triangles) for s in bare.surfaces])
    worn = [(surface == number, s.material) for number, s in enumerate(bare.surfaces)]
    on_cheek = (scan.triangles == skin.points["5.3"]).any(axis=1).argmax()
    face = marked_as_skin(worn[surface[on_cheek]][1], bare.mesh, bare.triangles[on_cheek, 0])
    worn[surface[on_cheek]] = (surface == surface[on_cheek], face)
    if colourless:
        head, worn = clay.finished(scan, skin, sockets, head)
    for side, socket in sockets.items():
        if socket.rim and (socket.hollow or (colourless and socket.ball.any())):
            added.append(make_eye(skin, eye_material(_IRIS), _IRIS_SIZE, side, socket.centre))

    crown = float(skin.positions[abs(skin.positions[:, 0]) < 120 * MM, 1].max(initial=90 * MM))
    eyeballs = (socket.ball.any() or socket.hollow for socket in sockets.values())
    lacks = {
        "blink: its eyes are modelled shut": len(skin.lids) < 2,
        "look around: it has no separate eyeballs": not all(eyeballs),
    }
    rig = assemble([*_unwelded(bare.mesh, bare.triangles, head, worn), *added], pivots, crown)
    return replace(rig, lacks=tuple(line for line, holds in lacks.items() if holds))


def _moves(scan: Scan, skin: Skin, jaw: Jaw, sockets: dict[str, Socket]) -> Moves:
    zones = make_zones(skin, jaw, jaw_share(skin))
    moves = {whole(fap.name): field for fap, field in zip(zones.faps, zones.fields, strict=True)}
    for side in skin.lids:
        moves |= lid_moves(skin, side, sockets[side].centre, overlap=1.2 * MM)
    return with_riders(scan, skin, jaw, moves, sockets["l"].ball | sockets["r"].ball)


def _joints(skin: Skin, sockets: dict[str, Socket], pivots: dict[str, Floats]) -> Shares:
    balls = {f"eye_{side}": socket.ball * 1.0 for side, socket in sockets.items()}
    rest = 1 - sum(balls.values())
    return {name: share * rest for name, share in skin_joints(skin, pivots).items()} | balls


def _with_mouth(scan: Scan, skin: Skin, jaw: Jaw, head: Part) -> tuple[Part, list[Part]]:
    """Darken the inside of the mouth, and return with it whatever the mouth lacked."""
    inside, teeth = lining(skin, skin.lips.whole) & scan.skin, in_mouth(scan, skin)
    depth = np.maximum(inside * smoothstep(0, 8 * MM, skin.distance(skin.lips.whole)), teeth)
    added = [] if inside.any() else [make_cavity(skin, jaw, head.moves)]
    if not teeth.any():
        added += [
            *make_teeth(skin, jaw, True),
            *make_teeth(skin, jaw, False),
            make_tongue(skin, jaw),
        ]
    return replace(head, light=1 + (mouth_light(skin, skin.positions) - 1) * depth[:, None]), added


def _unwelded(
    mesh: Mesh, triangles: Indices, head: Part, worn: list[tuple[Mask, Material]]
) -> Iterator[Part]:
    """Yield the rigged head with the file's own vertices again, as a part for each material."""
    count = len(head.positions)
    colours, light = (
        np.broadcast_to(v, (count, n)) for v, n in ((head.colours, 3), (head.light, 2))
    )
    # A feature point needs its vertex even where its triangles were left out.
    marked = np.array(list(head.points.values()))
    yield Part(
        head.positions[marked],
        np.zeros((0, 3), int),
        worn[0][1],
        {name: np.asarray(share)[marked] for name, share in head.joints.items()},
        moves={target: offsets[marked] for target, offsets in head.moves.items()},
        points={name: number for number, name in enumerate(head.points)},
    )
    for own, material in worn:
        if own.any():
            pairs, corners = np.unique(
                triangles[own] * count + head.triangles[own], return_inverse=True
            )
            source, twin = np.divmod(pairs, count)
            yield Part(
                head.positions[twin],
                corners.reshape(-1, 3),
                material,
                {name: np.asarray(share)[twin] for name, share in head.joints.items()},
                mesh.normals[source],
                mesh.uvs[source],
                mesh.colours[source, :3] * colours[twin],
                mesh.colours[source, 3],
                light[twin],
                {target: offsets[twin] for target, offsets in head.moves.items()},
            )
