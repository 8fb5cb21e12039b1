"""MPEG-4 face animation: parameters, feature points, units, frames and clips. Numpy only."""

from puppet.mpeg4.clip import (
    DEFAULT_RATE,
    Caption,
    ClipData,
    VisemeSpan,
    blocks,
    checksum,
    duration,
    frame_at,
    frame_count,
    frame_rate,
    trimmed,
    with_both_contours,
)
from puppet.mpeg4.curves import smoothstep
from puppet.mpeg4.emotions import EMOTIONS, NEUTRAL, Emotions, EmotionSpan, Example
from puppet.mpeg4.faps import (
    CHANNELS,
    DIRECTIONS,
    FAPS,
    INDEX,
    NAMES,
    REGIONS,
    Fap,
    Floats,
    Motion,
    channels,
    fap_vector,
    sides,
)
from puppet.mpeg4.frame import SHAPES, Frame, low_level, shape_weights, with_shapes
from puppet.mpeg4.playhead import Playhead
from puppet.mpeg4.points import FEATURE_POINTS, RIGHT_TWIN
from puppet.mpeg4.rotation import rotation_angles, rotation_matrix
from puppet.mpeg4.shapes import EXPRESSIONS, VISEMES
from puppet.mpeg4.take import Take
from puppet.mpeg4.units import (
    AU_PER_DEGREE,
    FAPU_STEPS,
    RADIANS_PER_AU,
    channel_units,
    fapu_distances,
)
from puppet.mpeg4.weights import GROUPS, channel_weights, settled_name, settled_weights

__all__ = [
    "AU_PER_DEGREE",
    "CHANNELS",
    "DEFAULT_RATE",
    "DIRECTIONS",
    "EMOTIONS",
    "EXPRESSIONS",
    "FAPS",
    "FAPU_STEPS",
    "FEATURE_POINTS",
    "GROUPS",
    "INDEX",
    "NAMES",
    "NEUTRAL",
    "RADIANS_PER_AU",
    "REGIONS",
    "RIGHT_TWIN",
    "SHAPES",
    "VISEMES",
    "Caption",
    "ClipData",
    "EmotionSpan",
    "Emotions",
    "Example",
    "Fap",
    "Floats",
    "Frame",
    "Motion",
    "Playhead",
    "Take",
    "VisemeSpan",
    "blocks",
    "channel_units",
    "channel_weights",
    "channels",
    "checksum",
    "duration",
    "fap_vector",
    "fapu_distances",
    "frame_at",
    "frame_count",
    "frame_rate",
    "low_level",
    "rotation_angles",
    "rotation_matrix",
    "settled_name",
    "settled_weights",
    "shape_weights",
    "sides",
    "smoothstep",
    "trimmed",
    "with_both_contours",
    "with_shapes",
]
