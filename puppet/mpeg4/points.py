"""The 84 feature points. Left is always the subject's left."""

# Each row is a left point, its twin on the right, and where they are.
_PAIRS = (
    ("2.4", "2.5", "corner of the inner lip contour"),
    ("2.6", "2.7", "upper inner lip, halfway to the corner"),
    ("2.8", "2.9", "lower inner lip, halfway to the corner"),
    ("2.11", "2.12", "corner of the chin"),
    ("2.13", "2.14", "corner of the jaw bone"),
    ("3.1", "3.2", "edge of the upper lid"),
    ("3.3", "3.4", "edge of the lower lid"),
    ("3.5", "3.6", "pupil"),
    ("3.7", "3.12", "outer eye corner"),
    ("3.11", "3.8", "inner eye corner"),
    ("3.9", "3.10", "foot of the lower lid"),
    ("3.13", "3.14", "crease of the upper lid"),
    ("4.1", "4.2", "inner end of the brow"),
    ("4.3", "4.4", "middle of the brow"),
    ("4.5", "4.6", "outer end of the brow"),
    ("5.1", "5.2", "middle of the cheek"),
    ("5.3", "5.4", "cheek bone"),
    ("6.3", "6.4", "side of the tongue"),
    ("8.3", "8.4", "corner of the outer lip contour"),
    ("8.5", "8.6", "upper outer lip, halfway to the corner"),
    ("8.7", "8.8", "lower outer lip, halfway to the corner"),
    ("8.10", "8.9", "peak of the Cupid's bow"),
    ("9.1", "9.2", "wing of the nose"),
    ("9.5", "9.4", "foot of the nostril"),
    ("9.7", "9.6", "upper side of the nose bone"),
    ("9.13", "9.14", "lower side of the nose bone"),
    ("10.1", "10.2", "top of the ear"),
    ("10.3", "10.4", "back of the ear"),
    ("10.5", "10.6", "bottom of the ear lobe"),
    ("10.7", "10.8", "lower join of ear and face"),
    ("10.9", "10.10", "upper join of ear and face"),
    ("11.3", "11.2", "hairline at the temple"),
)
_MIDLINE = {
    "2.1": "bottom of the chin",
    "2.2": "middle of the upper inner lip",
    "2.3": "middle of the lower inner lip",
    "2.10": "boss of the chin",
    "6.1": "tip of the tongue",
    "6.2": "middle of the tongue",
    "7.1": "top of the spine, where the head turns",
    "8.1": "middle of the upper outer lip",
    "8.2": "middle of the lower outer lip",
    "9.3": "tip of the nose",
    "9.8": "top of the upper teeth",
    "9.9": "bottom of the lower teeth",
    "9.10": "edge of the upper teeth",
    "9.11": "edge of the lower teeth",
    "9.12": "lower end of the nose bone",
    "9.15": "base of the nose",
    "11.1": "middle of the hairline",
    "11.4": "top of the skull",
    "11.5": "top of the hair",
    "11.6": "back of the skull",
}

FEATURE_POINTS = (
    _MIDLINE
    | {left: f"left {place}" for left, _, place in _PAIRS}
    | {right: f"right {place}" for _, right, place in _PAIRS}
)
RIGHT_TWIN = {left: right for left, right, _ in _PAIRS}
