"""Influence zones: the skin that each FAP's feature point drags along."""

from dataclasses import dataclass

import numpy as np

from puppet.avatar.rig import Indices
from puppet.mpeg4 import CHANNELS, DIRECTIONS, RIGHT_TWIN, Fap, Floats, Motion, smoothstep
from puppet.rigging.jaw import Jaw
from puppet.rigging.lips import INNER_TWIN, OUTER_TWIN, Lips
from puppet.rigging.skin import MM, Skin
from puppet.rigging.surface import raised_cosine

_RADII_MM = {
    "2.10": 24, "4.1": 40, "4.3": 46, "4.5": 38, "5.1": 38, "5.3": 30,
    "9.1": 17, "9.3": 26, "10.1": 40, "10.3": 34,
}  # fmt: skip
_RADII_MM |= {RIGHT_TWIN[left]: radius for left, radius in _RADII_MM.items() if left in RIGHT_TWIN}
_PUSH_RADIUS = 36 * MM
# Every other FAP leaves the others' points alone: `open_jaw` does not part the lips.
_CARRIED = (
    ("open_jaw", "depress_chin"),
    ("open_jaw", "thrust_jaw"),
    ("thrust_jaw", "push_b_lip"),
)
_LIP_BACK_PER_DROP = 0.42  # it follows the lower teeth down and back, and passes over the upper


@dataclass(frozen=True)
class Zones:
    faps: list[Fap]
    fields: Floats  # FAPs x vertices x 3
    vertices: Indices
    directions: Floats
    lips: Lips

    def amounts(self, shapes: Floats) -> Floats:
        """Return how far each FAP must go to move the feature points as each shape does."""
        return reach(shapes, self.vertices, self.directions) @ np.linalg.inv(
            reach(self.fields, self.vertices, self.directions)
        )


def make_zones(skin: Skin, jaw: Jaw, jaw_share: Floats) -> Zones:
    driven = {"2.1", *_RADII_MM, *OUTER_TWIN, *INNER_TWIN} & skin.points.keys()
    faps = [fap for fap in CHANNELS if fap.point in driven]
    vertices = np.array([skin.points[fap.point] for fap in faps])
    directions = np.array([DIRECTIONS[fap.motion] for fap in faps])
    hinged = {t[0]: swing * jaw_share[:, None] for t, swing in jaw.moves(skin.positions).items()}
    free, lips = clear_of_lids(skin), Lips(skin)
    fields = []
    for fap, direction in zip(faps, directions, strict=True):
        if fap.name in hinged:
            fields.append(lips.undisturbed(hinged[fap.name], in_depth=fap.name == "open_jaw"))
        elif fap.point in OUTER_TWIN | INNER_TWIN and fap.motion is not Motion.FORWARD:
            fields.append(np.outer(lips.zone(fap), direction))
        else:
            fields.append(lips.undisturbed(np.outer(_zone(skin, fap) * free, direction)))
    number = {fap.name: index for index, fap in enumerate(faps)}
    carried = np.eye(len(faps))
    for carrier, name in _CARRIED:
        rider = number[name]
        carried[number[carrier], rider] = hinged[carrier][vertices[rider]] @ directions[rider]
    carried[number["raise_b_midlip"], number["push_b_lip"]] = _LIP_BACK_PER_DROP
    apart = independent(np.array(fields), vertices, directions)
    return Zones(faps, np.tensordot(carried, apart, axes=1), vertices, directions, lips)


def clear_of_lids(skin: Skin) -> Floats:
    """Only the lids' own FAPs move their rims, or a frown would stop a blink from closing."""
    return smoothstep(1 * MM, 13 * MM, skin.from_lids)


def reach(fields: Floats, vertices: Indices, directions: Floats) -> Floats:
    return np.einsum("zpk,pk->zp", fields[:, vertices], directions)


def independent(fields: Floats, vertices: Indices, directions: Floats) -> Floats:
    """Recombine overlapping zones so that each moves its own point by 1 and the others by 0.

    `fields` is zones x vertices x 3. Each zone has one feature point and one direction.
    """
    return np.tensordot(np.linalg.pinv(reach(fields, vertices, directions), 1e-3), fields, axes=1)


def _zone(skin: Skin, fap: Fap) -> Floats:
    if fap.point in OUTER_TWIN:  # a lip is pushed forward whole
        points, radius = [fap.point, OUTER_TWIN[fap.point]], _PUSH_RADIUS
    else:
        points, radius = [fap.point], _RADII_MM[fap.point] * MM
    sources = np.array([skin.points[point] for point in points])
    zone = raised_cosine(skin.distance(sources, radius), radius)
    if fap.region == "brows":  # the bridge of the nose is bone, and stays
        zone *= smoothstep(skin.at("9.7")[1], skin.at("9.7")[1] + 12 * MM, skin.positions[:, 1])
    return skin.smoothed(zone, passes=8)
