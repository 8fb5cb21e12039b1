"""The arrays that tools/classic/train.py fits, as groups that each fill one dataclass."""

from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from puppet.resources import ASSETS

PATH = ASSETS / "classic.npz"


@cache
def _stored() -> Any:
    return np.load(PATH)


def learned_array(name: str) -> np.ndarray:
    return _stored()[name].astype(np.float32)


def learned[Group](kind: type[Group], name: str) -> Group:
    return kind(*(learned_array(f"{name}.{field.name}") for field in fields(kind)))  # type: ignore[arg-type]
