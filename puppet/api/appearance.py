"""From the colours and pictures that a user names to those that are drawn."""

from contextlib import suppress
from pathlib import Path

from PIL import Image

from puppet.api.look import DEFAULT_BACKGROUND, MAX_SIDE, FilePath, Look
from puppet.avatar import Rig
from puppet.avatar.colours import linear, written_colour
from puppet.avatar.dressing import recoloured, reskinned
from puppet.avatar.material import TEXTURE_SIDE, Rgba
from puppet.errors import PuppetError
from puppet.formats import naming
from puppet.formats.picture import read_picture

_A_COLOUR = "give a colour, such as green or #00ff00"
# By the web's names, brown eyes would be red and red hair scarlet.
_NATURAL = {
    "eyes": {"brown": "#66401f", "hazel": "#85703a", "green": "#5e7c4a", "blue": "#4a7fb0",
             "grey": "#7b8790", "gray": "#7b8790"},
    "hair": {"black": "#1f1a19", "brown": "#4f3020", "auburn": "#6e2e1c", "red": "#a8431f",
             "ginger": "#c95a22", "blond": "#cfa863", "blonde": "#cfa863", "grey": "#9c9ba2",
             "gray": "#9c9ba2", "white": "#dad8d6"},
    "skin": {"pale": "#f0cbb2", "light": "#e3b191", "medium": "#c68e66", "tan": "#b57b52",
             "brown": "#8d5a3c", "dark": "#5c3a28"},
}  # fmt: skip


def backdrop(background: FilePath) -> Rgba | Image.Image:
    """Return a colour premultiplied by its alpha, or an opaque picture."""
    name = str(background)
    if name.strip().lower() == "transparent":
        return (0, 0, 0, 0)
    with suppress(ValueError):
        red, green, blue, alpha = written_colour(name)
        return (red * alpha, green * alpha, blue * alpha, alpha)
    if not _is_file(name):
        raise PuppetError(f"background {name}: {_A_COLOUR}, a picture, or transparent")
    picture = read_picture(Path(name), MAX_SIDE)
    return Image.alpha_composite(Image.new("RGBA", picture.size, DEFAULT_BACKGROUND), picture)


def dressed(rig: Rig, look: Look) -> Rig:
    for role, given in (("skin", look.skin), ("hair", look.hair), ("eyes", look.eyes)):
        if given is None:
            continue
        try:
            colour = linear(_NATURAL[role].get(str(given).strip().lower(), str(given)))
        except ValueError:
            if role != "skin" or not _is_file(str(given)):
                wanted = _A_COLOUR + ", or a picture" * (role == "skin")
                raise PuppetError(f"{role} {given}: {wanted}") from None
            colour, picture = None, read_picture(Path(given), TEXTURE_SIDE)
        with naming(Path(look.avatar or "")):
            rig = reskinned(rig, picture) if colour is None else recoloured(rig, role, colour)
    return rig


def _is_file(name: str) -> bool:
    return Path(name).suffix[1:].isalnum()
