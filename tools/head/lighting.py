"""Giving each part of a head its baked light."""

from dataclasses import replace

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import Part
from puppet.rigging.skin import MM
from puppet.rigging.surface import smoothed
from puppet.rigging.teeth import mouth_light
from tools.head.sculpt import Sculpt
from tools.head.shade import light_reaching

_LEAST = np.array([0.16, 0.2])  # light bounces into the deepest shade


def bake_light(
    head: Sculpt, bare: Part, worn: list[Part], eyes: list[Part]
) -> tuple[Floats, list[Part]]:
    """Return the light on the skin, and the things worn with theirs."""
    skin = head.skin
    places = np.vstack([skin.positions, *(part.positions for part in worn)])
    normals = np.vstack([skin.normals, *(np.asarray(part.normals) for part in worn)])
    light: Floats = _LEAST + (1 - _LEAST) * light_reaching(places, normals, [bare, *worn, *eyes])
    on_skin, *on_worn = np.split(light, np.cumsum([len(p.positions) for p in [bare, *worn]])[:-1])

    # Lids and lips shade themselves only in this pose, so little of that is baked in.
    mobile = np.maximum(
        smoothstep(11 * MM, 3 * MM, skin.from_lids) * 0.7, 0.85 * head.masks["lips"]
    )
    on_skin += np.maximum(0.85 - on_skin, 0) * mobile[:, None]
    on_skin = skin.smoothed(on_skin, passes=4)
    on_skin += (0.55 * mouth_light(skin, skin.positions) - on_skin) * head.masks["mouth"][:, None]
    on_worn = [smoothed(own, part.triangles, 2) for part, own in zip(worn, on_worn, strict=True)]
    return on_skin, [replace(part, light=own) for part, own in zip(worn, on_worn, strict=True)]
