"""From a pose to the weights of an avatar's own shapes."""

from dataclasses import replace
from typing import Any

import numpy as np

from puppet.avatar.material import Material, Toon
from puppet.avatar.rig import Action, Surface
from puppet.avatar.shapes.gaze import Ranges, aim_eyes
from puppet.avatar.shapes.lids import lid_weights
from puppet.avatar.shapes.shape import Shape
from puppet.mpeg4 import EXPRESSIONS, VISEMES, Floats, Frame, low_level, smoothstep
from puppet.mpeg4.arkit import ARKIT, PUFF, puffed
from puppet.mpeg4.fitting import MOOD, OPENING, WHOLE_FACE, Fit
from puppet.mpeg4.lips import lip_gaps
from puppet.mpeg4.presets import MOOD_FROM, MOOD_FULL, VOWELS, at_most_one

_MOST = 1.35  # shapes are modelled up to 1, and tear not far beyond
_OPENS = 250  # a shape that parts the lips this far, in MNS units, can do for a jaw


class ShapeDrive:
    """The rig's targets are the shapes, in the order given."""

    def __init__(
        self, shapes: dict[str, Shape], gaze: Ranges, surfaces: tuple[Surface, ...]
    ) -> None:
        self.shapes, self.gaze, self._surfaces = shapes, gaze, surfaces
        parts = {role: shape.faps for role, shape in shapes.items() if shape.faps is not None}
        parts |= {
            role: ARKIT[role] for role in shapes if role in ARKIT and not role.startswith("eye")
        }
        parts |= {"cheekPuff": PUFF} if "cheekPuff" in shapes else {}
        has_jaw = any(lip_gaps(faps)[0] > _OPENS for faps in parts.values())
        vowels = {} if has_jaw else {role: VISEMES[role] for role in VOWELS if role in shapes}
        self.parts, self.talks = parts, has_jaw or bool(vowels)
        self._parts, self._vowels = Fit(parts, WHOLE_FACE), Fit(vowels, OPENING)
        # Whole expressions stand in for a face that has no parts to make them of.
        self._moods = Fit({} if has_jaw else EXPRESSIONS, MOOD)
        self._smile = "relaxed" if "relaxed" in shapes and self._hides_eyes("happy") else "happy"
        self._groups = np.array([_group(role) for role in shapes], str)

    def act(self, pose: Frame) -> Action:
        named = dict(zip([*VISEMES, *EXPRESSIONS], [*pose.visemes, *pose.expressions], strict=True))
        lacking = np.array([role not in self.shapes for role in named])
        visemes, expressions = np.split(np.array(list(named.values())) * lacking, [len(VISEMES)])
        rest = low_level(Frame(pose.faps, visemes, expressions))
        whole = low_level(pose)
        faps, looking = aim_eyes(self.gaze, whole)

        parts, vowels = self._parts.weights(rest), self._vowels.weights(rest)
        moods = smoothstep(MOOD_FROM, MOOD_FULL, self._moods.weights(rest))
        found = looking | lid_weights(rest, self.shapes)
        found |= zip(self._parts.roles, np.minimum(parts, _MOST), strict=True)
        found |= zip(self._vowels.roles, at_most_one(vowels), strict=True)
        if "cheekPuff" in found:
            found["cheekPuff"] *= float(puffed(whole))
        roles = [self._smile if role == "happy" else role for role in self._moods.roles]
        found |= zip(roles, at_most_one(moods), strict=True)
        weights = np.array([min(found.get(r, 0) + named.get(r, 0), _MOST) for r in self.shapes])
        weights = self._overridden(weights)
        return Action(weights, faps, self._materials(weights))

    def _overridden(self, weights: Floats) -> Floats:
        """Apply VRM's rules for binary expressions, and for those that suppress others."""
        binary = np.array([shape.binary for shape in self.shapes.values()], bool)
        weights = np.where(binary, weights > 0.5, weights)
        taken = np.zeros(len(weights))
        for shape, weight, own in zip(self.shapes.values(), weights, self._groups, strict=True):
            for group, mode in shape.overrides.items():
                if weight > 0 and group != own:
                    taken += (self._groups == group) * {"block": 1, "blend": weight}.get(mode, 0)
        return weights * np.where(binary, taken == 0, 1 - np.minimum(taken, 1))

    def _materials(self, weights: Floats) -> dict[int, Material]:
        worn: dict[int, Material] = {}
        for shape, weight in zip(self.shapes.values(), weights, strict=True):
            for change in shape.changes if weight else ():
                base = self._surfaces[change.surface].material
                now = worn.get(change.surface, base)
                owners: tuple[Any, Any] = (
                    (base.toon, now.toon) if hasattr(Toon, change.field) else (base, now)
                )
                start, value = (np.array(getattr(owner, change.field)) for owner in owners)
                moved = replace(
                    owners[1],
                    **{change.field: tuple(value + (change.target - start) * min(weight, 1))},
                )
                worn[change.surface] = (
                    replace(now, toon=moved) if isinstance(moved, Toon) else moved
                )
        return worn

    def _hides_eyes(self, role: str) -> bool:
        shape = self.shapes.get(role)
        return shape is None or shape.overrides.get("blink") in ("block", "blend")


def _group(role: str) -> str:
    if role in VISEMES or role.startswith(("jaw", "mouth")):
        return "mouth"
    return "blink" if "blink" in role.lower() else "gaze" if "look" in role.lower() else ""
