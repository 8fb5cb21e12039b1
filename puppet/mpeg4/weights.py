"""Weights: how much to exaggerate the whole face, a region, or one FAP."""

import difflib
from collections.abc import Mapping

import numpy as np

from puppet.errors import PuppetError
from puppet.mpeg4.faps import CHANNELS, NAMES, REGIONS, Floats

MAX_WEIGHT = 10.0
GROUPS = ("all", *REGIONS)


def settled_name(given: str, known: tuple[str, ...], kind: str) -> str:
    """Return a name as Puppet spells it, whatever its case and spacing."""
    name = "_".join(given.lower().replace("-", " ").split())
    if name not in known:
        close = difflib.get_close_matches(name[:60], known, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise PuppetError(f"{given[:60]!r} is not {kind}.{hint}")
    return name


def settled_weights(weights: Mapping[str, float]) -> dict[str, float]:
    settled = {}
    for given, weight in weights.items():
        name = settled_name(given, GROUPS + NAMES, f"one of {', '.join(GROUPS)}, or a FAP's name")
        if not 0 <= weight <= MAX_WEIGHT:
            raise PuppetError(
                f"the weight of {name} must be from 0 to {MAX_WEIGHT:g}, not {weight:g}"
            )
        settled[name] = float(weight)
    return settled


def channel_weights(weights: Mapping[str, float]) -> Floats:
    """Multiply `all`, each channel's region and its own weight."""
    own = [weights.get(fap.region, 1) * weights.get(fap.name, 1) for fap in CHANNELS]
    return np.array(own) * weights.get("all", 1.0)
