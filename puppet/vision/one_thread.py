"""BLAS spreads even small products over threads that then spin, which doubles the CPU used."""

from collections.abc import Callable

import numpy  # noqa: F401  (the controller sees only the libraries that are already loaded)
from threadpoolctl import ThreadpoolController

_CONTROLLER = ThreadpoolController()


def on_one_thread[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """The limit lasts only for each call, so a caller's own numpy keeps its threads."""
    return _CONTROLLER.wrap(limits=1, user_api="blas")(function)
