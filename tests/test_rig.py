import numpy as np
import pytest

from puppet.avatar import deform
from puppet.mpeg4 import (
    CHANNELS,
    DIRECTIONS,
    FAPS,
    FEATURE_POINTS,
    INDEX,
    RIGHT_TWIN,
    Motion,
    channel_units,
    fap_vector,
    fapu_distances,
    rotation_matrix,
)


def named(faps):
    return pytest.mark.parametrize("fap", faps, ids=[fap.name for fap in faps])


def moves(rig, values):
    return deform(rig, fap_vector(values)) - rig.mesh.positions


def unit(rig, fap):
    return channel_units(fapu_distances(rig.points))[INDEX[fap.name]]


def test_the_head_has_every_feature_point_with_left_at_positive_x(rig):
    assert set(rig.points) == set(FEATURE_POINTS)
    for left, right in RIGHT_TWIN.items():
        assert rig.points[left][0] > 0
        assert rig.points[right] == pytest.approx(rig.points[left] * (-1, 1, 1), abs=1e-3)


@named([fap for fap in CHANNELS if fap.motion in DIRECTIONS])
def test_each_fap_moves_its_point_by_value_times_fapu(rig, fap):
    vertex = rig.point_vertices["9.3" if fap.point == "7.1" else fap.point]
    for value in (40, 200, 900) if fap.one_way else (-200, 40, 200, 900):
        moved = moves(rig, {fap.name: value})[vertex] @ DIRECTIONS[fap.motion]
        assert moved == pytest.approx(value * unit(rig, fap), rel=0.05)


@named([fap for fap in FAPS if fap.motion in (Motion.PITCH, Motion.YAW, Motion.ROLL)])
def test_each_turn_is_value_times_au_about_its_axis(rig, fap):
    angles = [0.3 * (fap.motion is axis) for axis in (Motion.PITCH, Motion.YAW, Motion.ROLL)]
    if fap.region == "head":
        vertices = [rig.point_vertices[point] for point in ("9.3", "11.1", "10.1")]
    else:
        vertices = rig.point_vertices[fap.point] + np.array([0, 100, 110])  # on that eyeball
    before = np.diff(rig.mesh.positions[vertices], axis=0)
    after = np.diff(deform(rig, fap_vector({fap.name: 30000}))[vertices], axis=0)
    expected = before @ rotation_matrix(*angles).T
    assert np.linalg.norm(after - expected) < 0.05 * np.linalg.norm(expected - before)


@named([fap for fap in FAPS if fap.motion is Motion.GROW])
def test_a_pupil_widens_by_value_times_irisd(rig, fap):
    widening = np.ptp(moves(rig, {fap.name: 200})[:, 0])
    assert widening == pytest.approx(200 * unit(rig, fap), rel=0.05)


def test_the_tongue_rolls_by_its_angle(rig):
    rise = moves(rig, {"tongue_roll": 20000})[rig.point_vertices["6.3"], 1]
    assert rise / rig.points["6.3"][0] == pytest.approx(0.2, rel=0.05)


def test_the_jaw_carries_teeth_and_tongue_but_does_not_part_the_lips(rig):
    drop = -moves(rig, {"open_jaw": 600})[:, 1] / (600 * fapu_distances(rig.points)["MNS"] / 1024)
    for point in ("9.11", "6.1", "2.10"):
        assert drop[rig.point_vertices[point]] > 0.7
    for point in ("9.10", "2.2", "2.3", "8.2"):
        assert abs(drop[rig.point_vertices[point]]) < 0.02


def test_the_lower_lip_does_not_drag_the_upper(rig):
    moved = moves(rig, {"raise_b_midlip": -400, "raise_b_midlip_o": -400})
    upper, lower = (np.linalg.norm(moved[rig.point_vertices[p]]) for p in ("2.2", "2.3"))
    assert upper < 0.1 * lower


def test_the_neck_bends_while_the_shoulders_stay(rig):
    moved = np.linalg.norm(moves(rig, {"head_yaw": 60000}), axis=1)
    below_chin = rig.points["2.1"][1] - rig.mesh.positions[:, 1]
    chest = moved[(below_chin > 0.1) & (abs(rig.mesh.positions[:, 0]) < 0.05)]
    assert chest.max() < 0.2 * moved[rig.point_vertices["9.3"]]


@pytest.mark.parametrize("closed", range(0, 1025, 128))
def test_a_lid_keeps_its_distance_from_the_eyeball_all_the_way(rig, closed):
    centre, lid = rig.skeleton.pivots[3], rig.point_vertices["3.1"]
    moved = deform(rig, fap_vector({"close_t_l_eyelid": closed}))[lid]
    assert np.linalg.norm(moved - centre) > np.linalg.norm(rig.points["3.1"] - centre) - 2e-4
