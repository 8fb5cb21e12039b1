"""Rendered strangers in any pose and light, labelled by the neural tracker.

The rig's own points are exact, but they follow MPEG-4's drawing and not the teacher's habits. They
place the teacher's crop, and reject the pictures that it gets wrong.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from puppet.avatar import Figure, Rig, pose_figure
from puppet.avatar.rig import Framing
from puppet.mpeg4 import RADIANS_PER_AU, Floats, Frame, fap_vector
from puppet.render import Stage, View
from puppet.render.camera import Orbit
from puppet.vision.neural.mesh import feature_points, square_round
from puppet.vision.shape import POINTS, Image, Shape, rows
from tools.classic.acting import expression, head_turn
from tools.mesher import Mesher

SIDE = 208
WIDEST_YAW = 1.05
PER_LIGHT = 12
MOST_ERROR = 0.06  # of the teacher, in eye-corner spans
_CHECKED = rows("3.1 3.3 3.7 3.11 8.1 8.2 8.3")


@dataclass(frozen=True)
class Render:
    rgba: Image  # premultiplied
    mesh: Floats  # the teacher's 478 points
    faps: Floats


def save_renders(made: list[Render], path: Path) -> None:
    columns = {field.name: [getattr(one, field.name) for one in made] for field in fields(Render)}
    np.savez(path, allow_pickle=False, **columns)


def load_renders(path: Path) -> list[Render]:
    with np.load(path) as stored:
        return list(map(Render, *(stored[field.name] for field in fields(Render)), strict=True))


def stage_view() -> View:
    return View((SIDE, SIDE), (0, 0, 0, 0), samples=0)


def renders(
    rig: Rig, count: int, stage: Stage, teacher: Mesher, random: Generator
) -> Iterator[Render]:
    """The first is the resting face, from the front."""
    eyes, apart = rig.framing.eyes, rig.framing.eye_separation
    stage.view.framing = Framing(eyes, eyes[1] - 1.9 * apart, eyes[1] + 1.45 * apart, apart)
    lit = rig
    for number in range(count):
        faps, pitch, yaw, round_about = fap_vector({}), 0.0, 0.0, 0.0
        if number:
            faps, (pitch, yaw) = expression(random), head_turn(random, WIDEST_YAW)
            round_about = random.normal(
                0, 0.25
            )  # the camera and head turn together, past the lamps
        if number % PER_LIGHT == 1:
            lit = _relit(rig, random)
        stage.view.orbit = Orbit(round_about)
        turn = fap_vector({"head_pitch": pitch, "head_yaw": yaw + round_about}) / RADIANS_PER_AU
        figure = pose_figure(lit, Frame(faps + turn))
        stage.draw([figure])
        rgba, truth = stage.read(), _exact_points(figure, stage.view)
        mesh = teacher.mesh(rgba[..., :3] + (255 - rgba[..., 3:]) // 2, square_round(truth))
        if mesh is not None and (not number or _error(feature_points(mesh), truth) < MOST_ERROR):
            yield Render(rgba, mesh, faps)


def _relit(rig: Rig, random: Generator) -> Rig:
    """Paint another lamp into the vertices, with deeper hollows and blotchier skin."""
    mesh, lamp = rig.mesh, random.normal((0, 0.5, 0.5), (0.8, 0.6, 0.3))
    facing = np.maximum(mesh.normals @ lamp / np.linalg.norm(lamp), 0)
    shade = 1 + random.uniform(0, 0.9) * (1.25 * facing - 1)
    shade *= mesh.light[:, 0].clip(0.05, 1) ** random.uniform(0, 1.6)
    waves = np.sin(mesh.positions @ random.normal(0, 220, (3, 16)) + random.uniform(0, 7, 16))
    colours = mesh.colours.copy()
    colours[:, :3] *= (shade * (1 + 0.025 * waves.sum(axis=1)))[:, None]
    return replace(rig, mesh=replace(mesh, colours=colours))


def _exact_points(figure: Figure, view: View) -> Shape:
    rig = figure.rig
    vertices = [rig.point_vertices[name] for name in POINTS]
    positions = rig.mesh.positions.copy()
    positions[rig.basis.vertices] += figure.offsets
    weights, joints = rig.skeleton.weights[vertices], rig.skeleton.joints[vertices]
    blended = np.einsum("vn,vnij->vij", weights, figure.joints[joints])
    posed = np.einsum("vij,vj->vi", blended[..., :3], positions[vertices]) + blended[..., 3]
    x, y, _, w = view.camera(rig).view_projection @ np.c_[posed, np.ones(len(posed))].T
    return np.c_[1 + x / w, 1 - y / w, 0 * w] * SIDE / 2


def _error(shape: Shape, truth: Shape) -> float:
    left, right = shape[rows("3.7")]
    span = float(np.linalg.norm(left - right))
    return float(np.linalg.norm((shape - truth)[_CHECKED, :2], axis=1).mean() / span)
