"""glTF's materials, with MToon 1.0."""

from dataclasses import replace
from typing import Any

from puppet.avatar.gltf.document import Document, Json, extension, number, reading, vector
from puppet.avatar.gltf.textures import Textures
from puppet.avatar.material import Alpha, Material, Shading, Slot, Toon

OWN_EXTENSION = "PUPPET_face_rig"
MTOON = "VRMC_materials_mtoon"
_CLEAREST = 0.9  # glass still shows a little
_BLACK, _WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
_TOON_SLOTS = {
    Slot.SHADE: "shadeMultiplyTexture",
    Slot.MATCAP: "matcapTexture",
    Slot.RIM: "rimMultiplyTexture",
    Slot.OUTLINE: "outlineWidthMultiplyTexture",
    Slot.DRIFT: "uvAnimationMaskTexture",
}
_DRIFTS = ("ScrollX", "ScrollY", "Rotation")


class Materials:
    def __init__(self, document: Document) -> None:
        self._document, self.textures = document, Textures(document)

    def read(self, index: int | None) -> tuple[Material, float]:
        """Return a material, and its place in the order of drawing."""
        if index is None:
            return Material(colour=(0.6, 0.6, 0.6, 1), roughness=0.7), 0
        given = self._document.item("materials", index)
        with reading(f"materials[{index}]"):
            material, toon = self._plain(given), extension(given, MTOON)
            order = 100 * list(Alpha).index(material.alpha) - 50 * material.writes_depth
            if toon is None:
                return material, order
            material = self._with_toon(material, toon)
            order -= 50 * (material.alpha is Alpha.BLEND and material.writes_depth)
            return material, order + number(toon, "renderQueueOffsetNumber", 0)

    def _plain(self, given: Json) -> Material:
        pbr, alpha = surface_of(given), Alpha[given.get("alphaMode", "OPAQUE")]
        red, green, blue, opacity = _tuple(pbr, "baseColorFactor", (1, 1, 1, 1))
        if glass := number(
            extension(given, "KHR_materials_transmission") or {}, "transmissionFactor", 0
        ):
            alpha, opacity = Alpha.BLEND, opacity * (1 - _CLEAREST * glass)
        unlit = extension(given, "KHR_materials_unlit") is not None
        placing = extension(pbr.get("baseColorTexture", {}), "KHR_texture_transform") or {}
        own = extension(given, OWN_EXTENSION) or {}
        slots = {
            Slot.COLOUR: pbr.get("baseColorTexture"),
            Slot.NORMAL: given.get("normalTexture"),
            Slot.EMISSIVE: given.get("emissiveTexture"),
        }
        lit = not unlit or extension(given, MTOON) is not None
        return Material(
            Shading(own.get("shading", Shading.UNLIT if unlit else Shading.LIT)),
            (red, green, blue, opacity),
            self.textures.filled(slots),
            number(pbr, "roughnessFactor", 1),
            _tuple(given, "emissiveFactor", _BLACK) if lit else _BLACK,
            alpha,
            number(given, "alphaCutoff", 0.5),
            writes_depth=alpha is not Alpha.BLEND,
            solid_where_opaque=alpha is Alpha.BLEND
            and extension(given, MTOON) is None
            and not own.get("decal"),
            double_sided=bool(given.get("doubleSided")),
            uv_scale=_tuple(placing, "scale", (1, 1)),
            uv_turn=number(placing, "rotation", 0),
            uv_offset=_tuple(placing, "offset", (0, 0)),
            role=str(own.get("role", "")),
            tone=_tuple(own, "tone", _WHITE),
        )

    def _with_toon(self, material: Material, given: Json) -> Material:
        mode = given.get("outlineWidthMode", "none")
        toon = Toon(
            _tuple(given, "shadeColorFactor", _BLACK),
            number(given, "shadingShiftFactor", 0),
            min(number(given, "shadingToonyFactor", 0.9), 1),
            _tuple(given, "matcapFactor", _WHITE),
            _tuple(given, "parametricRimColorFactor", _BLACK),
            number(given, "parametricRimFresnelPowerFactor", 5),
            number(given, "parametricRimLiftFactor", 0),
            _tuple(given, "outlineColorFactor", _BLACK),
            number(given, "outlineLightingMixFactor", 1),
            number(given, "outlineWidthFactor", 0) * (mode != "none"),
            on_screen=mode == "screenCoordinates",
        )
        u, v, turn = (number(given, f"uvAnimation{name}SpeedFactor", 0) for name in _DRIFTS)
        textures = self.textures.filled({slot: given.get(key) for slot, key in _TOON_SLOTS.items()})
        return replace(
            material,
            shading=Shading.TOON,
            textures=material.textures | textures,
            writes_depth=material.writes_depth or bool(given.get("transparentWithZWrite")),
            uv_drift=(u, v, turn),
            toon=toon,
        )


def surface_of(material: Json) -> Json:
    """Return a material's colour and roughness, in whichever way it gives them."""
    if (older := extension(material, "KHR_materials_pbrSpecularGlossiness")) is None:
        return material.get("pbrMetallicRoughness", {})
    return {
        "baseColorFactor": older.get("diffuseFactor", (1, 1, 1, 1)),
        "baseColorTexture": older.get("diffuseTexture", {}),
        "roughnessFactor": 1 - number(older, "glossinessFactor", 1),
    }


def _tuple(owner: Json, key: str, default: tuple[float, ...]) -> Any:
    return tuple(vector(owner, key, default).tolist())
