"""Giving a rig its shapes, and saying what it still cannot do."""

from dataclasses import replace

from scipy import sparse

from puppet.avatar.rig import Basis, Rig
from puppet.avatar.shapes.drive import ShapeDrive
from puppet.avatar.shapes.gaze import Ranges
from puppet.avatar.shapes.lids import can_wink
from puppet.avatar.shapes.shape import Shape
from puppet.mpeg4 import EXPRESSIONS, sides

_CLEAR_MOVE = 40  # FAP units
_SHUTS_EYES = 0.5  # of a blink


def wearing_shapes(rig: Rig, shapes: dict[str, Shape], gaze: Ranges) -> Rig:
    shapes = {role: _sparing_lids(role, shape, shapes) for role, shape in shapes.items()}
    drive = ShapeDrive(shapes, gaze, rig.surfaces)
    basis = Basis.of(sparse.hstack([s.offsets for s in shapes.values()])) if shapes else rig.basis
    return replace(rig, basis=basis, drive=drive, lacks=(*_lacks(drive), *rig.lacks))


def _can_blink(shapes: dict[str, Shape]) -> bool:
    return "blink" in shapes or can_wink(shapes)


def _sparing_lids(role: str, shape: Shape, shapes: dict[str, Shape]) -> Shape:
    """A blink on top of an expression that shuts the eyes would push the lids through the face."""
    blink = shapes.get("blink", shapes.get("eyeBlinkLeft"))
    if (
        blink is None
        or role not in (*EXPRESSIONS, "relaxed")
        or shape.overrides.get("blink") == "block"
    ):
        return shape
    shared, whole = (blink.offsets.multiply(other.offsets).sum() for other in (shape, blink))
    return (
        replace(shape, overrides=shape.overrides | {"blink": "blend"})
        if shared > _SHUTS_EYES * whole
        else shape
    )


def abilities(drive: ShapeDrive) -> dict[str, bool]:
    shapes = drive.shapes

    def moves(fap: str) -> bool:
        return any(faps[sides(fap)].max() > _CLEAR_MOVE for faps in drive.parts.values())

    return {
        "talk": drive.talks,
        "blink": _can_blink(shapes),
        "wink": can_wink(shapes) or not _can_blink(shapes),
        "look around": drive.gaze.by_bones or any("look" in role.lower() for role in shapes),
        "smile": moves("raise_?_cornerlip") or bool({"happy", "relaxed"} & shapes.keys()),
        "raise its brows": moves("raise_?_m_eyebrow")
        or moves("raise_?_i_eyebrow")
        or "surprise" in shapes,
    }


def _lacks(drive: ShapeDrive) -> list[str]:
    if not (missing := [deed for deed, able in abilities(drive).items() if not able]):
        return []
    listed = " or ".join(filter(None, [", ".join(missing[:-1]), missing[-1]]))
    return [f"{listed}: it has no {'shapes for that' if drive.shapes else 'face shapes'}"]
