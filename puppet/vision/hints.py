"""Why tracking may be poor, in words that say what to do."""

import cv2
import numpy as np

from puppet.vision.expression import Face
from puppet.vision.shape import Image

# In levels of the brightest colour channel. Highlights are judged, since skin may be any shade.
_DARK_ROOM, _DARK_FACE, _BURNT = 45, 60, 250
_BACKLIT = 2.6  # times as bright as the face's highlights
_SMALL_PIXELS = 56


def hint(rgb: Image, face: Face | None) -> str:
    """Return nothing if all is well."""
    room = cv2.resize(rgb, (40, 30)).max(2)
    if face is None:
        if np.percentile(room, 90) < _DARK_ROOM:
            return "The picture is very dark. Turn on a light, or uncover the camera."
        return "No face in view. Sit in front of the camera, with your whole face showing."
    height, width = rgb.shape[:2]
    (left, top), (right, bottom) = face.pixels.min(0), face.pixels.max(0)
    rows = np.linspace(top, bottom, 24)[3:-3].clip(0, height - 1).astype(int)
    columns = np.linspace(left, right, 24)[4:-4].clip(0, width - 1).astype(int)
    skin = rgb[rows[:, None], columns]
    highlight = np.percentile(skin.max(2), 90)
    if highlight < 2 * _DARK_FACE and np.percentile(room, 80) > max(_BACKLIT * highlight, 200):
        return "The light is behind you. Face the window or a lamp."
    if highlight < _DARK_FACE:
        return "Your face is dark. More light will make blinks and lips sharper."
    if np.mean(skin.min(2) > _BURNT) > 0.3:
        return "Your face is washed out. Turn the light down, or away."
    if right - left < _SMALL_PIXELS:
        return "Your face is small in the picture. Move closer."
    if left < 0 or right > width or bottom > height:
        return "Part of your face is out of the picture."
    return ""
