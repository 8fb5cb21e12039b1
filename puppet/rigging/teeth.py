"""Teeth and gums. The lower ones ride on the jaw."""

from dataclasses import replace

import numpy as np

from puppet.avatar.colours import linear
from puppet.avatar.geometry import unit
from puppet.avatar.material import Material, Shading
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.jaw import Jaw
from puppet.rigging.part import Moves, Part, grid_triangles, whole
from puppet.rigging.skin import MM, Skin

ENAMEL = Material(colour=(*linear("#fbf6ec"), 1), roughness=0.45)
FLESH = Material(Shading.SKIN, (*linear("#d06a70"), 1), roughness=0.5)
# Widths in millimetres, from the midline back.
_UPPER, _LOWER = (8.4, 6.8, 7, 6.5, 6.5, 9), (5.4, 5.8, 6.4, 6.6, 6.6, 10)
_TEETH_FOR_WIDTH = 53 * MM  # the mouth width that those sizes suit
_BEHIND_LIPS, _BELOW_LIPS = 6.5 * MM, 2.2 * MM
_OVERBITE, _OVERJET = 1.6 * MM, 2.4 * MM
_SLOPE = 0.12  # the bite rises toward the back
_ACROSS_TOOTH = np.array([0.0, 0.12, 0.5, 0.88])
# From the inside, over the biting edge and up the front: height, and depth behind the front.
_TOOTH_PROFILE = np.array([(7, 6), (0.3, 2.6), (0, 1), (1.0, 0.15), (5, 0), (12, 1.2)])
_GUM_PROFILE = np.array([(0, 1.2), (0.7, -0.1), (4, 0.2), (11, 5)])


def mouth_light(skin: Skin, positions: Floats) -> Floats:
    """Return the share of light that gets this far into the mouth."""
    depth = skin.at("2.2")[2] - positions[:, 2]
    return (0.03 + 0.8 * (1 - smoothstep(5 * MM, 46 * MM, depth)) ** 2)[:, None]


def mouth_scale(skin: Skin) -> float:
    """Return a millimetre of an ordinary mouth, on this one."""
    return float(skin.at("8.3")[0] - skin.at("8.4")[0]) / _TEETH_FOR_WIDTH * MM


def bite(skin: Skin) -> Floats:
    """Return the edge of the upper front teeth."""
    return skin.at("2.2") - (0, _BELOW_LIPS, _BEHIND_LIPS)


def make_teeth(skin: Skin, jaw: Jaw, upper: bool) -> tuple[Part, Part]:
    """Return a row of teeth, and its gum."""
    scale, up = mouth_scale(skin), 1 if upper else -1
    front = bite(skin) + (0 if upper else np.array([0, _OVERBITE, -_OVERJET]))
    widths = np.array(_UPPER if upper else _LOWER)
    half = np.r_[(np.c_[widths.cumsum() - widths] + np.outer(widths, _ACROSS_TOOTH)).ravel()]
    along = np.r_[-half[:0:-1], half] * up
    between = np.tile(_ACROSS_TOOTH == 0, len(widths))
    between = np.r_[between[:0:-1], between]
    middle = np.roll(between, 2)
    place, outward = _arch(along * scale, (25.5 if upper else 23.5) * scale)

    def swept(profile: Floats, lift: Floats, sink: Floats, material: Material) -> Part:
        height, depth = profile.T[..., None]
        grid = place + (height + lift)[..., None] * (0, up * scale, 0)
        positions = (front + grid - outward * ((depth + sink) * scale)[..., None]).reshape(-1, 3)
        moves = _kept_behind_lips(positions - front) | ({} if upper else jaw.moves(positions))
        triangles = grid_triangles(len(profile), len(along))
        return Part(positions, triangles, material, light=mouth_light(skin, positions), moves=moves)

    teeth = swept(_TOOTH_PROFILE, 0.45 * between - 0.1 * middle, 0.4 * between, ENAMEL)
    gum = swept(_GUM_PROFILE, 9.2 - 1.8 * between + 0.6 * middle, 0 * along, FLESH)
    edge, root = (row * len(along) + len(along) // 2 for row in (2, 5))
    return replace(
        teeth,
        colours=np.tile(1 - 0.28 * between, len(_TOOTH_PROFILE))[:, None],
        points={"9.10": edge, "9.8": root} if upper else {"9.11": edge, "9.9": root},
    ), gum


def _kept_behind_lips(from_bite: Floats) -> Moves:
    """Lips that are drawn in or pulled back would cut into real teeth, so these give way."""
    x = from_bite[:, 0]
    back = np.tile((0.0, 0.0, 1.0), (len(x), 1))
    moves = {(f"push_{lip}_lip", -np.inf, 0.0): back * 0.8 for lip in "tb"}
    for side, sign in (("l", 1), ("r", -1)):
        own = np.maximum(sign * x, 0) / abs(x).max()
        moves[f"stretch_{side}_cornerlip", -np.inf, 0.0] = np.outer(own, (0.5 * sign, 0, 0))
        moves[f"stretch_{side}_cornerlip", 0.0, np.inf] = np.outer(own, (0.45 * sign, 0, -0.3))
        moves[whole(f"raise_{side}_cornerlip")] = np.outer(own**2, (0, 0.15, 0))
    return moves


def _arch(along: Floats, half_width: float) -> tuple[Floats, Floats]:
    """Return the places this far round a half-ellipse from its front, and their outward normals."""
    turn, depth = np.linspace(-2, 2, 201), 1.35 * half_width
    length = np.cumsum(np.hypot(half_width * np.cos(turn), depth * np.sin(turn))) * 0.02
    turn = np.interp(along, length - length[100], turn)
    back = depth * (1 - np.cos(turn))
    place = np.column_stack([half_width * np.sin(turn), _SLOPE * back, -back])
    outward = np.column_stack([depth * np.sin(turn), 0 * turn, half_width * np.cos(turn)])
    return place, unit(outward)
