"""Running the classic tracker on one picture, and keeping what each step saw."""

from typing import NamedTuple

import numpy as np

from puppet.vision.classic import ClassicLocator
from puppet.vision.classic.finding import ANY_SKIN, of_person, survey
from puppet.vision.inspection.finding import boxes_pen, skin_pens
from puppet.vision.inspection.fitting import jet_pens, point_pens
from puppet.vision.inspection.pen import GROUND, Pen
from puppet.vision.search import Search
from puppet.vision.shape import Image

_SKIN_STEPS = {
    "Skin likelihood": "A Gaussian in normalised (r, b)",
    "Skin and hair": "The likelihood cut at one half",
    "Projections": "The skin in each column and row",
}
_BOXES = {"Face boxes": "Projection teal, hair amber, edges violet"}
_FACE_STEPS = {
    "Contours": "Laplacian of Gaussian, for the brows",
    "Templates": "Brows, eyes, nostrils and mouth",
    "Matched graph": "Corrected by its Gabor jets",
    "Tracked points": "After shape regression",
    "Reconstruction": "From the graph's jets alone",
    "Modelled face": "The model's own jets for this gesture",
    "Neutralised": "With the expression taken off",
}
_CAPTIONS = _SKIN_STEPS | _BOXES | _FACE_STEPS
NO_FACE = "No face was found"
_SKIN_PIXELS = 144


class Tile(NamedTuple):
    title: str
    caption: str
    rgb: Image


def inspect_picture(rgb: Image, side: int) -> list[Tile]:
    """Return a square tile for each step. One that was not reached says why."""
    locator, views = ClassicLocator(), Search().views(rgb, 0)
    filters = locator.model.filters
    tries = ((view, locator.largest(rgb, survey(filters, ANY_SKIN, rgb, view))) for view in views)
    view, found = next((each for each in tries if each[1]), (views[0], None))
    skin = ANY_SKIN if found is None else of_person(rgb, found[1])
    surveyed = survey(filters, skin, rgb, view, _SKIN_PIXELS)

    pens = dict.fromkeys(_BOXES, boxes_pen(rgb, surveyed, view, side))
    if surveyed.blobs:
        pens |= zip(_SKIN_STEPS, skin_pens(surveyed.blobs, side), strict=True)
    if found:
        drawn = (*point_pens(rgb, *found, side), *jet_pens(locator.model, rgb, found[1], side))
        pens |= zip(_FACE_STEPS, drawn, strict=True)
    blank = Pen(np.array([[GROUND]]), side).finished()
    return [
        Tile(title, caption, pens[title].finished())
        if title in pens
        else Tile(title, "The picture has no colour" if title in _SKIN_STEPS else NO_FACE, blank)
        for title, caption in _CAPTIONS.items()
    ]
