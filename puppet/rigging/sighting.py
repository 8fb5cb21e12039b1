"""Finding a mesh's feature points, by running the tracker on a picture of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from puppet.avatar import Rig, pose_figure
from puppet.avatar.material import Alpha
from puppet.avatar.rig import Framing, Indices
from puppet.mpeg4 import Floats, Frame
from puppet.render import Stage, View, offscreen_stage
from puppet.render.camera import frame_head
from puppet.rigging.rays import first_hits
from puppet.vision.crop import whole_picture
from puppet.vision.shape import POINTS
from puppet.vision.tracker import make_locator

Points = dict[str, Floats]
_SIZE = 512
_BACKGROUND = (0.42, 0.5, 0.56, 1.0)
_OFF_DEPTH = 0.3  # eye spans by which a point may differ from the depth that the tracker expects
_MOST_STRAYS = 0.25


class Sighter:
    def __init__(self, stage: Stage, rig: Rig) -> None:
        self._stage, self._locator = stage, make_locator("neural")
        self._figure = pose_figure(rig, Frame())
        solid = [s.triangles for s in rig.surfaces if s.material.alpha is not Alpha.BLEND]
        self._triangles: Indices = np.vstack(solid) if solid else rig.triangles

    def points(self, framing: Framing, placing: Floats | None = None) -> Points | None:
        """Return the points of the face that this view shows, if it shows one.

        `placing` is a 3x4 matrix that first moves the mesh. The points are in that frame too.
        """
        placing = np.eye(3, 4) if placing is None else placing
        figure, self._stage.view.framing = self._figure, framing
        self._stage.draw([replace(figure, joints=np.tile(placing, (len(figure.joints), 1, 1)))])
        picture = np.ascontiguousarray(self._stage.read()[..., :3])
        if (shape := self._locator.find(picture, whole_picture(picture), 0.0)) is None:
            return None
        matrix = frame_head(framing, 1).view_projection
        positions = figure.rig.mesh.positions @ placing[:, :3].T + placing[:, 3]
        x, y, _, w = matrix @ np.c_[positions, np.ones(len(positions))].T
        w = np.maximum(w, 1e-9)
        flat = (shape[:, :2] * 2 / _SIZE - 1) * (1, -1)
        corners, shares = first_hits(np.column_stack([x / w, y / w, -w]), self._triangles, flat)
        distances = (w[corners] * shares).sum(axis=1)
        if np.isnan(distances).mean() > _MOST_STRAYS:
            return None

        # A point on the outline may miss, or land on the neck. The tracker's own depth serves then.
        per_pixel = np.nanmedian(distances) / matrix[0, 0] * 2 / _SIZE
        expected = shape[:, 2] * per_pixel
        expected += np.nanmedian(distances - expected)
        span = np.linalg.norm(shape[POINTS.index("3.7")] - shape[POINTS.index("3.12")]) * per_pixel
        landed = abs(distances - expected) < _OFF_DEPTH * span
        if landed.mean() < 1 - _MOST_STRAYS:
            return None
        distances = np.where(landed, distances, expected)
        rows = matrix[[0, 1, 3]]
        seen = np.c_[flat, np.ones(len(flat))] * distances[:, None]
        return dict(zip(POINTS, np.linalg.solve(rows[:, :3], (seen - rows[:, 3]).T).T, strict=True))


@contextmanager
def sighter(rig: Rig) -> Iterator[Sighter]:
    with offscreen_stage(View((_SIZE, _SIZE), _BACKGROUND)) as stage:
        yield Sighter(stage, rig)


def close_up(points: Points) -> Framing:
    x, y, z = (points["3.7"] + points["3.12"]) / 2
    span = float(np.linalg.norm(points["3.7"] - points["3.12"]))
    return Framing((x, y, z), y - 1.0 * span, y + 1.1 * span, 0.7 * span)
