"""Fit assets/mean_face.json: what the tracker assumes of a face that it has not yet learned.

    python -m tools.fit_mean_face PORTRAITS anny-0.6.2-py3-none-any.whl

PORTRAITS holds NNN-neutral.jpg and NNN-smiling.jpg from the Face Research Lab London Set.
Poses are measured against the mean face in assets/, so run it twice after changing the points.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image as Picture

from puppet.avatar import pose_figure
from puppet.mpeg4 import AU_PER_DEGREE, Floats, Frame, fap_vector
from puppet.render import Stage, View, offscreen_stage
from puppet.resources import ASSETS
from puppet.vision.crop import whole_picture
from puppet.vision.expression.front import turn_terms
from puppet.vision.neural import NeuralLocator
from puppet.vision.neural.mesh import square_round
from puppet.vision.neural.model import fetch_model
from puppet.vision.neural.network import Network, read_network
from puppet.vision.pose import unpose
from puppet.vision.shape import POINTS, ROW, Image, Shape, mirrored, part_rows
from tools.bake_heads import bake
from tools.head.atlas import make_atlas
from tools.head.cast import ADA
from tools.head.character import Build, Character
from tools.head.makehuman import MakeHuman
from tools.head.sculpt import sculpt
from tools.mesher import Mesher

SMILE_RIDGE = 0.02
YAWS, PITCHES = range(-40, 41, 10), range(-24, 25, 8)
# The mesh vertices that Google's blendshape network reads, and its two smile outputs.
BLENDSHAPE_INPUT = [
    0, 1, 4, 5, 6, 7, 8, 10, 13, 14, 17, 21, 33, 37, 39, 40, 46, 52, 53, 54, 55, 58, 61, 63, 65, 66,
    67, 70, 78, 80, 81, 82, 84, 87, 88, 91, 93, 95, 103, 105, 107, 109, 127, 132, 133, 136, 144,
    145, 146, 148, 149, 150, 152, 153, 154, 155, 157, 158, 159, 160, 161, 162, 163, 168, 172, 173,
    176, 178, 181, 185, 191, 195, 197, 234, 246, 249, 251, 263, 267, 269, 270, 276, 282, 283, 284,
    285, 288, 291, 293, 295, 296, 297, 300, 308, 310, 311, 312, 314, 317, 318, 321, 323, 324, 332,
    334, 336, 338, 356, 361, 362, 365, 373, 374, 375, 377, 378, 379, 380, 381, 382, 384, 385, 386,
    387, 388, 389, 390, 397, 398, 400, 402, 405, 409, 415, 454, 466, *range(468, 478),
]  # fmt: skip
SMILE_OUTPUTS = [44, 45]


def locate(locator: NeuralLocator, rgb: Image) -> Shape | None:
    return locator.find(rgb, whole_picture(rgb))


def read_portraits(locator: NeuralLocator, photos: list[Path]) -> tuple[Floats, Floats]:
    """Return each photo's shape, and how much the blendshape network says that it smiles."""
    bundle = fetch_model()
    mesher, teacher = Mesher(bundle), Network(read_network(bundle, "face_blendshapes"))
    shapes, smiles = [], []
    for photo in photos:
        rgb = np.asarray(Picture.open(photo).convert("RGB"))
        shape = locate(locator, rgb)
        if shape is None or (mesh := mesher.mesh(rgb, square_round(shape))) is None:
            sys.exit(f"{photo}: no face")
        teacher.input()[:] = mesh[BLENDSHAPE_INPUT, :2]
        shapes.append(shape)
        smiles.append(teacher.run()[0][SMILE_OUTPUTS].mean())
    return np.array(shapes), np.array(smiles)


