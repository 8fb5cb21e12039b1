"""Which expression a face shows, from its FAPs. The estimators load scikit-learn on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puppet.emotion.classifier import PersonalClassifier
    from puppet.emotion.dlle import DLLE

_HOMES = {"DLLE": "dlle", "PersonalClassifier": "classifier"}
__all__ = ["DLLE", "PersonalClassifier"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'puppet.emotion' has no attribute {name!r}")
    return getattr(import_module(f"puppet.emotion.{_HOMES[name]}"), name)
