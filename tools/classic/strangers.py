"""Lifelike characters of any build and colouring, none of which ships."""

import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from tools.head.character import Build, Character

_PEOPLES = ("african", "asian", "caucasian")
_SKINS = np.array([(74, 47, 35), (128, 84, 58), (190, 138, 100), (224, 176, 146), (240, 205, 185)])
_HAIRS = np.array([(22, 18, 17), (30, 22, 18), (70, 45, 30), (150, 110, 70), (190, 185, 180)])
# MakeHuman's targets that come in opposite pairs: a stem, its two ends, and how far to go.
_TRAITS = [
    *((f"eyes/?-eye-{n}", "decr incr", 0.35) for n in ("scale", "height1", "height2", "bag")),
    *((f"eyes/?-eye-{n}", "down up", 0.4) for n in ("corner1", "corner2", "eyefold", "trans")),
    ("eyes/?-eye-trans", "in out", 0.3),
    ("eyes/?-eye-epicanthus", "in out", 0.4),
    ("eyebrows/eyebrows-trans", "down up", 0.4),
    ("eyebrows/eyebrows-trans", "backward forward", 0.5),
    *((f"nose/nose-{n}", "decr incr", 0.35) for n in ("scale-horiz", "scale-vert", "scale-depth")),
    *((f"nose/nose-{n}", "decr incr", 0.4) for n in ("flaring", "hump", "point-width")),
    ("nose/nose-point", "down up", 0.4),
    *((f"mouth/mouth-{n}", "decr incr", 0.4) for n in ("scale-horiz", "cupidsbow")),
    *((f"mouth/mouth-{n}lip-height", "decr incr", 0.55) for n in ("upper", "lower")),
    *((f"mouth/mouth-{n}", "down up", 0.35) for n in ("angles", "trans")),
    ("mouth/mouth-laugh-lines", "in out", 0.6),
    *((f"chin/chin-{n}", "decr incr", 0.35) for n in ("width", "height", "prominent")),
    *((f"cheek/?-cheek-{n}", "decr incr", 0.4) for n in ("bones", "volume", "inner")),
    *((f"head/head-{n}", "decr incr", 0.4) for n in ("fat", "age")),
]


def stranger(random: Generator) -> Character:
    sex, age = random.choice(["female", "male"]), random.choice(["young", "young", "old"])
    shares = random.dirichlet([0.5] * 3)
    targets = {
        f"macrodetails/{p}-{sex}-{age}": float(s) for p, s in zip(_PEOPLES, shares, strict=True)
    }
    for stem, ends, spread in _TRAITS:
        amount = float(np.clip(random.normal(0, spread), -1, 1))
        targets[f"{stem}-{ends.split()[amount > 0]}"] = abs(amount)
    skin, male = _between(_SKINS, random), sex == "male"
    extras = {"glasses": 0.25, "beard": 0.5 * male}
    low, arch, droop = random.uniform((-9, 0.5, 2), (-2, 4, 7))
    return Character(
        name="stranger",
        build=Build(targets, smile=random.uniform(0, 0.08), softening=int(random.integers(1, 8))),
        skin=_written(skin),
        blush=_written(skin * (0.98, 0.88, 0.87)),
        lips=_written(skin * np.array((0.92, 0.72, 0.76)) ** random.uniform(0.4, 1.5)),
        iris=_written(np.array((70, 50, 35)) * random.uniform(0.5, 2.2)),
        hair=_written(_between(_HAIRS, random)),
        hairstyle=random.choice(["twists", "spikes", "bun"] if male else ["bob", "bob", "bun"]),
        top=random.choice(["cardigan", "hoodie", "roll-neck", "stripes"]),
        cloth=(_written(random.uniform(10, 230, 3)), _written(random.uniform(10, 230, 3))),
        iris_size=random.uniform(0.2, 0.24),
        brow_line=(low, low + arch, low + arch, low + arch - droop),
        brows=random.uniform(0.7, 1.9),
        brow_shade=random.uniform(0.4, 1.3),
        lashes=random.uniform(0.15, 0.5 if male else 0.9),
        make_up=0.0 if male else random.random() ** 2,
        lines=random.uniform(0.5, 1.8) if age == "old" else random.uniform(0, 0.6),
        extras=tuple(name for name, chance in extras.items() if random.random() < chance),
    )


def _between(colours: Floats, random: Generator) -> Floats:
    along = random.uniform(0, len(colours) - 1)
    return np.array([np.interp(along, range(len(colours)), channel) for channel in colours.T])


def _written(colour: Floats) -> str:
    return "#" + bytes(colour.clip(0, 255).astype(np.uint8)).hex()
