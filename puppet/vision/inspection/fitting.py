"""Pictures of how the templates and the object model read a face."""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy.spatial import Delaunay

from puppet.mpeg4 import Floats
from puppet.vision.classic import chip
from puppet.vision.classic.locator import Sketch
from puppet.vision.classic.model import Model
from puppet.vision.classic.objects import jets
from puppet.vision.classic.objects.flexible import brightness, neutralised, synthesised
from puppet.vision.classic.objects.graph import NODES, node_responses
from puppet.vision.classic.objects.reconstruction import reconstructed
from puppet.vision.classic.templates.brows import dark_shapes
from puppet.vision.crop import Square, cut, into_crop, into_picture
from puppet.vision.expression.front import front_view
from puppet.vision.expression.relax import relax
from puppet.vision.gestures import amounts_in
from puppet.vision.inspection.pen import AMBER, GROUND, TEAL, WHITE, Pen
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.pose import repose, unpose
from puppet.vision.shape import OUTLINES, Image, Shape

_SPANS = 2.05  # across a tile
_LINKS = NODES[Delaunay(MEAN_SHAPE[NODES, :2]).simplices[:, (0, 1, 2, 0)]]


def point_pens(rgb: Image, sketch: Sketch, shape: Shape, side: int) -> Iterator[Pen]:
    square = chip.face_square(shape, _SPANS)
    close = np.asarray(cv2.pyrDown(cut(rgb, square, 2 * side)))

    def shown(points: Floats) -> Floats:
        whole = np.c_[points[:, :2], np.zeros(len(points))]
        return into_crop(into_picture(whole, sketch.square, chip.SIZE), square, side)

    grey = chip.cut_chip(rgb, chip.chip_square(shape)).astype(np.float32)
    middle = Square(chip.SIZE / 2, chip.SIZE / 2, _SPANS * chip.SPAN)
    shapes = dark_shapes(grey)
    yield Pen(
        cut(60 + shapes * (190 / max(float(np.percentile(shapes, 98)), 0.01)), middle, side), side
    )

    features, dim = sketch.features, close * 0.85
    yield (
        Pen(dim, side)
        .lines([shown(line) for line in features.lines], AMBER)
        .dots(shown(features.shape[features.found]), WHITE)
    )
    graph = shown(sketch.shape)
    yield Pen(dim, side).lines(list(graph[_LINKS]), TEAL, 1).dots(graph[NODES], WHITE)
    points = into_crop(shape, square, side)
    yield Pen(dim, side).lines([points[line] for line in OUTLINES], TEAL, 2).dots(points, WHITE, 3)


def jet_pens(model: Model, rgb: Image, shape: Shape, side: int) -> Iterator[Pen]:
    square = chip.chip_square(shape)
    shape = into_crop(shape, square, chip.SIZE)
    responded, (pose, face) = node_responses(chip.cut_chip(rgb, square), shape), unpose(shape)
    front = front_view(pose, face)
    neutral = face + relax(front, posed=False)[0] - front
    modelled = brightness(responded) * synthesised(
        model.textures, amounts_in(model.gestures, front)
    )
    for each, bent in (
        (responded, face),
        (modelled, face),
        (neutralised(model.textures, responded, face, neutral), neutral),
    ):
        nodes = into_crop(repose(pose, bent)[NODES], jets.jet_square(shape), jets.SIZE)
        yield Pen(
            _framed(reconstructed(each, nodes) * 150 / brightness(responded), nodes, side), side
        )


def _framed(grey: Floats, nodes: Floats, side: int) -> Floats:
    """Fade a reconstruction out where the jets no longer reach."""
    inside = cv2.fillConvexPoly(
        np.zeros(grey.shape, np.float32), cv2.convexHull(nodes[:, :2].astype(np.int32)), 1
    )
    cover = cv2.GaussianBlur(cv2.dilate(inside, np.ones((5, 5))), (0, 0), 2.5)[..., None]
    faded = (GROUND + (grey[..., None] - GROUND) * cover).astype(np.float32)
    return np.asarray(
        cut(faded, Square(jets.SIZE / 2, jets.SIZE / 2, _SPANS * chip.SPAN), side), np.float32
    )
