"""Calibrating a source that supplies FAPs: a phone, another program, or a file from one."""

from dataclasses import replace

import numpy as np

from puppet.mpeg4.arkit import MOVES, SKIN_CHANNELS, solve_exact_weights
from puppet.mpeg4.clip import ClipData, blocks
from puppet.mpeg4.curves import kept_after_loss
from puppet.mpeg4.faps import Floats
from puppet.mpeg4.lids import lid_closures, set_lid_closures
from puppet.mpeg4.rotation import HEAD_TURNS, rotation_angles, rotation_matrix
from puppet.mpeg4.units import RADIANS_PER_AU

MAX_NEUTRAL_CLOSURE = 0.7
_MAX_NEUTRAL_WEIGHT = 0.8  # limits the gain that restores a shape's full range


def estimate_neutral(poses: Floats) -> Floats:
    """Return the resting pose among rows of FAPs, of which up to half may show movement."""
    neutral = np.median(poses, axis=0)
    weights, is_exact = solve_exact_weights(poses)
    if is_exact.mean() > 0.5:  # the median of each FAP would be no mix of ARKit's shapes
        neutral = np.median(poses - weights @ MOVES, axis=0) * ~SKIN_CHANNELS
        neutral += np.median(weights[is_exact], axis=0).clip(0) @ MOVES
    return neutral


def remove_neutral(poses: Floats, neutral: Floats) -> Floats:
    """Return rows of FAPs relative to `neutral`. A full blink or smile stays full."""
    result = poses - neutral
    closure = lid_closures(neutral).clip(max=MAX_NEUTRAL_CLOSURE)
    set_lid_closures(result, lid_closures(result) / (1 - closure))
    bias, is_bias_exact = solve_exact_weights(neutral[None])
    weights, is_exact = solve_exact_weights(poses)
    # A shape that falls below its bias is absent: a smile must not become a negative pucker.
    rescaled = (weights - bias).clip(0) / (1 - bias.clip(0, _MAX_NEUTRAL_WEIGHT))
    rows = is_exact & is_bias_exact
    result[rows] = (poses - neutral + (rescaled - weights + bias) @ MOVES)[rows]
    if neutral[HEAD_TURNS].any():
        # A phone that is low, or on its side, adds a rotation of the camera, and not an offset.
        to_front = rotation_matrix(*neutral[HEAD_TURNS] * RADIANS_PER_AU).T
        angles = [
            rotation_angles(to_front @ rotation_matrix(*row))
            for row in (poses[:, HEAD_TURNS] * RADIANS_PER_AU).tolist()
        ]
        result[:, HEAD_TURNS] = np.divide(angles, RADIANS_PER_AU)
    return result


def remove_clip_neutral(clip: ClipData, neutral: Floats) -> ClipData:
    """Where the face is lost, the result eases to rest from its last calibrated pose."""
    values, face = np.empty_like(clip.values), clip.face
    for rows in blocks(len(values)):
        values[rows] = remove_neutral(clip.values[rows], neutral)
    last_seen = np.maximum.accumulate(face * np.arange(len(face)))[~face]
    remaining = kept_after_loss(clip.t[~face] - clip.t[last_seen]) * face[last_seen]
    values[~face] = values[last_seen] * remaining[:, None]
    return replace(clip, values=values.round(2))
