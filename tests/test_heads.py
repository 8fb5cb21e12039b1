"""The built-in heads, as they are drawn."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from puppet.avatar import load_head
from puppet.avatar.material import Material, Shading, Slot
from puppet.engine.mixer import mix
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, VISEMES, Frame, fap_vector
from puppet.mpeg4.lips import LOWER_LIP, lip_gaps, mouth
from puppet.resources import ASSETS, HEAD_NAMES
from puppet.rigging.teeth import ENAMEL, FLESH
from tests.helpers import pixel_of, render

GOLDENS = Path(__file__).parent / "goldens"
SHAPES = [*EXPRESSIONS.values(), *VISEMES.values()]
TURNS = [
    fap_vector({"head_yaw": y, "head_pitch": p}) * AU_PER_DEGREE for y, p in ((0, 0), (12, -4))
]
pytestmark = pytest.mark.usefixtures("opengl")


@pytest.fixture(scope="module", params=HEAD_NAMES)
def head(request):
    return load_head(request.param)


def test_there_are_four_heads_in_under_8_mb():
    assert len(HEAD_NAMES) >= 4
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 8e6


@pytest.mark.parametrize("name", HEAD_NAMES)
def test_each_head_matches_its_golden_picture(name, request, tmp_path):
    head, size = load_head(name), (200, 240)
    turned = EXPRESSIONS["happy"] + 2 * TURNS[1] + fap_vector({"close_t_l_eyelid": 854})
    poses = [mouth(), turned, EXPRESSIONS["surprise"], EXPRESSIONS["angry"]]
    pictures = render(head, poses, size, samples=0)
    for style in ("toon", "wireframe"):
        pictures += render(head, poses[:1], size, style=style, samples=0)
    drawn, golden = np.hstack(pictures), GOLDENS / f"{name}.png"
    if request.config.getoption("--new-goldens"):
        Image.fromarray(drawn).save(golden, optimize=True)
    off = abs(drawn - np.asarray(Image.open(golden), int)).max(axis=2)
    Image.fromarray(np.uint8(off)).save(tmp_path / "difference.png")
    # Renderers may choose other pixels for a line, but not for a surface.
    surfaces, lines = np.split(off, [5 * size[0]], axis=1)
    assert (surfaces > 16).mean() < 0.001 and surfaces.mean() < 0.4, tmp_path
    assert lines.mean() < 3, tmp_path


def showing(head, wanted, poses):
    """Count the pixels of some materials in each pose, with no decal to hide them."""
    white, black = (Material(Shading.UNLIT, (level, level, level, 1)) for level in (1, 0))
    solid = [s for s in head.surfaces if s.material.writes_depth]
    marked = [replace(s, material=white if wanted(s.material) else black) for s in solid]
    pictures = render(replace(head, surfaces=tuple(marked)), poses, (600, 600))
    return np.array([(picture.min(axis=2) > 200).sum() for picture in pictures])


def exaggerated(poses):
    return [mix(Frame(pose + turn), {"all": 2.5}) for pose in poses for turn in TURNS]


def test_at_weight_2_5_nothing_in_the_mouth_shows_through_shut_lips(head):
    def in_mouth(material):
        return any(np.allclose(material.colour, m.colour) for m in (ENAMEL, FLESH))

    shut = [shape.copy() for name, shape in (EXPRESSIONS | VISEMES).items() if name != "th"]
    for shape in shut:
        shape[LOWER_LIP] += lip_gaps(shape)
    assert showing(head, in_mouth, exaggerated([mouth(), *shut])).max() < 8
    assert showing(head, in_mouth, exaggerated([VISEMES["ss"]])).min() > 300


def test_at_weight_2_5_a_blink_covers_the_eyeballs(head):
    def eyeball(material):
        return material.shading is Shading.EYE

    blink = fap_vector({"close_t_?_eyelid": 1400, "yaw_?_eyeball": 15 * AU_PER_DEGREE})
    assert showing(head, eyeball, exaggerated([blink + e for e in EXPRESSIONS.values()])).max() < 8
    assert showing(head, eyeball, [mouth()]).min() > 500


def test_at_weight_2_5_the_skin_does_not_tear(head):
    row, column = pixel_of(head, "9.15", 400)
    for picture in render(head, [mix(Frame(s), {"all": 2.5}) for s in SHAPES], (400, 400)):
        face = picture[row - 90 : row + 45, column - 40 : column + 40]
        assert not (face == picture[0, 0]).all(axis=2).any()


def test_no_two_expressions_or_visemes_look_alike(head):
    pictures = np.array(render(head, [mouth(), *SHAPES], (500, 500)), np.int16)
    for one, other in combinations(pictures, 2):
        assert (abs(one - other).max(axis=2) > 25).sum() > 100


@pytest.mark.parametrize(
    ("pose", "point", "reach"),
    [
        (EXPRESSIONS["surprise"], "4.3", 45),
        (EXPRESSIONS["angry"], "9.7", 45),
        (EXPRESSIONS["happy"], "8.3", 40),
    ],
    ids=["forehead", "frown", "smile"],
)
def test_expressions_crease_the_skin_where_they_should(rig, pose, point, reach):
    skin = rig.surfaces[0]
    textures = {Slot.COLOUR: skin.material.textures[Slot.COLOUR]}
    smooth = replace(skin, material=replace(skin.material, textures=textures))
    heads = (rig, replace(rig, surfaces=(smooth, *rig.surfaces[1:])))
    creased, plain = (np.array(render(head, [mouth(), pose], (600, 600)), int) for head in heads)
    row, column = pixel_of(rig, point, 600)
    near = (plain - creased)[:, row - reach : row + reach, column - reach : column + reach, 1]
    at_rest, posed = (near > 8).sum(axis=(1, 2))
    assert posed > at_rest + 80


@pytest.mark.parametrize("samples", [0, 4])
def test_edges_are_smooth_with_and_without_multisampling(rig, samples):
    flat = Material(Shading.UNLIT)
    white = replace(rig, surfaces=tuple(replace(s, material=flat) for s in rig.surfaces))
    (drawn,) = render(white, TURNS[1:], (300, 300), samples=samples)
    (large,) = render(white, TURNS[1:], (1800, 1800), samples=4)
    truth = large[..., 0].reshape(300, 6, 300, 6).mean(axis=(1, 3))
    edge = (truth > 115) & (truth < 242)
    jagged = np.where(truth > 178.5, 255, 102)
    assert abs(drawn[..., 0] - truth)[edge].mean() < 0.45 * abs(jagged - truth)[edge].mean()


def test_the_bust_is_closed_below(head):
    lowest = head.mesh.positions[:, 1].min()
    (cloth,) = (s for s in head.surfaces if head.mesh.positions[s.triangles, 1].min() == lowest)
    places = head.mesh.positions[cloth.triangles].round(5) + 0.0
    edges = np.sort(np.stack([places, np.roll(places, 1, axis=1)], axis=2), axis=2).reshape(-1, 6)
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    assert edges[uses == 1, 1].min() > lowest + 0.15
