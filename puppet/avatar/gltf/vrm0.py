"""VRM 0.x, rewritten as VRM 1.0, so that one reader serves both."""

import math
from typing import Any

from puppet.avatar.gltf.document import Document, Json, number, vector
from puppet.avatar.gltf.expressions import GAZE_RANGES
from puppet.avatar.gltf.materials import MTOON
from puppet.avatar.gltf.nodes import Tree
from puppet.avatar.material import GAMMA

_PRESETS = {
    "a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh",
    "joy": "happy", "angry": "angry", "sorrow": "sad", "fun": "relaxed",
    "blink": "blink", "blink_l": "blinkLeft", "blink_r": "blinkRight",
    "lookup": "lookUp", "lookdown": "lookDown", "lookleft": "lookLeft", "lookright": "lookRight",
}  # fmt: skip
_COLOURS = {
    "_Color": "color",
    "_EmissionColor": "emissionColor",
    "_ShadeColor": "shadeColor",
    "_RimColor": "rimColor",
    "_OutlineColor": "outlineColor",
}
_TOON_TEXTURES = {
    "_ShadeTexture": "shadeMultiplyTexture",
    "_SphereAdd": "matcapTexture",
    "_RimTexture": "rimMultiplyTexture",
    "_OutlineWidthTexture": "outlineWidthMultiplyTexture",
    "_UvAnimMaskTexture": "uvAnimationMaskTexture",
}


def upgrade(document: Document, tree: Tree, old: Json) -> None:
    """Add VRM 1.0's extensions to the document. The avatar still faces backward."""
    bones = old.get("humanoid", {}).get("humanBones", [])
    expressions: Json = {"preset": {}, "custom": {}}
    for group in old.get("blendShapeMaster", {}).get("blendShapeGroups", []):
        preset = _PRESETS.get(str(group.get("presetName")).lower())
        kind, name = ("preset", preset) if preset else ("custom", group.get("name", ""))
        expressions[kind][name] = _expression(document, group)
    person = old.get("firstPerson", {})
    look_at: Json = {
        "type": "expression" if person.get("lookAtTypeName") == "BlendShape" else "bone"
    }
    for name in GAZE_RANGES:
        given = person.get(f"lookAt{name}", {})
        ends = {"inputMaxValue": given.get("xRange", 90), "outputScale": given.get("yRange", 10)}
        look_at[f"rangeMap{name}"] = ends
    document.json["extensions"] |= {
        "VRMC_vrm": {
            "humanoid": {"humanBones": {b["bone"]: b for b in bones if b.get("node", -1) != -1}},
            "expressions": expressions,
            "lookAt": look_at,
        },
        "VRMC_springBone": _springs(document, tree, old.get("secondaryAnimation", {})),
    }
    pairs = zip(document.json.get("materials", []), old.get("materialProperties", []), strict=False)
    for material, properties in pairs:
        _upgrade_material(material, properties)


def _expression(document: Document, group: Json) -> Json:
    nodes, materials = document.json["nodes"], document.json.get("materials", [])
    binds, values = group.get("binds", []), group.get("materialValues", [])
    document.spend(30 * (len(binds) * len(nodes) + len(values) * len(materials)))
    colours, placings = [], []
    for change in values:
        name, value = change.get("propertyName"), change.get("targetValue")
        for index, material in enumerate(materials):
            if material.get("name") == change.get("materialName") and name in _COLOURS:
                colour = value if name == "_EmissionColor" else _linear(value)
                colours.append({"material": index, "type": _COLOURS[name], "targetValue": colour})
            elif material.get("name") == change.get("materialName") and name == "_MainTex_ST":
                placings.append({"material": index} | _placing(value[:2], value[2:]))
    return {
        "isBinary": group.get("isBinary", False),
        "morphTargetBinds": [
            {"node": index, "index": bind["index"], "weight": bind.get("weight", 100) / 100}
            for bind in binds
            for index, node in enumerate(nodes)
            if node.get("mesh") == bind["mesh"]
        ],
        "materialColorBinds": colours,
        "textureTransformBinds": placings,
    }


