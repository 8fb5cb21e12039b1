"""Writing a .fap. Every FAP that moves is given, so a player without FAP 1 and 2 misses none."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from puppet.formats.fap.reader import FULL, LOW_LEVEL
from puppet.mpeg4 import SHAPES, VISEMES, ClipData, Floats, blocks, with_shapes
from puppet.mpeg4.clip import is_fine


def write_fap(clip: ClipData, rate: Fraction, path: Path) -> None:
    """The clip's frames must be at this rate."""
    decimals = 2 * is_fine(clip)  # some players read only whole numbers
    used = np.zeros(len(SHAPES), bool) if clip.shapes is None else clip.shapes.max(axis=0) > 0
    named = with_shapes(np.zeros(clip.values.shape[1]), np.eye(len(SHAPES))[used]).faps
    extremes = np.vstack([clip.values.max(axis=0), clip.values.min(axis=0), named])
    moving = abs(extremes).max(axis=0).round(decimals) > 0
    low = np.flatnonzero(moving[:LOW_LEVEL])
    high = used[: len(VISEMES)].any(), used[len(VISEMES) :].any()
    flags = " ".join(str(int(flag)) for flag in (*high, *moving[:LOW_LEVEL]))
    with path.open("w", newline="\n") as file:
        file.write(f"2.1 puppet {float(rate):.5g} {len(clip.t)}\n")
        for rows in blocks(len(clip.t)):
            columns: list[Floats] = [np.arange(len(clip.t), dtype=float)[rows]]
            if clip.shapes is not None:
                visemes, expressions = np.split(clip.shapes[rows], [len(VISEMES)], axis=1)
                columns += _visemes(visemes) * int(high[0]) + _expressions(expressions) * int(
                    high[1]
                )
            table = np.c_[np.round(columns).T, clip.values[rows, low].round(decimals)] + 0.0
            layout = f"{flags}\n{' '.join(['%.12g' if decimals else '%d'] * table.shape[1])}\n"
            file.writelines(layout % tuple(row) for row in table.tolist())


def _strongest(weights: Floats) -> tuple[Floats, Floats]:
    """Return the numbers of each frame's two strongest shapes, or 0 for none, and their weights."""
    order = np.argsort(-weights, axis=1, kind="stable")[:, :2]
    strengths = np.take_along_axis(weights, order, axis=1) * FULL
    return ((order + 1.0) * (strengths >= 0.5)).T, strengths.T


def _visemes(weights: Floats) -> list[Floats]:
    (first, second), (most, rest) = _strongest(weights)
    # Two visemes share the whole mouth, so a weak second gives way to none.
    second = np.where(rest > FULL - most - rest, second, 0)
    blend = np.where(second > 0, FULL * most / np.maximum(most + rest, 1), most)
    return [first, second, np.where(first > 0, blend, FULL), 0 * first]


def _expressions(weights: Floats) -> list[Floats]:
    (first, second), (most, rest) = _strongest(weights)
    return [first, most, second, rest, 0 * first, 0 * first]
