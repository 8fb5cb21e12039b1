"""Draw avatars at rest, blinking, talking, smiling and turning, and list what each lacks.

python -m tools.contact_sheet sheet.png AVATAR...
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from puppet import PuppetError
from puppet.avatar import Rig, pose_figure
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, VISEMES, Frame, fap_vector
from puppet.render import View, offscreen_stage
from puppet.rigging.opening import open_avatar

_POSES = (
    fap_vector({}),
    fap_vector({"close_t_?_eyelid": 1024}),
    VISEMES["aa"],
    VISEMES["ou"] + fap_vector({"close_t_l_eyelid": 1024}),
    EXPRESSIONS["happy"],
    EXPRESSIONS["surprise"],
    fap_vector({"head_yaw": 28, "head_roll": 6, "yaw_?_eyeball": -15}) * AU_PER_DEGREE,
)


def row(rig: Rig) -> np.ndarray:
    pictures = []
    with offscreen_stage(View((260, 340), (0.17, 0.2, 0.26, 1))) as stage:
        for pose in _POSES:
            stage.draw([pose_figure(rig, Frame(pose))])
            pictures.append(stage.read()[..., :3])
    return np.hstack(pictures)


def main(output: Path, avatars: list[str]) -> None:
    rows = []
    for avatar in avatars:
        try:
            rig = open_avatar(avatar)
        except PuppetError as error:
            print(error)
            continue
        rows.append(row(rig))
        print(
            f"{len(rows)}. {Path(avatar).name}",
            *(f"cannot {line}" for line in rig.lacks),
            sep="\n   ",
        )
    Image.fromarray(np.vstack(rows)).save(output)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