def _springs(document: Document, tree: Tree, old: Json) -> Json:
    """Every bone below a named one swings toward its first child."""
    colliders: list[Json] = []
    groups, springs = [], []
    for group in old.get("colliderGroups", []):
        spheres = [
            {
                "node": group["node"],
                "shape": {"sphere": ball | {"offset": _from_unity(ball.get("offset", {}))}},
            }
            for ball in group.get("colliders", [])
            if group.get("node", -1) != -1
        ]
        groups.append({"colliders": list(range(len(colliders), len(colliders) + len(spheres)))})
        colliders += spheres
    for group in old.get("boneGroups", []):
        settings = group | {
            "stiffness": group.get("stiffiness", 1),
            "gravityDir": _from_unity(group.get("gravityDir", {"y": -1})),
        }
        document.spend(300 * len(tree.parents))
        for node in tree.family(*group.get("bones", [])):
            # A bone with no child gets no tail here, and is given one when it is read.
            tail = document.item("nodes", node).get("children") or [None]
            joints = [settings | {"node": node}, {"node": tail[0]}]
            springs.append({"joints": joints, "colliderGroups": group.get("colliderGroups", [])})
    return {"colliders": colliders, "colliderGroups": groups, "springs": springs}


def _upgrade_material(material: Json, old: Json) -> None:
    shader, extensions = str(old.get("shader")), material.setdefault("extensions", {})
    if shader.startswith("VRM/Unlit"):
        extensions["KHR_materials_unlit"] = {}
    if shader != "VRM/MToon":
        return
    floats, vectors, textures = (
        old.get(f"{kind}Properties", {}) for kind in ("float", "vector", "texture")
    )
    blend, outline = (int(number(floats, key, 0)) for key in ("_BlendMode", "_OutlineWidthMode"))
    pbr = material.setdefault("pbrMetallicRoughness", {})
    pbr["baseColorFactor"] = _linear(vectors.get("_Color", [1] * 4))
    if "_MainTex" in textures:
        place = vectors.get("_MainTex", [0, 0, 1, 1])
        placing = {"KHR_texture_transform": _placing(place[2:], place[:2])}
        pbr["baseColorTexture"] = {"index": textures["_MainTex"], "extensions": placing}
        textures.setdefault("_ShadeTexture", textures["_MainTex"])  # or shade is a flat colour
    if "_EmissionMap" in textures:
        material["emissiveTexture"] = {"index": textures["_EmissionMap"]}
    material |= {
        "emissiveFactor": vectors.get("_EmissionColor", [0] * 3)[:3],
        "alphaMode": ("OPAQUE", "MASK", "BLEND", "BLEND")[blend],
        "alphaCutoff": floats.get("_Cutoff", 0.5),
        "doubleSided": floats.get("_CullMode") == 0,
    }
    # The old shader's shade runs from its shift up to a point that toony draws toward the shift.
    dark = number(floats, "_ShadeShift", 0)
    light = 1 + (dark - 1) * number(floats, "_ShadeToony", 0.9)
    extensions[MTOON] = {
        new: {"index": textures[key]} for key, new in _TOON_TEXTURES.items() if key in textures
    } | {
        "transparentWithZWrite": blend == 3,
        # Only the order matters, and it must stay within that of blended materials.
        "renderQueueOffsetNumber": math.tanh(number(old, "renderQueue", 3000) / 3000 - 1) * 9,
        "shadeColorFactor": _linear(vectors.get("_ShadeColor", [0.97, 0.81, 0.86, 1]))[:3],
        "shadingShiftFactor": -(dark + light) / 2,
        "shadingToonyFactor": 1 - (light - dark) / 2,
        "parametricRimColorFactor": _linear(vectors.get("_RimColor", [0] * 4))[:3],
        "parametricRimFresnelPowerFactor": floats.get("_RimFresnelPower", 1),
        "parametricRimLiftFactor": floats.get("_RimLift", 0),
        "outlineWidthMode": ("none", "worldCoordinates", "screenCoordinates")[outline],
        "outlineWidthFactor": number(floats, "_OutlineWidth", 0) * (0, 0.01, 0.005)[outline],
        "outlineColorFactor": _linear(vectors.get("_OutlineColor", [0] * 4))[:3],
        "outlineLightingMixFactor": floats.get("_OutlineLightingMix", 1)
        * floats.get("_OutlineColorMode", 0),
        "uvAnimationScrollXSpeedFactor": floats.get("_UvAnimScrollX", 0),
        "uvAnimationScrollYSpeedFactor": -floats.get("_UvAnimScrollY", 0),
        "uvAnimationRotationSpeedFactor": math.tau * floats.get("_UvAnimRotation", 0),
    }


def _linear(colour: Any) -> list[float]:
    return (
        vector({"colour": colour}, "colour", (0,) * 4).clip(0) ** (GAMMA, GAMMA, GAMMA, 1)
    ).tolist()


def _placing(scale: list[float], offset: list[float]) -> Json:
    """Unity's V runs upward."""
    return {"scale": scale, "offset": [offset[0], 1 - scale[1] - offset[1]]}


def _from_unity(place: Json) -> list[float]:
    return [place.get("x", 0), place.get("y", 0), -place.get("z", 0)]
