"""How each FAP moves the skin: its influence zone, fitted to the sculpted shapes."""

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.jaw import Jaw
from puppet.rigging.part import Moves, whole
from puppet.rigging.skin import MM, Skin
from puppet.rigging.zones import Zones, clear_of_lids, make_zones

# The sculpted shapes that FAPs can tell apart.
_FITTED = ("brow", "cheek", "jaw", "noseSneer", "mouthSmile", "mouthFrown", "mouthPucker",
           "mouthLeft", "mouthRight", "mouthUpperUp", "mouthLowerDown", "mouthStretch")  # fmt: skip
_STIFFNESS = 2.5 * MM  # a shape must move a point about this far to outvote the point's zone


def sculpted_zones(skin: Skin, jaw: Jaw, units: dict[str, Floats]) -> Zones:
    """Read each vertex's share of the jaw's swing off the sculpted open mouth."""
    swing = jaw.moves(skin.positions)[whole("open_jaw")]
    share = (units["jawOpen"] * swing).sum(axis=1) / ((swing**2).sum(axis=1) + 0.02)
    return make_zones(skin, jaw, np.clip(share / share[skin.points["2.1"]], 0, 1))


def fitted_moves(skin: Skin, zones: Zones, units: dict[str, Floats]) -> Moves:
    shapes = [offsets for name, offsets in units.items() if name.startswith(_FITTED)]
    shapes.append(units["jawOpen"] + units["mouthClose"])
    sculpted = np.array(shapes) * clear_of_lids(skin)[:, None]
    amounts = zones.amounts(sculpted)
    missed = sculpted - np.tensordot(amounts, zones.fields, axes=1)
    # The sculpts were made for another face and for less exaggeration, so their fine detail goes.
    # Near the lips they give only depth, or the lips would lose their outline.
    missed = np.array([skin.smoothed(shape, 30) for shape in missed])
    missed[..., :2] *= smoothstep(3 * MM, 32 * MM, skin.distance(skin.lips.whole))[:, None]
    missed -= np.tensordot(zones.amounts(missed), zones.fields, axes=1)

    # A smile and a pucker are not opposites, so the lip corners get a target for each way.
    targets, columns, owners = [], [], []
    for owner, fap in enumerate(zones.faps):
        for low, high in ((-np.inf, 0), (0, np.inf)) if "corner" in fap.name else (whole("")[1:],):
            targets.append((fap.name, low, high))
            columns.append(np.clip(amounts[:, owner], low, high))
            owners.append(owner)
    drive = np.array(columns)
    solve = np.linalg.solve(drive @ drive.T + _STIFFNESS**2 * np.eye(len(drive)), drive)
    fitted = zones.fields[owners] + np.tensordot(solve, missed, axes=1)
    return dict(zip(targets, fitted, strict=True))
