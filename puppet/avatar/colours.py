"""Colours as people write them."""

import re

from PIL import ImageColor

from puppet.avatar.material import GAMMA, Rgb, Rgba


def written_colour(text: str) -> Rgba:
    """Return a colour's channels as a picture stores them, from 0 to 1, or raise ValueError."""
    name = "".join(text.lower().split())
    # A shell reads # as a comment, so people leave it off.
    name = f"#{name}" if re.fullmatch("[0-9a-f]{6}", name) else name
    red, green, blue, alpha = (min(level / 255, 1) for level in (*ImageColor.getrgb(name), 255)[:4])
    return red, green, blue, alpha


def linear(text: str) -> Rgb:
    red, green, blue, _ = written_colour(text)
    return red**GAMMA, green**GAMMA, blue**GAMMA
