"""Small pictures of avatars, for the gallery."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PIL import Image

from puppet.avatar import Rig, pose_figure
from puppet.downloads import cache_folder
from puppet.mpeg4 import EXPRESSIONS, Frame
from puppet.render import Orbit, Stage, View
from puppet.resources import HEAD_NAMES, HEADS

SIDE = 160
_VIEW = View((2 * SIDE, 2 * SIDE), (0.2, 0.235, 0.3, 1), orbit=Orbit(-0.25, 0, 1.12))


def thumbnail_path(name: str) -> Path:
    if name in HEAD_NAMES:
        return HEADS / f"{name}.webp"
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:24]
    return cache_folder() / "thumbnails" / f"{digest}.webp"


def stored_thumbnail(name: str) -> Image.Image | None:
    with suppress(OSError), Image.open(thumbnail_path(name)) as picture:
        return picture.convert("RGB")
    return None


def make_thumbnail(stage: Stage, name: str, rig: Rig) -> Image.Image:
    view, stage.view = stage.view, replace(_VIEW)
    stage.draw([pose_figure(rig, Frame(EXPRESSIONS["happy"] * 0.3))])
    stage.view, picture = view, Image.fromarray(stage.read()[..., :3]).reduce(2)
    with suppress(OSError):  # it can be made again
        thumbnail_path(name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(thumbnail_path(name), quality=90)
    return picture
