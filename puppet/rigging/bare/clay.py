"""A plain complexion for a head whose file has no colours."""

from dataclasses import replace

import numpy as np

from puppet.avatar.colours import linear
from puppet.avatar.material import Material, Shading, Slot
from puppet.avatar.rig import Rig
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.bare.riders import in_mouth
from puppet.rigging.bare.scan import Mask, Scan
from puppet.rigging.bare.sockets import Socket
from puppet.rigging.part import Part, paint
from puppet.rigging.skin import MM, Skin
from puppet.rigging.teeth import ENAMEL, FLESH

_TONE = linear("#c99c80")
_CLAY = Material(Shading.SKIN, (*_TONE, 1), roughness=0.65, role="skin", tone=_TONE)
_LIPS, _BROWS = np.array([0.85, 0.56, 0.64]), np.array([0.2, 0.19, 0.2])


def is_colourless(rig: Rig) -> bool:
    materials = [surface.material for surface in rig.surfaces]
    grey = all(Slot.COLOUR not in m.textures and np.ptp(m.colour[:3]) < 0.02 for m in materials)
    return grey and float(np.ptp(rig.mesh.colours[:, :3])) < 0.02


def in_clay(rig: Rig) -> Rig:
    surfaces = tuple(replace(surface, material=_CLAY) for surface in rig.surfaces)
    return replace(
        rig, surfaces=surfaces, mesh=replace(rig.mesh, colours=np.ones_like(rig.mesh.colours))
    )


def finished(
    scan: Scan, skin: Skin, sockets: dict[str, Socket], head: Part
) -> tuple[Part, list[tuple[Mask, Material]]]:
    """Return the head painted, and the materials of the triangles that it keeps."""
    mouth, corner = in_mouth(scan, skin), scan.triangles[:, 0]
    # Gums and tongues reach well to both sides of the midline, and teeth do not.
    left, right = (scan.pieces[mouth & (way * scan.positions[:, 0] > 10 * MM)] for way in (1, -1))
    gums = np.isin(scan.pieces, np.intersect1d(left, right))
    plain = ~mouth
    for side in (side for side in skin.lids if sockets[side].ball.any()):
        # With no textures, the lenses and lashes round an eyeball are walls that hide it.
        far = np.linalg.norm(scan.positions - sockets[side].centre, axis=1) > 36 * MM
        plain &= np.isin(scan.pieces, scan.pieces[far])
    wearers = [(plain, _CLAY), (mouth & ~gums, ENAMEL), (gums, FLESH)]
    painted = replace(head, colours=np.where(scan.skin[:, None], _features(scan, skin), 1))
    return painted, [(own[corner], material) for own, material in wearers]


def _features(scan: Scan, skin: Skin) -> Floats:
    """Return vertex colours that mark the lips, lids and brows, by which expressions are read."""
    x, y, z = skin.positions.T
    colours: Floats = np.ones((len(x), 3))
    outlines = (
        ("8.4", "8.6", "8.9", "8.1", "8.10", "8.5", "8.3"),
        ("8.4", "8.8", "8.2", "8.7", "8.3"),
    )
    top, bottom = (
        np.interp(x, *np.array([scan.points[n][:2] for n in line]).T) for line in outlines
    )
    lips = smoothstep(-1 * MM, 1 * MM, np.minimum(top - y, y - bottom))
    lips *= smoothstep(2 * MM, -1 * MM, abs(x) - scan.points["8.3"][0])
    colours = paint(colours, _LIPS, lips * (skin.distance(skin.lips.whole) < 20 * MM))
    colours = paint(colours, _BROWS, 0.7 * smoothstep(2.5 * MM, 0, skin.from_lids))
    for brow in (("4.1", "4.3", "4.5"), ("4.2", "4.4", "4.6")):
        knots = np.array([scan.points[name] for name in brow])
        along = (x - knots[0, 0]) / (knots[2, 0] - knots[0, 0])
        off = abs(y - np.polyval(np.polyfit(knots[:, 0], knots[:, 1], 2), x))
        cover = smoothstep(1.3, 0.4, off / (np.interp(along, [0, 1], [4, 2]) * MM))
        colours = paint(
            colours, _BROWS, cover * smoothstep(0.62, 0.45, abs(along - 0.48)) * (z > -20 * MM)
        )
    return colours