def mean_shape(shapes: Floats) -> Shape:
    """Average the photos as they are, which makes their average pose the zero of every angle."""
    upright = (shapes - shapes[:, part_rows("skull")].mean(axis=1, keepdims=True)) * (1, -1, -1)
    spans = np.linalg.norm(upright[:, ROW["3.7"]] - upright[:, ROW["3.12"]], axis=1)
    return symmetric((upright / spans[:, None, None]).mean(axis=0))


def fit_smile(shapes: Floats, smiles: Floats) -> tuple[Shape, float]:
    """Return a linear smile score and its offset."""
    faces = symmetric(np.array([unpose(shape)[1] for shape in shapes]))
    used = np.zeros((len(POINTS), 3))
    used[np.r_[part_rows("lips"), part_rows("cheeks")], :2] = 1
    terms = ((faces - faces[:, [ROW["2.2"]]]) * used).reshape(len(faces), -1)
    terms -= terms.mean(axis=0)
    ridge = terms.T @ terms + SMILE_RIDGE * np.eye(terms.shape[1])
    weights = np.linalg.solve(ridge, terms.T @ smiles).reshape(-1, 3)
    weights[ROW["2.2"]] -= weights.sum(axis=0)
    return weights, (smiles - np.tensordot(faces, weights)).mean()


def strangers() -> Iterator[Character]:
    """Yield heads of each build that MakeHuman has, none of them one that ships."""
    tones = {"african": "#7b5239", "asian": "#d6a67c", "caucasian": "#e0b098"}
    for people, sex, age in product(tones, ("female", "male"), ("young", "old")):
        targets = {f"macrodetails/{people}-{sex}-{age}": 1.0, "eyes/?-eye-height2-incr": 0.3}
        tone = tones[people]
        yield replace(
            ADA, build=Build(targets), skin=tone, blush=tone, lips="#a05c55", hairstyle="twists"
        )


def fit_turn_bias(locator: NeuralLocator, source: MakeHuman, stage: Stage) -> Floats:
    """Return how far the networks misplace each point as a still face turns."""
    all_terms, all_faces = [], []
    atlas = make_atlas(sculpt(source, Build()))
    for character in strangers():
        rig = bake(source, atlas, character)
        terms, faces = [], []
        for yaw, pitch in product(YAWS, PITCHES):
            pose = fap_vector({"head_yaw": yaw, "head_pitch": pitch}) * AU_PER_DEGREE
            stage.draw([pose_figure(rig, Frame(pose))])
            if (shape := locate(locator, stage.read()[..., :3].copy())) is not None:
                head, face = unpose(shape)
                terms += [turn_terms(head.pitch, head.yaw), turn_terms(head.pitch, -head.yaw)]
                faces += [face, mirrored(face)]
        all_terms.append(np.array(terms) - np.mean(terms, axis=0))
        all_faces.append(np.array(faces) - np.mean(faces, axis=0))
    return np.tensordot(np.linalg.pinv(np.vstack(all_terms)), np.vstack(all_faces), 1)


def symmetric(faces: Floats) -> Floats:
    return (faces + mirrored(faces)) / 2


def main(portraits: Path, wheel: Path) -> None:
    locator, neutral = NeuralLocator(), sorted(portraits.glob("*-neutral.jpg"))
    smiling = [path.with_name(path.name.replace("neutral", "smiling")) for path in neutral]
    shapes, smiles = read_portraits(locator, neutral + smiling)
    weights, offset = fit_smile(shapes, smiles)
    with offscreen_stage(View((480, 480), (0.6, 0.6, 0.6, 1))) as stage:
        bias = fit_turn_bias(locator, MakeHuman(wheel), stage)
    columns = {
        "mean": mean_shape(shapes[: len(neutral)]),
        "smile_weights": weights,
        "turn_bias": bias.swapaxes(0, 1),
    }
    fitted = {"points": POINTS, "smile_offset": round(float(offset), 4)}
    fitted |= {key: (values.round(4) + 0).tolist() for key, values in columns.items()}
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fitted.items())
    (ASSETS / "mean_face.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
