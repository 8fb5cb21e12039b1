"""Keeping a frame's named visemes and expressions true to its FAPs, which an edit may change."""

import numpy as np

from puppet.mpeg4.faps import Floats, fap_vector
from puppet.mpeg4.fitting import MOOD
from puppet.mpeg4.shapes import EXPRESSIONS, VISEMES

# A smile leaves these nearly alone, as speech leaves the brows and the lift of the corners.
_ARTICULATORS = np.diag(
    fap_vector(
        dict.fromkeys(["open_jaw", "lower_t_midlip", "raise_b_midlip"], 1)
        | dict.fromkeys(["push_t_lip", "push_b_lip", "lower_t_midlip_o", "raise_b_midlip_o"], 1)
    )
)
_GROUPS = (
    (slice(0, len(VISEMES)), np.array([*VISEMES.values()]), _ARTICULATORS),
    (slice(len(VISEMES), None), np.array([*EXPRESSIONS.values()]), MOOD),
)
# Loudness and coarticulation leave unedited speech somewhat short of its named shapes.
_FULL_SUPPORT = 0.7
_MIN_CLOSURE_WEIGHT = 0.3


def limit_shape_weights(total_faps: Floats, weights: Floats) -> Floats:
    """Return the weights of `SHAPES`, reduced as far as `total_faps` no longer shows them.

    An avatar plays its own shape for a name, so without this it would ignore the edit.
    """
    if not weights.any():
        return weights
    limited = weights.copy()
    for columns, shapes, measures in _GROUPS:
        named, actual = weights[..., columns] @ (shapes @ measures.T), total_faps @ measures.T
        named_size, actual_size = (np.linalg.norm(each, axis=-1) for each in (named, actual))
        support = (named * actual).sum(axis=-1) / (named_size**2 + 1e-12)
        if measures is _ARTICULATORS:
            # Lips that are forced shut for p, b or m point elsewhere, but have moved as far.
            is_closure = weights[..., 0] > _MIN_CLOSURE_WEIGHT
            support = np.where(is_closure, actual_size / (named_size + 1e-12), support)
        limited[..., columns] *= np.clip(support / _FULL_SUPPORT, 0, 1)[..., None]
    return limited
