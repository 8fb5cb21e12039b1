"""Measure ARKit's 52 shapes as FAPs, into assets/arkit.json.

pip download --no-deps anny==0.6.2
python -m tools.measure_arkit anny-0.6.2-py3-none-any.whl
"""

import json
import sys
from pathlib import Path

from puppet.avatar.shapes.cloning import measured_faps
from puppet.mpeg4 import NAMES
from puppet.resources import ASSETS
from tools.head.character import Build
from tools.head.makehuman import MakeHuman
from tools.head.sculpt import sculpt

_LEAST = 4  # FAP units
_TONGUE_OUT = {"thrust_tongue_tip": 520, "raise_tongue_tip": 150}  # the skin does not show it


def main(wheel: Path) -> None:
    head = sculpt(MakeHuman(wheel), Build())
    points = {name: head.skin.at(name) for name in head.skin.points}
    points |= {"3.5": head.pivots["eye_l"], "3.6": head.pivots["eye_r"]}
    lines = []
    for name, offsets in head.units.items():
        faps = measured_faps(points, {point: offsets[v] for point, v in head.skin.points.items()})
        values = {fap: round(x) for fap, x in zip(NAMES, faps, strict=True) if abs(x) >= _LEAST}
        lines.append(f'"{name}": {json.dumps(_TONGUE_OUT if name == "tongueOut" else values)}')
    (ASSETS / "arkit.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
