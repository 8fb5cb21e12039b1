"""One thing that an avatar's face can do."""

from dataclasses import dataclass, field

from scipy import sparse

from puppet.mpeg4 import Floats


@dataclass(frozen=True)
class Change:
    """Where a shape at full weight takes one field of one surface's material."""

    surface: int
    field: str
    target: Floats


@dataclass(frozen=True)
class Shape:
    name: str
    offsets: sparse.csc_array  # one column, over all of the mesh's vertices
    changes: tuple[Change, ...] = ()
    binary: bool = False
    overrides: dict[str, str] = field(default_factory=dict)  # block or blend, for a group of roles
    faps: Floats | None = None  # what it does to the feature points, if that was measured

    @property
    def empty(self) -> bool:
        return not (self.offsets.count_nonzero() or self.changes)
