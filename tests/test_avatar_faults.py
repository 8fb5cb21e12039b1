"""Avatar files that are broken, vast, or name things that they should not."""

import base64
import json
import random

import numpy as np
import pytest

from puppet import PuppetError
from puppet.avatar import pose_figure
from puppet.mpeg4 import EXPRESSIONS, Frame, fap_vector
from puppet.render import View, offscreen_stage
from puppet.rigging.opening import open_avatar
from tests.avatar_files import old_vrm, packed, small_rig, unpacked, vrm, with_morphs
from tests.helpers import DATA, one_message, run_puppet

ODD_VALUES = [
    None,
    -1,
    0,
    1,
    2,
    10**12,
    1e308,
    -0.5,
    float("nan"),
    "",
    "x",
    True,
    [],
    {},
    [[]],
    [0],
]
POSE = Frame(EXPRESSIONS["surprise"] + fap_vector({"head_yaw": 30000, "close_t_l_eyelid": 1200}))


def with_toon(glb):
    toon = {
        "outlineWidthMode": "worldCoordinates",
        "outlineWidthFactor": 0.01,
        "matcapTexture": {"index": 0},
    }
    glb.json["materials"][0]["extensions"] = {"VRMC_materials_mtoon": toon}
    if old := glb.json["extensions"].get("VRM"):
        old["materialProperties"] = [
            {"shader": "VRM/MToon", "floatProperties": {"_BlendMode": 1, "_ShadeShift": 0},
             "vectorProperties": {"_Color": [1, 1, 1, 1]}, "textureProperties": {"_MainTex": 0}}
        ]  # fmt: skip
    return glb.content()


def sample(kind):
    if kind == "rigged":
        return (DATA / "rig-format-1.glb").read_bytes()
    glb = {"vrm": vrm, "old": old_vrm}[kind](small_rig())
    for target in glb.json["meshes"][0]["primitives"][0]["targets"]:
        target["POSITION"] = glb.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"]
    return with_toon(glb)


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else list(enumerate(tree))[:4]:
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.fixture
def no_face(monkeypatch):
    monkeypatch.setattr("puppet.rigging.sighting.make_locator", lambda _: None)
    monkeypatch.setattr("puppet.rigging.sighting.Sighter.points", lambda *_: None)
    monkeypatch.setattr("puppet.rigging.sighting.offscreen_stage", lambda _: memoryview(b""))


@pytest.mark.parametrize(("kind", "tries"), [("vrm", 400), ("old", 400), ("rigged", 80)])
def test_any_value_anywhere_gives_a_picture_or_a_message(kind, tries, tmp_path, opengl, no_face):
    chance, content, path, opened = random.Random(kind), sample(kind), tmp_path / "odd.vrm", 0
    with offscreen_stage(View((16, 16), (0, 0, 0, 1))) as stage:
        for _ in range(tries):
            tree, binary = unpacked(content)
            owner, key = chance.choice(list(places(tree)))
            if chance.random() < 0.2:
                del owner[key]
            else:
                owner[key] = chance.choice(ODD_VALUES)
            path.write_bytes(packed(tree, binary))
            try:
                rig = open_avatar(path)
            except PuppetError as error:
                assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
                continue
            figure = pose_figure(rig, POSE, 0.1, pose_figure(rig, Frame()))
            assert np.isfinite(figure.joints).all(), key
            stage.draw([figure])
            opened += 1
    assert 0.1 < opened / tries < 0.9


def test_damaged_bytes_give_an_avatar_or_a_message(tmp_path, no_face):
    chance, content, path, refused = random.Random(1), sample("vrm"), tmp_path / "odd.vrm", 0
    for _ in range(200):
        damaged = bytearray(
            content[: chance.choice([len(content)] * 4 + [chance.randrange(1, 99)])]
        )
        for _ in range(3):
            damaged[-chance.randrange(min(len(damaged), 2500)) - 1] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            pose_figure(open_avatar(path), POSE)
        except PuppetError:
            refused += 1
    assert 30 < refused < 190


@pytest.fixture
def gltf(tmp_path):
    """Writes a .gltf in a folder of its own, whose buffer has this URI."""
    tree, binary = unpacked(with_morphs(small_rig(), {}).content())
    (folder := tmp_path / "avatar/my data").mkdir(parents=True)
    for path in (folder / "mesh.bin", tmp_path / "outside.bin"):
        path.write_bytes(binary)

    def write(uri=None, change=lambda tree: None, encoding="utf-8"):
        inline = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
        tree["buffers"][0]["uri"] = uri or inline
        change(tree)
        (tmp_path / "avatar/me.gltf").write_text(json.dumps(tree, indent=1), encoding)
        return tmp_path / "avatar/me.gltf"

    return write


@pytest.mark.parametrize(
    "uri", [None, "my%20data/mesh.bin", "./my data/mesh.bin", "my data\\mesh.bin"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_gltf_reads_its_own_files(gltf, uri, encoding):
    assert len(open_avatar(gltf(uri, encoding=encoding)).triangles) == 3


@pytest.mark.parametrize(
    "uri",
    ["../outside.bin", "%2e%2e/outside.bin", "..\\outside.bin", "{}/outside.bin", "link.bin",
     "file://{}/outside.bin", "http://127.0.0.1:9/mesh.bin", "//localhost/share/mesh.bin"],
)  # fmt: skip
def test_a_uri_never_leaves_the_avatars_folder(gltf, tmp_path, uri):
    (tmp_path / "avatar/link.bin").symlink_to(tmp_path / "outside.bin")
    with pytest.raises(PuppetError, match="only files in its own folder are read"):
        open_avatar(gltf(uri.format(tmp_path)))


def _many_copies(tree):
    tree["accessors"][0]["count"] = 900_000
    tree["nodes"].append({"mesh": 0})
    tree["scenes"][0]["nodes"].append(len(tree["nodes"]) - 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tree: tree["accessors"][0].update(count=10**10), "10,000,000,000 vertices"),
        (_many_copies, "1,800,000 vertices, and the limit is 1,000,000"),
        (lambda tree: tree["nodes"].extend([{}] * 30_000), "nodes, and the limit"),
        (lambda tree: tree["nodes"][3].update(children=[1]), "own ancestors"),
        (lambda tree: tree["accessors"][0].update(count=9), r"meshes\[0\]: its data runs past"),
        (lambda tree: tree["textures"][0].update(source=7), r"images\[7\], which does not exist"),
        (lambda tree: tree["images"][0].update(bufferView=0), r"images\[0\]: not a picture"),
        (lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]), "Draco"),
    ],
)
def test_a_fault_is_named(gltf, change, message):
    with pytest.raises(PuppetError, match=message):
        open_avatar(gltf(change=change))


def test_a_vast_file_is_refused_unread(tmp_path):
    with (tmp_path / "vast.vrm").open("wb") as file:
        file.truncate(2**32)
    done = run_puppet(
        "export", DATA / "clip-format-1.json", "-o", tmp_path / "a.png", "--avatar", file.name
    )
    assert "vast.vrm: it has 4,294,967,296 bytes, and the limit is" in one_message(done)
