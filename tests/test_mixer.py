import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from puppet.engine.mixer import mix
from puppet.mpeg4 import (
    CHANNELS,
    EXPRESSIONS,
    GROUPS,
    INDEX,
    NAMES,
    VISEMES,
    Frame,
    fap_vector,
    low_level,
)
from puppet.mpeg4.lids import lid_closures
from puppet.mpeg4.lips import lip_gaps, mouth

MOUTH = np.array([fap.region == "mouth" for fap in CHANNELS])
INTERESTING = [*GROUPS, "open_jaw", "raise_b_midlip", "lower_t_midlip", "close_t_l_eyelid"]


def weights(least):
    return st.dictionaries(st.sampled_from(INTERESTING), st.floats(least, 3))


@pytest.mark.parametrize("pose", [*EXPRESSIONS.values(), *VISEMES.values()])
def test_with_no_weights_a_pose_is_shown_as_performed(pose):
    assert mix(Frame(pose), {}).faps == pytest.approx(pose)


def test_mouth_2_doubles_the_mouth_and_leaves_the_rest():
    pose = EXPRESSIONS["surprise"] + fap_vector({"head_yaw": 9000})
    doubled = mix(Frame(pose), {"mouth": 2}).faps
    assert doubled[MOUTH] == pytest.approx(2 * pose[MOUTH])
    assert doubled[~MOUTH] == pytest.approx(pose[~MOUTH])


def test_weights_multiply():
    pose = fap_vector({"raise_?_i_eyebrow": 20})
    shown = mix(Frame(pose), {"all": 2, "brows": 1.5, "raise_l_i_eyebrow": 2}).faps
    assert (shown[INDEX["raise_l_i_eyebrow"]], shown[INDEX["raise_r_i_eyebrow"]]) == (120, 60)


def test_a_heavier_jaw_takes_the_lower_lip_with_it():
    assert mix(Frame(mouth(jaw=300)), {"open_jaw": 2}).faps == pytest.approx(mouth(jaw=600))


def test_all_0_is_the_resting_face():
    pose = EXPRESSIONS["fear"] + fap_vector({"close_t_?_eyelid": 1264})
    assert not mix(Frame(pose), {"all": 0}).faps.any()


def test_an_exaggerated_squint_is_not_a_blink():
    shown = mix(Frame(fap_vector({"close_t_?_eyelid": 400})), {"eyes": 3}).faps
    assert 0.6 < lid_closures(shown)[0] < 0.9


@given(weights(0.01), st.floats(0, 400))
def test_a_blink_shuts_at_any_weight_above_zero(chosen, lower):
    blink = fap_vector({"close_t_?_eyelid": 1024 - lower, "close_b_?_eyelid": lower})
    assert lid_closures(mix(Frame(blink), chosen).faps) == pytest.approx(1)


@given(weights(0), st.floats(0, 400), st.floats(-200, 400))
def test_shut_lips_stay_shut_at_any_weight(chosen, jaw, smile):
    shown = mix(Frame(mouth(jaw=jaw, lower=-jaw, smile=smile)), chosen).faps
    assert lip_gaps(shown) == pytest.approx(0, abs=1e-6)


@given(weights(0), arrays(float, len(NAMES), elements=st.floats(-5000, 5000)))
def test_lids_and_lips_never_cross(chosen, pose):
    shown = mix(Frame(pose), chosen).faps
    assert lid_closures(shown).max() <= 1 + 1e-9
    assert lip_gaps(shown).min() >= -1e-6


def test_named_shapes_reach_the_rig_and_the_whole_is_weighted_and_limited():
    frame = Frame(visemes=0.4 * np.eye(len(VISEMES))[9], expressions=np.eye(len(EXPRESSIONS))[5])
    shown = mix(frame, {"all": 2})
    assert (shown.visemes[9], shown.expressions[5]) == (0.8, 1)
    assert low_level(shown) == pytest.approx(mix(Frame(low_level(frame)), {"all": 2}).faps)
