"""Picture each of the studio's panels, at 1280x720 and at twice that scale.

python -m tools.screenshots FOLDER
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image

import puppet
from puppet.engine import run
from puppet.mpeg4 import EXPRESSIONS, NAMES, fap_vector
from puppet.studio import Options, Session
from puppet.studio.panels import PANELS
from puppet.studio.window import SIZE, Window

_POSE = 0.62 * EXPRESSIONS["happy"] + fap_vector(
    {"head_yaw": -9000, "yaw_?_eyeball": 8000, "head_roll": 5000}
)
_SETTINGS = {
    "weights": {"brows": 1.3, "cheeks": 1.6, "mouth": 1.4},
    "phrases": ["Welcome to the stream!", "[happy] Thanks for the follow"],
}


def main(folder: Path) -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"], clip = home, Path(home) / "smile.json"
        puppet.Clip([0], {name: [x] for name, x in zip(NAMES, _POSE, strict=True)}).save(clip)
        for scale in (1, 2):
            size, options = (
                (SIZE[0] * scale, SIZE[1] * scale),
                Options(str(clip), settings=_SETTINGS | {"scale": scale}),
            )
            with closing(Session(options)) as session, closing(Window(session, size)) as window:
                for name in PANELS:
                    window.ui.panel = name
                    run(session.world, [0, 0, 0], window.show)
                    window.draw(session.world)
                    picture = Image.frombytes(
                        "RGB", size, window.screen.context.screen.read((0, 0, *size))
                    )
                    picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(
                        folder / f"{name}-{scale}x.png"
                    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
