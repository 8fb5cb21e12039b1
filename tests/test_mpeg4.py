import csv
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puppet
from puppet.mpeg4 import (
    DIRECTIONS,
    EXPRESSIONS,
    FAPS,
    FEATURE_POINTS,
    INDEX,
    VISEMES,
    Frame,
    frame_at,
    frame_rate,
    low_level,
    rotation_angles,
    rotation_matrix,
)
from puppet.mpeg4.lips import lip_gaps


def test_there_are_68_faps_and_84_feature_points():
    assert [fap.number for fap in FAPS] == list(range(1, 69))
    sizes = {2: 14, 3: 14, 4: 6, 5: 4, 6: 4, 7: 1, 8: 10, 9: 15, 10: 10, 11: 6}
    assert set(FEATURE_POINTS) == {f"{g}.{n + 1}" for g, size in sizes.items() for n in range(size)}


def test_the_faps_match_the_published_table(shared):
    with (shared / "notes/faps.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert [fap.name for fap in FAPS] == [row["name"] for row in rows]
    for fap, row in zip(FAPS[2:], rows[2:], strict=True):
        assert (fap.unit, fap.one_way) == (row["unit"], row["directionality"] == "uni")
        assert fap.point in row["feature_point"].split(",")
        if row["axis"][0] in "+-":
            axis = np.eye(3)["XYZ".index(row["axis"][1])] * int(row["axis"][0] + "1")
            assert DIRECTIONS[fap.motion] == tuple(axis)


def test_positive_angles_look_down_turn_left_and_tip_right():
    assert (rotation_matrix(0.3, 0, 0) @ (0, 0, 1))[1] < 0
    assert (rotation_matrix(0, 0.3, 0) @ (0, 0, 1))[0] > 0
    assert (rotation_matrix(0, 0, 0.3) @ (0, 1, 0))[0] < 0


@given(st.tuples(*[st.floats(-1.5, 1.5)] * 3))
def test_angles_come_back_from_their_matrix(angles):
    assert rotation_angles(rotation_matrix(*angles)) == pytest.approx(angles, abs=1e-9)


def test_visemes_and_expressions_expand_to_low_level_faps():
    assert (len(VISEMES), len(EXPRESSIONS)) == (14, 6)
    closed, open_wide = (low_level(Frame(visemes=np.eye(14)[n - 1])) for n in (1, 10))
    assert lip_gaps(closed) == pytest.approx(0)
    assert lip_gaps(open_wide)[0] > 500
    joy, sadness = (low_level(Frame(expressions=np.eye(6)[n - 1])) for n in (1, 2))
    assert joy[INDEX["raise_l_cornerlip"]] > 0 > sadness[INDEX["raise_l_cornerlip"]]


def test_a_clip_interpolates_and_holds_its_ends():
    clip = puppet.Clip([1, 2, 4], {"open_jaw": [10, 20, 60]}).data
    shown = [frame_at(clip, t).faps[INDEX["open_jaw"]] for t in (0, 1.5, 2, 3, 9)]
    assert shown == [10, 15, 20, 40, 60]


@pytest.mark.parametrize("rate", [Fraction(n) for n in (12, 25, 30, 60)] + [Fraction(30000, 1001)])
def test_the_rate_survives_millisecond_stamps_and_dropped_frames(rate):
    t = np.delete((np.arange(300) / float(rate)).round(3), [50, 51, 200])
    assert frame_rate(puppet.Clip(t, {}).data) == rate
