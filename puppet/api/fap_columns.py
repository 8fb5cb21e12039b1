"""A clip's FAPs by name, as `Clip.faps` gives them."""

from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from puppet.errors import PuppetError
from puppet.mpeg4 import NAMES, Floats, settled_name


class FapColumns(dict[str, Floats]):
    """Views of a clip's columns. It is a `dict` because pandas reads only those by column."""

    def __init__(self, values: Floats) -> None:
        super().__init__(zip(NAMES, values.T, strict=True))

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        column = self[settled_name(name, NAMES, "the name of a low-level FAP")]
        try:
            column[:] = np.asarray(values, float)
        except TypeError, ValueError:
            raise PuppetError(
                f"{name} must be one number, or one for each of the {len(column)} frames"
            ) from None

    def update(self, *args: Any, **kwargs: ArrayLike) -> None:
        for name, values in dict(*args, **kwargs).items():
            self[name] = values

    def __ior__(self, columns: Any) -> Self:  # type: ignore[override,misc]
        self.update(columns)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _refuse_removal(self, *_: object) -> NoReturn:
        raise TypeError("a FAP cannot be removed from a clip. Set it to 0")

    __delitem__ = pop = popitem = clear = _refuse_removal
