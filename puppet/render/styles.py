"""The passes in which each style draws a surface."""

from dataclasses import replace

from puppet.avatar.material import Alpha, Material, Shading
from puppet.render.programs import Pass

_OPAQUE_FROM = 0.9
_INK = (0.012, 0.008, 0.01)
_INK_WIDTH = 0.0028  # of the picture's height


def passes(material: Material, style: str) -> list[tuple[Pass, Material]]:
    if material.solid_where_opaque:
        rest = replace(material, solid_where_opaque=False)
        core = replace(rest, alpha=Alpha.MASK, cutoff=_OPAQUE_FROM, writes_depth=True)
        return passes(core, style) + passes(rest, style)
    # Eyes, brows and lashes are drawn the same way in every style, since a face is read by them.
    feature = not material.writes_depth or material.shading is Shading.EYE
    if style == "wireframe" and not feature:
        return [(Pass.BLANK, material), (Pass.WIRE, material)]
    kind = Pass.SHADED
    if style == "toon" and material.shading not in (Shading.TOON, Shading.UNLIT):
        kind = Pass.CEL
        if not feature and material.alpha is not Alpha.BLEND:
            inked = replace(material.toon, outline=_INK, outline_width=_INK_WIDTH, on_screen=True)
            material = replace(material, toon=inked)
    return [(kind, material), *[(Pass.OUTLINE, material)] * (material.toon.outline_width > 0)]
