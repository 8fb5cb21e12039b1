"""Fitting the Flexible Object Model: its bunch graph, deformations, gestures and textures."""

import numpy as np
from numpy.random import Generator
from sklearn.cluster import MiniBatchKMeans

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import flipped
from puppet.vision.classic.objects.flexible import Textures, brightness
from puppet.vision.classic.objects.graph import (
    NODES,
    Bunch,
    evidence,
    match,
    node_responses,
    signs_of_face,
)
from puppet.vision.classic.objects.jets import jet_square, unit_jets
from puppet.vision.crop import into_crop
from puppet.vision.expression.front import front_view
from puppet.vision.gestures import Gestures, build
from puppet.vision.pose import HeadPose, unpose
from puppet.vision.shape import mirrored
from tools.classic.lessons import Lessons
from tools.classic.regression import components, ridge

BUNCH, BUNCHED, MOVES = 32, 8000, 48
DEFORMATIONS, FEATURES, GESTURES = 16, 20, 9
TEXTURED, FRONT_RADIANS = 12000, 0.35


def fit_bunch(lessons: Lessons, starts: Floats, random: Generator) -> Bunch:
    """`starts` are the rough shapes that it must learn to correct, one for each lesson."""
    some = random.permutation(len(starts))[:BUNCHED]
    jets = np.array(
        [unit_jets(node_responses(lessons.pictures[n], lessons.shapes[n])) for n in some]
    )
    clusters = MiniBatchKMeans(BUNCH, n_init=1, random_state=0)
    bunch = np.array([clusters.fit(at_node).cluster_centers_ for at_node in jets.swapaxes(0, 1)])
    bunch /= np.linalg.norm(bunch, axis=2, keepdims=True)

    terms, wanted = [], []
    for number, (picture, truth, start) in enumerate(
        zip(lessons.pictures, lessons.shapes, starts, strict=True)
    ):
        start = truth + (start - truth) * random.uniform(0.3, 1.5)
        if number % 2:
            (_, truth), (picture, start) = flipped(picture, truth), flipped(picture, start)
        square = jet_square(start)
        terms.append(evidence(match(bunch, node_responses(picture, start))))
        move = into_crop(truth, square, 1) - into_crop(start, square, 1)
        wanted.append((move - (0, 0, float(move[:, 2].mean()))).ravel())
    moves = components(np.array(wanted), MOVES)
    pull = ridge(np.array(terms), np.array(wanted) @ moves.T, 0.006)
    signs = signs_of_face(match(bunch, node_responses(picture, truth)))
    return Bunch(bunch, pull, moves, judge=0 * signs)


def fit_flexible(lessons: Lessons, found: Floats, random: Generator) -> tuple[Gestures, Textures]:
    """`found` is where the cascade puts each lesson's points."""
    front = np.flatnonzero([abs(unpose(shape)[0].yaw) < FRONT_RADIANS for shape in found])
    seen, true = (
        np.array([front_view(*unpose(s.astype(float))) for s in shapes[front]])
        for shapes in (found, lessons.shapes)
    )
    moves = true - [front_view(HeadPose(0, 0, 0, 0, 0, 1), rest) for rest in lessons.rests[front]]
    moves, seen = (np.concatenate([faces, mirrored(faces)]) for faces in (moves, seen))
    builds = [build(np.asarray(face)) for face in seen]
    flat = moves[..., :2].reshape(len(moves), -1)
    deformations = components(flat, DEFORMATIONS)
    amounts = flat @ deformations.T
    reading = ridge(np.array(builds, np.float32), amounts, 0.003)
    canonical = np.vstack([np.zeros(DEFORMATIONS), neural_gas(amounts, GESTURES, random)])

    some = random.permutation(len(front))[:TEXTURED]
    responded = [node_responses(lessons.pictures[n], lessons.shapes[n]) for n in front[some]]
    jets = np.array(
        [(each / brightness(each)).reshape(len(NODES), -1) for each in responded]
    ).swapaxes(0, 1)
    causes = np.linalg.pinv(np.c_[amounts[some], np.ones(len(some))])
    features = np.array([components(at_node - at_node.mean(axis=0), FEATURES) for at_node in jets])
    maps = causes[:-1] @ (jets @ features.swapaxes(1, 2))
    return Gestures(deformations, canonical, reading), Textures(causes[-1] @ jets, features, maps)


def neural_gas(samples: Floats, count: int, random: Generator, steps: int = 20000) -> Floats:
    """Each sample draws every neuron towards it, by less the more neurons there are nearer."""
    neurons = samples[random.choice(len(samples), count, replace=False)].copy()
    rates, reaches = np.geomspace(0.5, 0.005, steps), np.geomspace(count / 2, 0.01, steps)
    for sample, rate, reach in zip(random.choice(samples, steps), rates, reaches, strict=True):
        ranks = np.linalg.norm(neurons - sample, axis=1).argsort().argsort()
        neurons += rate * np.exp(-ranks / reach)[:, None] * (sample - neurons)
    return neurons
