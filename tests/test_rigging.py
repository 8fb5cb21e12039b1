"""`puppet rig`, on bare copies of a built-in head."""

import numpy as np
import pytest
import trimesh
from PIL import Image

import puppet
from puppet import PuppetError
from puppet.avatar import deform
from puppet.mpeg4 import VISEMES, fap_vector, fapu_distances
from puppet.mpeg4.lips import mouth
from puppet.rigging.opening import open_avatar
from puppet.rigging.part import grid_triangles
from puppet.rigging.rays import front_depths
from puppet.vision.shape import POINTS
from tests.avatar_files import unpacked
from tests.helpers import DATA, one_message, render, run_puppet

BLINK = fap_vector({"close_t_?_eyelid": 1024})
pytestmark = pytest.mark.usefixtures("opengl")


def bare(rig, *roles):
    triangles = np.vstack([s.triangles for s in rig.surfaces if s.material.role in roles])
    mesh = trimesh.Trimesh(rig.mesh.positions, triangles, process=False)
    mesh.remove_unreferenced_vertices()
    return mesh


def relief(rig, step=0.002):
    """One sheet over the face, with sealed lips, as a scanner would make it."""
    mesh, grid = bare(rig, "skin", "eyes"), np.mgrid[-0.15:0.07:step, -0.08:0.08:step]
    depths = front_depths(mesh.vertices, mesh.faces, grid[1], grid[0])
    triangles = grid_triangles(*depths.shape)
    positions = np.dstack([grid[1], grid[0], depths]).reshape(-1, 3)
    sheet = trimesh.Trimesh(positions, triangles[(positions[triangles, 2] > -1).all(axis=1)])
    sheet.remove_unreferenced_vertices()
    return sheet


@pytest.fixture
def known_points(rig, monkeypatch):
    """Stands in for the networks, for a mesh that is where the built-in head is."""

    def know(mesh):
        middle = mesh.vertices.mean(axis=0)
        size = abs(mesh.vertices - middle).max()
        places = {name: (*(rig.points[name] - middle) / size, 1) for name in POINTS}
        monkeypatch.setattr("puppet.rigging.sighting.make_locator", lambda _: None)
        monkeypatch.setattr(
            "puppet.rigging.sighting.Sighter.points",
            lambda _, __, placing: {name: placing @ place for name, place in places.items()},
        )
        return mesh

    return know


def rigged(mesh, path):
    mesh.export(path)
    puppet.rig(path, path.with_name("rigged.glb"))
    return open_avatar(path.with_name("rigged.glb"))


def dark(picture):
    return (picture.max(axis=2) < 70).sum()


def white(picture):
    picture = picture[180:400, 195:305]  # inside the outline, where skin and sky blend to grey
    return ((picture.min(axis=2) > 140) & (np.ptp(picture, axis=2) < 35)).sum()


def check_mouth(avatar):
    gap = np.subtract(
        *deform(avatar, mouth(jaw=800))[[avatar.point_vertices[p] for p in ("2.2", "2.3")]]
    )
    assert gap[1] == pytest.approx(800 / 1024 * fapu_distances(avatar.points)["MNS"], rel=0.1)
    shut, wide, grin = render(
        avatar, [BLINK, BLINK + VISEMES["aa"], BLINK + VISEMES["ss"]], (500, 500)
    )
    assert dark(wide) > dark(shut) + 150
    assert white(grin) > white(shut) + 100
    assert not (wide[250:400, 220:280] == wide[0, 0]).all(axis=2).any()


@pytest.mark.parametrize("name", ["head.obj", "head.PLY", "head.glb"])
def test_a_bare_head_gets_teeth_and_lids_that_shut(rig, known_points, tmp_path, name):
    avatar = rigged(known_points(bare(rig, "skin", "eyes")), tmp_path / name)
    assert avatar.lacks == ()
    check_mouth(avatar)
    awake, asleep = map(white, render(avatar, [mouth(), BLINK], (500, 500)))
    assert asleep < 10 and awake > 200


