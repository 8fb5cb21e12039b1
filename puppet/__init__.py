"""Puppet a 3D head with your face.

The public names load on first use, so that `import puppet` and `puppet --help` are instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from puppet.errors import PuppetError

if TYPE_CHECKING:
    from puppet.api.avatars import rig
    from puppet.api.batch import track_each
    from puppet.api.calibration import calibrate
    from puppet.api.clip import Clip, load
    from puppet.api.inspecting import inspect
    from puppet.api.learning import learn
    from puppet.api.linking import receive, send
    from puppet.api.speaking import lipsync, say, voices
    from puppet.api.tracking import track
    from puppet.links import Sender
    from puppet.vision import Face, Tracker

_HOMES = {
    "Clip": "api.clip",
    "load": "api.clip",
    "calibrate": "api.calibration",
    "track": "api.tracking",
    "track_each": "api.batch",
    "say": "api.speaking",
    "lipsync": "api.speaking",
    "voices": "api.speaking",
    "inspect": "api.inspecting",
    "learn": "api.learning",
    "rig": "api.avatars",
    "send": "api.linking",
    "receive": "api.linking",
    "Sender": "links",
    "Face": "vision",
    "Tracker": "vision",
}
__all__ = [
    "Clip",
    "Face",
    "PuppetError",
    "Sender",
    "Tracker",
    "calibrate",
    "inspect",
    "learn",
    "lipsync",
    "load",
    "receive",
    "rig",
    "say",
    "send",
    "track",
    "track_each",
    "voices",
]


def __getattr__(name: str) -> object:
    if name == "emotion":
        return import_module("puppet.emotion")
    if name not in _HOMES:
        raise AttributeError(f"module 'puppet' has no attribute {name!r}")
    return getattr(import_module(f"puppet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
