"""Lucas-Kanade flow from a keyframe, solved for the face's modes instead of point by point.

A window that only slides cannot follow a lid or a lip, whose two sides go different ways. Here
every site votes on every mode, which also averages away the sensor's noise.
"""

from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from puppet.mpeg4 import Floats
from puppet.vision.flow.modes import EXPRESSION_MODES, head_modes
from puppet.vision.flow.patch import Pyramid
from puppet.vision.flow.sites import BLENDS, PART_MEANS
from puppet.vision.one_thread import on_one_thread
from puppet.vision.shape import Shape


class _Plan(NamedTuple):
    """One level of the pyramid, and the sites that vote on it."""

    level: int
    steps: int
    pull: float  # back to the keyframe
    blends: Floats  # points x sites
    expressions: Floats  # modes x 2 x sites
    light: Floats  # each part may get brighter or darker without that being read as movement


def _plan(level: int, steps: int, pull: float, every: int) -> _Plan:
    blends = np.ascontiguousarray(BLENDS[::every].T)
    light = 100 * PART_MEANS[:, ::every] / PART_MEANS.max(axis=1, keepdims=True)
    expressions = EXPRESSION_MODES[:, :2] @ blends * 0.5**level
    return _Plan(level, steps, pull / every**0.5, blends, expressions, light)


# Coarse to fine. The coarse level has fewer pixels on the face than there are sites.
SCHEDULE = (_plan(2, 2, 80.0, every=3), _plan(0, 2, 38.0, every=1))


class _Level(NamedTuple):
    sites: Floats  # every x and then every y, in this level's pixels
    site_modes: Floats
    template: Floats  # the keyframe's brightness at each site
    jacobian: Floats
    from_gradient: Floats  # Gauss-Newton's step
    from_amounts: Floats  # and the share of the present amounts that the step keeps


class Keyframe(NamedTuple):
    """A patch whose points are known, with all that is needed to solve flow from it."""

    shape: Shape  # in patch pixels
    modes: Floats
    levels: tuple[_Level, ...]
    edge_strength: Floats  # of each part: its mean squared gradient


@on_one_thread
def make_keyframe(pyramid: Pyramid, shape: Shape) -> Keyframe:
    points = shape.T.astype(np.float32)
    head = head_modes(points - points.sum(axis=1, keepdims=True) / len(shape))
    modes = np.concatenate([head, EXPRESSION_MODES])
    count, levels = len(modes), []
    placing = np.concatenate([points[None, :2], head[:, :2]]).reshape(-1, len(shape))
    for plan in SCHEDULE:
        image = pyramid[plan.level]
        placed = (placing * 0.5**plan.level @ plan.blends).reshape(1 + len(head), 2, -1)
        sites, site_modes = placed[0].ravel(), np.concatenate([placed[1:], plan.expressions])
        slopes = [cv2.Sobel(image, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0)]
        along = np.array([_sample(slope, sites) for slope in slopes])
        jacobian = np.concatenate([np.einsum("mas,as->ms", site_modes, along), plan.light])
        normal = jacobian @ jacobian.T + plan.pull**2 * np.eye(len(jacobian))
        inverse = cv2.invert(normal, flags=cv2.DECOMP_CHOLESKY)[1][:count].astype(np.float32)
        keep = np.eye(count, dtype=np.float32) - plan.pull**2 * inverse[:, :count]
        template, site_modes = _sample(image, sites), site_modes.reshape(count, -1)
        levels.append(_Level(sites, site_modes, template, jacobian, inverse, keep))
    strength = PART_MEANS @ (along[0] ** 2 + along[1] ** 2)
    return Keyframe(shape, modes.reshape(count, -1), tuple(levels), strength)


def solve_flow(key: Keyframe, pyramid: Pyramid, amounts: Floats) -> tuple[Floats, Floats]:
    """Refine a guess at each mode's amount. Also return each part's photometric error."""
    for plan, level in zip(SCHEDULE, key.levels, strict=True):
        for _ in range(plan.steps):
            sites = level.sites + amounts @ level.site_modes
            error = _sample(pyramid[plan.level], sites) - level.template
            amounts = level.from_amounts @ amounts - level.from_gradient @ (level.jacobian @ error)
    return amounts, PART_MEANS @ (error * error) - (PART_MEANS @ error) ** 2


def part_brightness(key: Keyframe, pyramid: Pyramid, amounts: Floats) -> tuple[Floats, Floats]:
    """Return each part's mean level in the keyframe, and in this picture."""
    fine = key.levels[-1]
    now = _sample(pyramid[0], fine.sites + amounts @ fine.site_modes)
    return PART_MEANS @ fine.template, PART_MEANS @ now


def moved_shape(key: Keyframe, amounts: Floats) -> Shape:
    return key.shape + (amounts @ key.modes).reshape(3, -1).T


def _sample(image: MatLike, sites: Floats) -> Floats:
    at = sites.reshape(2, 1, -1)
    return cv2.remap(image, at[0], at[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]
