"""The passes from phones to a face, on timelines made by hand."""

import tracemalloc
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puppet
from puppet.engine import ClipFeed, Pose, World, run, spawn_puppet, stepped_clock
from puppet.mpeg4 import EXPRESSIONS, INDEX, VISEMES, Caption, ClipData, fap_vector, low_level
from puppet.mpeg4.lids import lid_closures
from puppet.mpeg4.lips import CORNER_HEIGHT, IN_MOUTH, JAW, WITH_JAW, lip_gaps, mouth
from puppet.speech.clips import speech_clip, speech_over
from puppet.speech.ipa import phones_from_ipa
from puppet.speech.phones import PHONES, SILENCE
from puppet.speech.timeline import Mood, Phone, Timeline


def timeline(names, each_s=0.09, levels=None, moods=()):
    phones = [
        Phone(0.3 + n * each_s, 0.3 + (n + 1) * each_s, p) for n, p in enumerate(names.split())
    ]
    seconds = phones[-1].end + 0.5
    levels = np.full(round(seconds * 100), 0.1) if levels is None else levels
    return Timeline(seconds, tuple(p for p in phones if p.name != SILENCE), levels, moods)


def at(clip, seconds):
    return clip.values[np.argmin(abs(clip.t - seconds))]


def played(clip, fps, weights=None):
    world, poses = World(), []
    entity = spawn_puppet(world, ClipFeed(clip, start=0.0), weights or {}, None)
    clock = stepped_clock(Fraction(fps), round(clip.t[-1] * fps))
    run(world, clock, lambda w: not poses.append(low_level(w.get(entity, Pose).frame)))
    return np.arange(len(poses)) / fps, np.array(poses)


def take(pose, seconds=3.0):
    t = np.arange(0, seconds, 1 / 30)
    return ClipData(t, np.tile(pose, (len(t), 1)).round(1), np.ones(len(t), bool))


@pytest.mark.parametrize("made_fps", [12, 30, 60])
@pytest.mark.parametrize("shown_fps", [12, 25, 60])
@pytest.mark.parametrize("weight", [0.4, 1, 3])
def test_lips_meet_on_the_briefest_p_b_and_m_at_any_rate(made_fps, shown_fps, weight):
    names, lengths = (
        ["AA", "P", "AA", "AO", "B", "UW", "IY", "M", "AE", "AA"] * 4,
        [0.11, 0.03, 0.13] * 14,
    )
    edges = list(accumulate(lengths, initial=0.2))
    phones = tuple(map(Phone, edges, edges[1:], names, strict=False))
    clip = speech_clip(Timeline(phones[-1].end + 0.4, phones), Fraction(made_fps))
    t, poses = played(clip, shown_fps, {"mouth": weight})
    gaps = lip_gaps(poses).max(1)
    for start, end, name, _ in phones:
        near = abs(t - (start + end) / 2) <= 0.016 + 0.5 / made_fps + 0.5 / shown_fps
        assert name not in ["P", "B", "M"] or gaps[near].min() < 1
    assert np.mean(gaps > 150 * weight) > 0.4


@pytest.mark.parametrize("vowel", ["AA", "UW", "IY"])
def test_the_lip_is_on_the_teeth_for_f_whatever_is_around_it(vowel):
    pose = at(speech_clip(timeline(f"{vowel} F {vowel}"), Fraction(30)), 0.43)
    for name in ("raise_b_midlip", "push_b_lip", "lower_t_midlip"):
        assert pose[INDEX[name]] == pytest.approx(VISEMES["ff"][INDEX[name]], abs=0.1)


def test_an_s_takes_the_rounding_of_the_vowel_that_follows():
    soon, seen = (at(speech_clip(timeline(f"S {v} N"), Fraction(60)), 0.35) for v in ("UW", "IY"))
    assert soon[INDEX["stretch_l_cornerlip"]] < -40 < 40 < seen[INDEX["stretch_l_cornerlip"]]


def test_the_mouth_opens_before_its_sound_and_rests_after():
    clip = speech_clip(timeline("AA", 0.3), Fraction(60))
    assert at(clip, 0.28)[JAW] > 100
    assert abs(clip.values[[0, -1]]).max() < 1


def test_a_louder_vowel_opens_the_jaw_further_whatever_the_level_of_the_recording():
    levels = np.r_[np.full(75, 0.03), np.full(100, 0.3)]
    loud, faint = (
        speech_clip(timeline("AA SIL AA", 0.3, levels * gain), Fraction(30)) for gain in (1, 0.01)
    )
    assert at(loud, 1.05)[JAW] > 1.7 * at(loud, 0.45)[JAW] > 300
    assert faint.values == pytest.approx(loud.values, abs=0.11)


def test_stress_brings_a_nod_and_brows_and_a_pause_a_blink():
    said = timeline("D IH D IH D AA D IH D SIL SIL SIL SIL D IH D")
    phones = tuple(phone._replace(stressed=phone.name == "AA") for phone in said.phones)
    clip = speech_clip(Timeline(said.seconds, phones, said.levels), Fraction(30))
    for name in ("head_pitch", "raise_l_m_eyebrow"):
        assert clip.t[clip.values[:, INDEX[name]].argmax()] == pytest.approx(0.82, abs=0.1)
    shut = clip.t[[lid_closures(pose).min() > 0.95 for pose in clip.values]]
    assert len(shut)
    assert 1.11 < shut.min() <= shut.max() < 1.47


