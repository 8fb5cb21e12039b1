"""Rhubarb Lip Sync's mouth cues: a time and one of nine drawn mouths on each line."""

from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import SHAPES, ClipData, duration
from puppet.mpeg4.lips import CORNER_WIDTH, lip_gaps
from puppet.mpeg4.named_shapes import limit_shape_weights

_SHUT, _OPEN, _WIDE_OPEN = 45, 380, 640  # gaps between the lips, in MNS units
_ROUNDED, _PUCKERED = -55, -125  # the corners' stretch
_NAMED, _LONG_L_S = 0.5, 0.12
_LONGEST_PRESS_S, _SHORTEST_S = 0.25, 0.06


def write_cues(clip: ClipData, path: Path) -> None:
    ends = np.r_[clip.t - clip.t[0], duration(clip)]
    cues, first = list[tuple[str, str]](), 0
    for mouth, run in groupby(_mouths(clip)):
        last = first + len(list(run))
        start, seconds, first = ends[first], ends[last] - ends[first], last
        between_words = cues and seconds < _LONGEST_PRESS_S and last < len(clip.t)
        if mouth == "X" and between_words and not clip.visemes:
            mouth = "A"
        elif mouth == "H" and seconds < _LONG_L_S:
            mouth = "B"
        # A drawing that flashes by only flickers, but a closing must be seen.
        if not cues or (
            (seconds >= _SHORTEST_S or mouth in "AG" or cues[-1][1] in "AG")
            and mouth != cues[-1][1]
        ):
            cues.append((f"{start:.2f}", mouth))
    rows = dict([*cues, (f"{ends[-1]:.2f}", "X")])
    path.write_text("".join(f"{at}\t{mouth}\n" for at, mouth in rows.items()), newline="\n")


def _mouths(clip: ClipData) -> list[str]:
    gap, width = lip_gaps(clip.values)[:, 0], clip.values[:, CORNER_WIDTH[0]].mean(axis=1)
    shapes = None if clip.shapes is None else limit_shape_weights(clip.values, clip.shapes)

    def named(*visemes: str) -> NDArray[np.bool_]:
        columns = [SHAPES.index(name) for name in visemes]
        return gap < -np.inf if shapes is None else shapes[:, columns].sum(1) > _NAMED

    rules = {
        "A": named("pp") & (gap < _SHUT),
        "G": named("ff"),
        "X": (gap < _SHUT) & (width > _PUCKERED),
        "F": (width < _PUCKERED) & (gap < _WIDE_OPEN),
        "E": width < _ROUNDED,
        "H": named("nn"),
        "B": named("dd", "kk", "ch", "ss", "ih"),
        "D": gap > _WIDE_OPEN,
        "C": gap > _OPEN,
    }
    return np.select([*rules.values()], [*rules], "B").tolist()
