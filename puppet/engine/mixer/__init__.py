"""From what was performed to what is shown."""

from collections.abc import Mapping

from puppet.engine.mixer.limits import limited
from puppet.mpeg4 import Frame, channel_weights, low_level, shape_weights, with_shapes
from puppet.mpeg4.named_shapes import limit_shape_weights
from puppet.mpeg4.weighting import shapes_weighted, weighted

__all__ = ["mix"]


def mix(performance: Frame, weights: Mapping[str, float]) -> Frame:
    """Visemes and expressions stay by name, for an avatar that has its own.

    The FAPs make up the difference, so that the whole is weighted and within the limits.
    """
    whole = limited(weighted(low_level(performance), channel_weights(weights)))
    named = limit_shape_weights(whole, shapes_weighted(shape_weights(performance), weights))
    return with_shapes(whole, named, performance.face)
