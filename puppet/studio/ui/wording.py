"""Plain words for things that have technical names."""

_PARTS = {
    "l": "left", "r": "right", "t": "upper", "b": "lower", "i": "inner", "m": "middle",
    "o": "outer", "cornerlip": "lip corner", "midlip": "lip", "eyebrow": "brow", "eyeball": "eye",
    "lm": "on the left", "rm": "on the right",
}  # fmt: skip
_WHOLE = {
    "head_pitch": "Nod", "head_yaw": "Turn", "head_roll": "Tilt", "head_x": "Move sideways",
    "head_y": "Move up", "head_z": "Move forward", "depress_chin": "Raise chin",
    "tongue_roll": "Curl tongue",
}  # fmt: skip
_VERBS = {"yaw": "turn", "pitch": "lower", "lower": "drop"}


def fap_words(name: str) -> str:
    verb, *parts = name.removesuffix("_o").split("_")
    words = " ".join([_VERBS.get(verb, verb), *(_PARTS.get(part, part) for part in parts)])
    return _WHOLE.get(name) or words.capitalize() + (", outer edge" if name.endswith("_o") else "")
