"""VMC with real avatars' rest poses, and with the messages that other senders add."""

from contextlib import closing

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from puppet.links import Sender
from puppet.links.vmc import Decoder, Encoder
from puppet.mpeg4 import AU_PER_DEGREE, Frame, fap_vector
from puppet.rigging.opening import open_avatar
from tests.avatar_files import HEAD, LEFT_EYE, RIGHT_EYE, old_vrm, save, vrm
from tests.link_helpers import APPLY, bundle, faps, heard, listening, osc, value, vmc_frame

POSE = {"head_yaw": 20, "head_pitch": -10, "yaw_l_eyeball": 8, "pitch_l_eyeball": 4}
POSE = {name: degrees * AU_PER_DEGREE for name, degrees in POSE.items()}
HEAD_REST = Rotation.from_euler("xy", [90, 90], degrees=True)


def send_pose(pose, rest_pose=None, query=""):
    with listening() as (receiver, port), closing(Sender(f"vmc://:{port}{query}")) as sender:
        sender.send(pose, rest_pose)
        return {message[1]: message[2:] for message in vmc_frame(receiver) if len(message) > 2}


@pytest.fixture
def rotated_rest_pose(rig, tmp_path):
    """A VRM 1.0 whose head bone rests rotated, with its eyes where they were."""
    nodes = (glb := vrm(rig)).json["nodes"]
    nodes[HEAD]["rotation"] = HEAD_REST.as_quat().tolist()
    for eye in (LEFT_EYE, RIGHT_EYE):
        nodes[eye]["translation"] = HEAD_REST.inv().apply(nodes[eye]["translation"]).tolist()
    return open_avatar(save(glb, tmp_path / "a.vrm")).rest_pose


@pytest.mark.parametrize(("query", "name"), [("", "JawOpen"), ("?names=camel", "jawOpen")])
def test_arkit_shapes_are_sent_in_one_spelling(query, name):
    assert [sent for sent in send_pose({}, query=query) if sent.lower() == "jawopen"] == [name]


@pytest.mark.parametrize("build", [vrm, old_vrm])
def test_bones_are_sent_at_the_avatars_own_positions(rig, tmp_path, build):
    sent = send_pose({}, open_avatar(save(build(rig), tmp_path / "a.vrm")).rest_pose)
    for name, node in (("Head", HEAD), ("LeftEye", LEFT_EYE)):
        x, y, z = vrm(rig).json["nodes"][node]["translation"]
        assert sent[name] == pytest.approx([-x, y, z, 0, 0, 0, 1], abs=1e-5)


def test_a_rotated_bone_is_sent_with_its_rest_rotation(rotated_rest_pose):
    x, y, z, w = HEAD_REST.as_quat()
    assert send_pose({}, rotated_rest_pose)["Head"][3:] == pytest.approx([x, -y, -z, w], abs=1e-5)
    assert send_pose({}, rotated_rest_pose, "?bones=normalised")["Head"][3:] == [0, 0, 0, 1]


def test_a_perfect_sync_avatar_gets_one_set_of_shapes(rig, tmp_path):
    expressions = (glb := vrm(rig)).json["extensions"]["VRMC_vrm"]["expressions"]
    expressions["custom"] = {"JawOpen": expressions["preset"]["aa"]}
    sent = send_pose({}, open_avatar(save(glb, tmp_path / "a.vrm")).rest_pose)
    assert sent.keys() & {"JawOpen", "A"} == {"JawOpen"}


def test_unnormalised_bones_are_read_relative_to_their_rest(rotated_rest_pose):
    encode, decode = Encoder("shapes=vrm"), Decoder()
    for pose in ({}, POSE):
        packets = encode(Frame(expected := fap_vector(pose)), 0.0, rotated_rest_pose)
        (frame,) = (frame for packet in packets for frame in decode(packet))
        assert frame.faps == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(
    "unusable", [value("MyToggle", 100), value("A", np.nan), osc("/VMC/Ext/Bone/Pos", "Head")]
)
def test_an_unusable_message_spoils_only_itself(unusable):
    assert faps(heard("vmc", bundle(value("JawOpen", 0.5), unusable, osc(APPLY))))[
        "open_jaw"
    ] == pytest.approx(666, abs=1)


@pytest.mark.parametrize(("enabled", "degrees"), [(1, 45), (0, 0)])
def test_an_eye_target_gives_gaze(enabled, degrees):
    actual = faps(heard("vmc", bundle(osc("/VMC/Ext/Set/Eye", enabled, -1, 0, 1), osc(APPLY))))
    assert (
        actual["yaw_l_eyeball"] == actual["yaw_r_eyeball"] == pytest.approx(degrees * AU_PER_DEGREE)
    )


@pytest.mark.parametrize("origin_m", [0, 3])
def test_the_root_position_gives_leaning(origin_m):
    packets = [
        bundle(osc("/VMC/Ext/Root/Pos", "root", origin_m + x, 0, 0, 0, 0, 0, 1), osc(APPLY))
        for x in (0, -0.063)
    ]
    assert faps(heard("vmc", *packets, frames=2))["head_x"] == pytest.approx(1024, abs=0.1)
