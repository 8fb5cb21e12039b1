"""The curve of a face's energy, and the map of a person's expressions."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from imgui_bundle import imgui

from puppet.emotion.recogniser import HOLD_S
from puppet.mpeg4 import NEUTRAL, Floats
from puppet.studio.emotion_desk import HISTORY_S, Moment
from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import Colour, packed
from puppet.studio.ui.widgets import Box, fill, font, hot_area, put, room

COLOURS: dict[str, Colour] = {
    NEUTRAL: theme.MUTED,
    "happy": (0.97, 0.8, 0.33, 1),
    "sad": (0.42, 0.62, 0.98, 1),
    "angry": (0.96, 0.4, 0.4, 1),
    "fear": (0.74, 0.56, 0.98, 1),
    "disgust": (0.55, 0.8, 0.36, 1),
    "surprise": (0.99, 0.58, 0.78, 1),
}
_CURVE_HEIGHT, _MAP_HEIGHT, _MARGIN, _TRAIL = 104, 220, 26, 12
_MOST_ENERGY = 1.6
_AROUND = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 1.8)])
_NAME_SPOTS = np.array([(x, y) for x in range(-20, 21, 5) for y in (-4, 0, 4)])


def energy_curve(ui: Ui, history: Sequence[Moment], onset: float) -> None:
    tip = "How far your face is from rest, and how fast it moves. Above the line, it may be named."
    _, box = hot_area(ui, "Energy", room(), _CURVE_HEIGHT, tip)
    (left, top, width, height), pen = box, imgui.get_window_draw_list()
    fill(box, theme.CARD)
    floor = top + height - 8

    def across(moment: Moment) -> float:
        return left + 6 + (width - 12) * (1 - (history[-1].seconds - moment.seconds) / HISTORY_S)

    def up(energy: float) -> float:
        return floor - (height - 32) * math.sqrt(min(energy / _MOST_ENERGY, 1))

    for emotion, run in groupby(history, lambda moment: moment.emotion):
        places = [across(moment) for moment in run]
        if emotion != NEUTRAL:
            fill(
                (places[0], top + 24, places[-1] - places[0], height - 28),
                COLOURS[emotion],
                3,
                0.25,
            )
    pen.add_line((left + 6, up(onset)), (left + width - 6, up(onset)), packed(theme.FAINT))
    curves = (
        ("Kinetic", theme.MUTED, 1.0, [moment.kinetic * HOLD_S**2 for moment in history]),
        ("Potential", theme.ACCENT, 2.0, [moment.potential for moment in history]),
    )
    for place, (name, colour, thickness, energies) in enumerate(curves):
        points = zip(map(across, history), map(up, energies), strict=True)
        pen.add_polyline([*points], packed(colour), thickness=thickness, flags=0)
        with font(ui, theme.TINY):
            put(ui, name, (left + 76 - 66 * place, top + 4, 64, 18), colour)


def expression_map(ui: Ui, places: Floats, labels: list[str], here: Floats | None) -> None:
    tip = "Your examples, laid out by DLLE so that like ones are near. The ring is your face now."
    _, box = hot_area(ui, "Map", room(), _MAP_HEIGHT, tip)
    pen, least, extent = imgui.get_window_draw_list(), places.min(axis=0), np.ptp(places, axis=0)
    fill(box, theme.CARD)

    def shown(place: Floats) -> Floats:
        share = ((place - least) / np.maximum(extent, 1e-6)).clip(-0.08, 1.08)
        return np.add(box[:2], _MARGIN) + share * np.subtract(box[2:], 2 * _MARGIN)

    taken = points = shown(places)
    for point, label in zip(points.tolist(), labels, strict=True):
        pen.add_circle_filled(point, 3.5, packed(COLOURS[label], 0.8), 10)
    with font(ui, theme.TINY):
        for label in dict.fromkeys(labels):
            middle = np.median(points[np.array(labels) == label], axis=0)
            x, y = _clear_place(middle, label, box, taken).tolist()
            taken = np.vstack([taken, (x, y) + _NAME_SPOTS])
            put(ui, label, (x - 40, y - 8, 80, 16), COLOURS[label], 0.5)
    trail: deque[list[float]] = ui.memory.setdefault("trail", deque(maxlen=_TRAIL))
    if here is None:
        trail.clear()
        return
    # Neighbours change in steps, and so does the place that they give.
    trail.append(((shown(here) + (trail[-1] if trail else shown(here))) / 2).tolist())
    pen.add_polyline([*trail], packed(theme.TEXT, 0.4), thickness=2, flags=0)
    pen.add_circle(trail[-1], 7, packed(theme.TEXT), thickness=2)


def _clear_place(middle: Floats, label: str, box: Box, taken: Floats) -> Floats:
    """Return where a group's name is near it, inside the box, and covers the fewest points."""
    half = np.array([imgui.calc_text_size(label).x / 2 + 5, 11])
    places = middle + _AROUND * (half[0] + 10, 20)
    places = places.clip(box[:2] + half, np.add(box[:2], box[2:]) - half)
    covered = (abs(places[:, None] - taken) < half).all(axis=2).sum(axis=1)
    return places[covered.argmin()]
