"""The one runtime form of an avatar, whatever file it came from.

Everything is in the resting pose, in metres on the MPEG-4 axes.
"""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from puppet.avatar.material import Material
from puppet.mpeg4 import Floats, Frame, low_level
from puppet.mpeg4.rest_pose import RestPose

Indices = NDArray[np.integer]
MAX_JOINTS = 340  # as many as fit the smallest uniform block that OpenGL allows


@dataclass(frozen=True)
class Mesh:
    """One row for each vertex."""

    positions: Floats
    normals: Floats
    uvs: Floats
    colours: Floats  # linear RGBA
    light: Floats  # the shares of the surrounding light and of the key light that reach it

    @classmethod
    def joined(cls, meshes: list[Mesh], dtype: DTypeLike) -> Mesh:
        columns = ([getattr(mesh, column.name) for mesh in meshes] for column in fields(cls))
        return cls(*(np.vstack(column, dtype=dtype) for column in columns))


@dataclass(frozen=True)
class Surface:
    triangles: Indices
    material: Material


@dataclass(frozen=True)
class Basis:
    """The targets that reshape the mesh."""

    vertices: Indices  # those that any target moves, in order
    offsets: sparse.csr_array  # float32. A column for each target; rows are X, Y, Z of each vertex

    @classmethod
    def of(cls, offsets: sparse.sparray) -> Basis:
        """Keep only the vertices that move, given rows for them all."""
        offsets = sparse.csr_array(offsets, dtype=np.float32)
        moved = np.flatnonzero(np.diff(offsets.indptr[::3]))
        return cls(moved, offsets[offset_rows(moved)])


def offset_rows(vertices: Indices) -> Indices:
    """Return the rows that hold these vertices' X, Y and Z in a column of offsets."""
    return (3 * vertices[:, None] + np.arange(3)).ravel()


@dataclass(frozen=True)
class Action:
    """What a pose asks of one rig."""

    amounts: Floats  # of each target
    faps: Floats  # for the skeleton, and for the skin's creases
    materials: dict[int, Material] = field(default_factory=dict)  # by surface, where one changes


class Drive(Protocol):
    def act(self, pose: Frame) -> Action:
        """Expand the pose's visemes and expressions, into the avatar's own where it has them."""


@dataclass(frozen=True)
class Skeleton:
    """Joints, each listed after its parent. Joint 0 is the root and carries the head's position.

    At rest no joint is turned, so a pivot is all that each needs.
    """

    parents: Indices
    pivots: Floats
    turns: Floats  # joints x (pitch, yaw, roll) x channels: radians for a value of 1
    local: NDArray[np.bool_]  # its turn adds to its parent's (an eye), or replaces it (the head)
    joints: Indices  # vertices x 4
    weights: Floats  # vertices x 4


@dataclass(frozen=True)
class Colliders:
    """The axes of capsules, which swinging joints stay out of. A sphere's has no length."""

    joints: Indices
    starts: Floats
    ends: Floats


@dataclass(frozen=True)
class Springs:
    """One row for each joint that swings."""

    joints: Indices
    levels: tuple[Indices, ...]  # rows, from the roots of the chains to their tips
    tails: Floats
    stiffness: Floats
    drag: Floats
    gravity: Floats
    reach: Floats  # how near its tail may come to each collider's axis
    colliders: Colliders


@dataclass(frozen=True)
class Framing:
    """Where the head is."""

    eyes: tuple[float, float, float]  # the point between them
    chin: float
    crown: float
    eye_separation: float


@dataclass(frozen=True, eq=False)
class Rig:
    mesh: Mesh
    surfaces: tuple[Surface, ...]  # in the order that they are drawn
    basis: Basis
    drive: Drive
    skeleton: Skeleton
    framing: Framing
    points: dict[str, Floats] = field(default_factory=dict)  # the feature points that are known
    point_vertices: dict[str, int] = field(default_factory=dict)  # of those that lie on the mesh
    springs: Springs | None = None
    rest_pose: RestPose | None = None  # of a VRM
    lacks: tuple[str, ...] = ()  # each finishes the sentence "It cannot", and says why

    @cached_property
    def triangles(self) -> Indices:
        return np.vstack([surface.triangles for surface in self.surfaces])


class _Still:
    def act(self, pose: Frame) -> Action:
        return Action(np.zeros(0), low_level(pose))


def still_rig(
    mesh: Mesh, surfaces: tuple[Surface, ...], skeleton: Skeleton, framing: Framing
) -> Rig:
    """Return a rig whose joints turn, and whose face does nothing."""
    return Rig(mesh, surfaces, Basis.of(sparse.csr_array((3, 0))), _Still(), skeleton, framing)
