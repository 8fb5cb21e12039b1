"""The thesis's feature extraction: a template for each of the brows, eyes, nose and mouth."""

from puppet.vision.classic.templates.features import Features, find_features
from puppet.vision.classic.templates.nose import nostril_candidates

__all__ = ["Features", "find_features", "nostril_candidates"]
