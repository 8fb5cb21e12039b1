"""The thesis's comparison of DLLE with LLE, NLE and PCA, as a figure with trustworthiness scores.

python -m tools.compare_embeddings docs/embeddings.png
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.random import Generator
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.manifold import LocallyLinearEmbedding, trustworthiness

from puppet.avatar import load_head, pose_figure
from puppet.emotion import DLLE
from puppet.emotion.embedding import embedded, reconstruction_weights
from puppet.mpeg4 import EXPRESSIONS, Floats, Frame, fap_vector
from puppet.render import View, offscreen_stage

POINTS, FACES_EACH, NEIGHBOURS = 2000, 20, 10
_FACE_COLOURS = ("#e0a100", "#3b6fd4", "#d43b3b", "#8a4fd1", "#4f9d2d", "#e667a8")


def two_peaks(random: Generator) -> tuple[Floats, Floats]:
    x, y = random.uniform(-1, 1, (2, POINTS))
    height = np.sin(np.pi * x) * np.tanh(3 * y)
    return np.c_[x, y, height], height


def punched_sphere(random: Generator) -> tuple[Floats, Floats]:
    """The bottom three quarters, sampled most densely along the rim."""
    height, turn = 0.5 - 1.5 * random.random(POINTS) ** 2, random.uniform(0, 2 * np.pi, POINTS)
    radius = np.sqrt(1 - height**2)
    return np.c_[radius * np.cos(turn), radius * np.sin(turn), height], height


def faces(random: Generator) -> Floats:
    """Grey 320x240 pictures of one head, at random strengths of each expression in turn."""
    rig, pictures = load_head(), []
    with offscreen_stage(View((320, 240), (1, 1, 1, 1))) as stage:
        for expression in np.repeat([*EXPRESSIONS.values()], FACES_EACH, axis=0):
            sway = dict(zip(("head_pitch", "head_yaw"), random.normal(0, 500, 2), strict=True))
            pose = random.uniform(0.5, 1) * expression + fap_vector(sway)
            stage.draw([pose_figure(rig, Frame(pose))])
            pictures.append(stage.read()[..., :3].mean(axis=2))
    return np.array(pictures)


def nle(samples: Floats) -> Floats:
    """Each next nearest sample is a neighbour unless one so far is nearer to it (section 3.2)."""
    apart = cdist(samples, samples)
    chosen = []
    for own in apart:
        free, near = own > 0, []
        while free.any():
            near.append(np.where(free, own, np.inf).argmin())
            free &= apart[near[-1]] > own
        chosen.append(near)
    used = np.arange(max(map(len, chosen))) < np.array([[len(near)] for near in chosen])
    neighbours = np.zeros(used.shape, np.intp)
    neighbours[used] = np.concatenate(chosen)
    return embedded(reconstruction_weights(samples, samples, neighbours, used, DLLE().reg), 2)


METHODS: dict[str, Callable[[Floats], Floats]] = {
    "PCA": PCA(2, random_state=0).fit_transform,
    "LLE": LocallyLinearEmbedding(n_neighbors=12, random_state=0).fit_transform,
    "NLE": nle,
    "DLLE": DLLE().fit_transform,
}


def main(path: Path) -> None:
    random = np.random.default_rng(0)
    pictures = faces(random)
    sets = {"Two peaks": two_peaks(random), "Punched sphere": punched_sphere(random)}
    figure = Figure((13, 7.8), layout="constrained")
    grid = figure.add_gridspec(len(sets) + 1, len(METHODS) + 1)
    for row, (name, (samples, heights)) in enumerate(sets.items()):
        axes = figure.add_subplot(grid[row, 0], projection="3d", title=name)
        axes.scatter(*samples.T, c=heights, s=3, cmap="turbo")
        axes.set_axis_off()
    shown = pictures[::FACES_EACH, 30:200, 100:220]
    axes = figure.add_subplot(grid[-1, 0], title="Faces")
    axes.imshow(np.vstack([np.hstack(list(half)) for half in np.split(shown, 2)]), cmap="gray")
    axes.set_axis_off()

    sets["Faces"] = pictures.reshape(len(pictures), -1), np.repeat(_FACE_COLOURS, FACES_EACH)
    for row, (name, (samples, colours)) in enumerate(sets.items()):
        style = {"s": 16} if name == "Faces" else {"s": 3, "cmap": "turbo"}
        for column, (method, embed) in enumerate(METHODS.items(), 1):
            places = embed(samples)
            score = trustworthiness(samples, places, n_neighbors=NEIGHBOURS)
            print(f"{name:16}{method:6}{score:.3f}")
            axes = figure.add_subplot(grid[row, column], title=f"{method}  {score:.3f}")
            axes.scatter(*places.T, c=colours, **style)  # type: ignore[misc]
            axes.set(xticks=[], yticks=[])
    figure.savefig(path, dpi=85)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