def test_speech_takes_the_mouth_and_the_take_keeps_the_rest_and_its_smile():
    pose = mouth(jaw=700, smile=400, wide=150) + fap_vector(
        {"head_yaw": 9000, "raise_l_m_eyebrow": 99}
    )
    base = take(pose)
    clip = speech_over(base, timeline("AA M AA"), 1.0)
    assert (clip.values[:, ~IN_MOUTH] == base.values[:, ~IN_MOUTH]).all()
    assert (clip.values[[0, 20, -1]] == base.values[0]).all()
    closed = at(clip, 1.43)
    assert lip_gaps(closed) == pytest.approx(0, abs=0.2)
    assert (closed - WITH_JAW * closed[JAW])[CORNER_HEIGHT[0]].min() > 380


@pytest.mark.parametrize("mood", EXPRESSIONS)
def test_lips_meet_in_every_mood(mood):
    clip = speech_clip(timeline("AA AA M AA", moods=(Mood(0, 9, mood),)), Fraction(30))
    assert lip_gaps(at(clip, 0.52)) == pytest.approx(0, abs=0.2)
    assert at(clip, 0.52)[~IN_MOUTH] @ EXPRESSIONS[mood][~IN_MOUTH] > 0
    assert clip.shapes[-1, len(VISEMES) + list(EXPRESSIONS).index(mood)] > 0.5


def test_a_take_grows_to_fit_its_speech_and_a_second_pass_replaces_only_what_it_covers():
    once = speech_over(take(mouth(smile=300), 1.0), timeline("M AA"), 0.0)
    twice = speech_over(once, timeline("F UW"), 2.0)
    assert twice.t[-1] == pytest.approx(2.98, abs=0.04)
    assert [span.viseme for span in twice.visemes] == [1, 10, 2, 14]
    assert [span.viseme for span in speech_over(twice, timeline("S IY"), 0).visemes] == [
        7,
        12,
        2,
        14,
    ]


def test_named_shapes_survive_a_file_and_edits_to_faps_still_show(tmp_path):
    puppet.Clip.of(speech_clip(timeline("AA", 0.4), Fraction(30))).save(tmp_path / "a.json")
    clip = puppet.load(tmp_path / "a.json")
    clip.faps["open_jaw"][:] = 123
    (_, frame), *_ = ClipFeed(clip.data, start=0.0).poll(0.5)
    assert frame.visemes[list(VISEMES).index("aa")] > 0.9
    assert low_level(frame)[JAW] == pytest.approx(123)


def test_ipa_joins_pairs_and_carries_stress_to_the_vowel():
    letters = "t\u0283\u02c8a\u026ald y\u02d0\u0303."
    phones = phones_from_ipa((n, n + 1, letter) for n, letter in enumerate(letters))
    assert [(p.name, p.start, p.end) for p in phones] == [
        ("CH", 0, 2), ("AY", 2, 5), ("L", 5, 6), ("D", 6, 7.5), ("UW", 7.5, 11),
    ]  # fmt: skip
    assert [p.stressed for p in phones] == [False, True, False, False, False]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(PHONES), st.floats(0.001, 2)), max_size=25),
    st.sampled_from([1, 12, 240]),
)
def test_any_phones_give_a_finite_mouth_whose_lips_never_cross(sounds, fps):
    edges = list(accumulate((seconds for _, seconds in sounds), initial=0.0))
    phones = map(Phone, edges, edges[1:], (name for name, _ in sounds), strict=False)
    clip = speech_clip(
        Timeline(edges[-1], tuple(p for p in phones if p.name != SILENCE)), Fraction(fps)
    )
    assert np.isfinite(clip.values).all()
    assert lip_gaps(clip.values).min() > -60
    assert clip.shapes[:, : len(VISEMES)].sum(1).max() < 1.01


def test_speech_over_a_few_key_poses_gets_frames_of_its_own():
    keys = puppet.Clip([0, 1, 2, 3], {"head_yaw": [0, 900, 0, 0]}).data
    clip = speech_over(keys, timeline("AA M AA M AA"), 0.4)
    assert (np.diff((lip_gaps(clip.values)[:, 0] > 100) * 1) == 1).sum() == 3
    assert clip.values[:, INDEX["head_yaw"]] == pytest.approx(
        np.interp(clip.t, keys.t, [0, 900, 0, 0])
    )


def test_a_second_pass_shortens_the_caption_and_replaces_the_mood_under_it():
    first = replace(
        timeline("AA", 4, moods=(Mood(0, 9, "happy"),)), captions=(Caption(0.3, 4.3, "Ah"),)
    )
    clip = speech_over(
        speech_clip(first, Fraction(30)), timeline("M", 0.5, moods=(Mood(0, 1, "sad"),)), 1
    )
    assert clip.captions == (Caption(1.8, 4.3, "Ah"),)
    assert clip.shapes[50, len(VISEMES) :][:2] == pytest.approx([0, 0.8])


def test_long_speech_needs_little_more_memory_than_its_clip():
    said = timeline("AA M IY S " * 3000)
    tracemalloc.start()
    clip = speech_clip(said, Fraction(60))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * clip.values.nbytes
    jaw = clip.values[:, JAW]
    assert jaw[4000:4216] == pytest.approx(jaw[4000 - 108 : 4216 - 108], abs=0.2)  # across a block