def test_empty_sockets_get_eyeballs(rig, known_points, tmp_path):
    avatar = rigged(known_points(bare(rig, "skin")), tmp_path / "head.obj")
    ahead, aside = render(avatar, [mouth(), fap_vector({"yaw_?_eyeball": 40000})], (500, 500))
    assert white(ahead) > 200
    assert (abs(ahead - aside.astype(int)).max(axis=2) > 40).sum() > 200


def test_sealed_lips_get_a_mouth_that_opens(rig, known_points, tmp_path):
    with pytest.warns(UserWarning, match="cannot look around"):
        check_mouth(rigged(known_points(relief(rig)), tmp_path / "scan.ply"))


@pytest.mark.parametrize(
    ("angles", "scale"), [((0, 0, 0), 1), ((1.57, 0, 3.0), 250), ((0, 1.7, 0), -3)]
)
def test_the_tracker_finds_a_head_however_it_lies(shared, rig, tmp_path, angles, scale):
    mesh = bare(rig, "skin", "eyes").apply_transform(trimesh.transformations.euler_matrix(*angles))
    mesh.vertices = (
        mesh.vertices * (scale, abs(scale), abs(scale)) + 5
    )  # a negative one is inside out
    avatar = rigged(mesh, tmp_path / "head.obj")
    check_mouth(avatar)
    found, true = (
        np.array([r.points[p] for p in ("2.2", "8.3", "9.3", "3.1", "3.4")]) for r in (avatar, rig)
    )
    found, true = (p - p.mean(axis=0) for p in (found, true))
    assert abs(found / np.linalg.norm(found) - true / np.linalg.norm(true)).max() < 0.06


def test_an_obj_keeps_its_texture_but_reads_none_from_elsewhere(rig, known_points, tmp_path):
    mesh = known_points(bare(rig, "skin", "eyes"))
    mesh.visual = trimesh.visual.TextureVisuals(
        mesh.vertices[:, :2], image=Image.new("RGB", (4, 4), "blue")
    )
    (folder := tmp_path / "scan").mkdir()
    (picture,) = render(rigged(mesh, folder / "head.obj"), [mouth()])
    assert picture[200, 150].argmax() == 2

    (texture,), (library,) = folder.glob("*.png"), folder.glob("*.mtl")
    texture.rename(tmp_path / texture.name)
    library.write_text(library.read_text().replace(texture.name, f"../{texture.name}"))
    avatar = open_avatar(folder / "head.obj")
    assert "only files in its own folder" in avatar.lacks[-1]
    assert render(avatar, [mouth()])[0][200, 150].argmax() == 0


def test_another_reader_opens_the_glb(rig, known_points, tmp_path):
    avatar = rigged(known_points(bare(rig, "skin", "eyes")), tmp_path / "head.obj")
    theirs = trimesh.load_scene(tmp_path / "rigged.glb").to_mesh()
    assert len(theirs.faces) == len(avatar.triangles)
    assert theirs.bounds[1] == pytest.approx(avatar.mesh.positions.max(axis=0), abs=1e-5)
    assert "extensionsRequired" not in unpacked((tmp_path / "rigged.glb").read_bytes())[0]


def test_a_rig_of_format_1_opens_whole():
    avatar = open_avatar(DATA / "rig-format-1.glb")
    assert avatar.lacks[-1] == "look around: it has no separate eyeballs"
    assert set(POINTS) <= avatar.points.keys()
    check_mouth(avatar)


def test_a_mesh_with_no_face_is_refused(shared, tmp_path):
    trimesh.creation.icosphere().export(tmp_path / "ball.ply")
    done = run_puppet("rig", tmp_path / "ball.ply", "-o", tmp_path / "ball.glb")
    assert "ball.ply: no face was found" in one_message(done)
    assert not (tmp_path / "ball.glb").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obj", "hello", "no triangles"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3", "not a finite number"),
        ("a.obj", "v 0 0 0\nf 1 2 3", "cannot be read"),
        ("a.ply", "ply\nformat nonsense", "cannot be read"),
        ("a.fbx", "Kaydara", r"Save it as \.obj"),
    ],
)
def test_a_broken_mesh_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(PuppetError, match=f"{name}: .*{message}"):
        puppet.rig(tmp_path / name, tmp_path / "out.glb")
