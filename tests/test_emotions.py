"""Recognising expressions by their energy, and letting them drive the puppet."""

import json

import numpy as np
import pytest

import puppet
from puppet.emotion.cues import cues_of
from puppet.emotion.recogniser import Recogniser
from puppet.emotion.templates import GENERAL, NAMES, adapted
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, INDEX, VISEMES, fap_vector, smoothstep
from puppet.mpeg4.lids import blink, lid_closures
from puppet.mpeg4.lips import lip_gaps, mouth
from tests.helpers import clip_of, one_message, photo, run_puppet

T = np.arange(180) / 30
TALK = np.outer(np.sin(np.pi * 4 * T) ** 2, 0.7 * VISEMES["aa"])
BLINKS = np.outer(blink(T % 1), fap_vector({"close_t_?_eyelid": 1024}))
TURNS = np.outer(np.sin(T), fap_vector({"head_yaw": 20 * AU_PER_DEGREE}))
SMILE = mouth(smile=260, wide=90) + fap_vector({"raise_l_m_eyebrow": 40})


def shown(pose, start=1.0, end=5.0):
    return np.outer(smoothstep(start, start + 0.3, T) * smoothstep(end, end - 0.3, T), pose)


@pytest.mark.parametrize("strength", [0.6, 1.0, 1.5])
@pytest.mark.parametrize("name", EXPRESSIONS)
def test_a_held_expression_is_one_span_and_is_named_by_its_apex(name, strength):
    values = shown(strength * EXPRESSIONS[name])
    ((start, apex, end, emotion),) = clip_of(T, values + BLINKS + TURNS / 2).emotions
    assert emotion == name
    assert (start, apex, end) == pytest.approx((1.05, 1.3, 4.9), abs=0.25)
    recogniser, named_at = Recogniser(), None
    for seconds, cues in zip(T, cues_of(values), strict=True):
        recogniser.update(seconds, cues)
        named_at = named_at or (recogniser.emotion == name and seconds)
    assert 1.0 < named_at <= 1.3 + 0.3
    assert clip_of([0], [strength * EXPRESSIONS[name]]).emotion == name


def test_talking_blinking_winking_and_turning_are_no_emotion():
    wink = fap_vector(
        {"close_t_l_eyelid": 1024, "raise_l_cornerlip_o": 400, "lower_t_midlip_o": -200}
    )
    for values in (
        TALK + BLINKS + TURNS,
        shown(wink),
        shown(fap_vector({"close_t_?_eyelid": 1024})),
    ):
        assert clip_of(T, values).emotions == ()
    speech = puppet.say("Mama, we see how all these pears hang far away.", voice="espeak")
    assert (speech.emotions, speech.emotion) == ((), "neutral")


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_a_mood_is_seen_through_speech(name):
    assert (
        puppet.say(f"[{name}] We will meet them all at the station.", voice="espeak").emotion
        == name
    )


def test_one_expression_follows_another_and_a_lost_face_ends_it():
    clip = clip_of(T, shown(EXPRESSIONS["happy"], 0, 2.3) + shown(EXPRESSIONS["angry"], 2, 9))
    clip.face[T > 5] = False
    first, second = clip.emotions
    assert (first.emotion, second.emotion, clip.emotion) == ("happy", "angry", "angry")
    assert first.end <= second.start < 2.5
    assert second.end == pytest.approx(5)


def test_a_few_key_poses_are_enough():
    clip = clip_of([0, 1, 3, 4], np.outer([0, 1, 1, 0], EXPRESSIONS["sad"]))
    assert [span.emotion for span in clip.emotions] == ["sad"]


def test_templates_adapt_but_never_take_each_others_place():
    own, templates = cues_of(mouth(smile=300)), GENERAL
    for _ in range(5):
        templates = adapted(templates, 0, own)
    assert templates[0] @ own > 1.05 * GENERAL[0] @ own
    for target in range(len(NAMES)):
        for number in np.repeat(range(len(NAMES)), 50):
            templates = adapted(templates, number, GENERAL[target])
        assert (GENERAL @ templates.T).argmax(axis=1).tolist() == [*range(len(NAMES))]


def test_every_json_carries_them_and_they_follow_an_edit(tmp_path):
    path = tmp_path / "take.json"
    clip_of(T, shown(SMILE)).save(path)
    content = json.loads(path.read_text())
    assert content["emotion"] == content["emotions"][0]["emotion"] == "happy"
    assert [*content["emotions"][0]] == ["start", "apex", "end", "emotion"]

    path.write_text(json.dumps(content | {"emotion": "sad"}))
    assert puppet.load(path).emotion == "sad"
    path.write_text(json.dumps(content | {"faps": {}}))
    assert puppet.load(path).emotion == "neutral"
    path.write_text(json.dumps(content | {"emotions": "my own notes"}))
    with pytest.warns(match='"emotions" is kept'):
        puppet.load(path).save(path)
    assert json.loads(path.read_text())["emotions"] == "my own notes"


def test_emotion_drive_plays_a_clean_expression_with_the_performers_head_and_blinks(tmp_path):
    values = shown(SMILE) + BLINKS + TURNS / 2
    clip_of(T, values).save(tmp_path / "own.json")
    for name, source, drive in (
        ("full", "own", "emotion"),
        ("half", "full", 0.5),
        ("back", "half", "faps"),
    ):
        done = run_puppet(
            "export", tmp_path / f"{source}.json", "--drive", drive, "-o", tmp_path / f"{name}.json"
        )
        assert done.returncode == 0, done.stderr
    full, half, back = (puppet.load(tmp_path / f"{n}.json") for n in ("full", "half", "back"))
    at, own = round(2.5 * 30), puppet.load(tmp_path / "own.json").data.values
    assert full.data.values[at] == pytest.approx(EXPRESSIONS["happy"] + TURNS[at] / 2, abs=0.1)
    assert lid_closures(full.data.values)[round(3.1 * 30)] == pytest.approx(1, abs=0.01)
    assert half.data.values == pytest.approx((full.data.values + own) / 2, abs=0.2)
    assert (back.data.values == own).all()
    assert full.emotions == half.emotions == back.emotions
    assert "faps, emotion" in one_message(
        run_puppet("export", tmp_path / "own.json", "--drive", "2", "-o", tmp_path / "x.json")
    )


def test_speech_goes_on_over_a_clean_expression(tmp_path):
    clip_of(T, shown(SMILE) + TALK).save(tmp_path / "take.json", drive="emotion")
    values, during = puppet.load(tmp_path / "take.json").data.values, (T > 2) & (T < 4.5)
    assert lip_gaps(values)[during] == pytest.approx(lip_gaps(TALK)[during], abs=25)
    assert values[during, INDEX["lift_l_cheek"]].min() == 80


def test_files_that_are_named_for_an_emotion_get_it(shared):
    names = {"joy": "happy", "sadness": "sad", "anger": "angry"} | {n: n for n in EXPRESSIONS}
    files = {p: names.get(p.stem.split("_")[1]) for p in (shared / "data/fap").glob("*.fap")}
    right = [puppet.load(path).emotion == name for path, name in files.items() if name]
    assert len(right) == 10
    assert sum(right) >= 7


def test_real_performances(shared, webcam):
    assert [s.emotion for s in puppet.track(webcam / "neutral-grin-neutral.mp4").emotions] == [
        "happy"
    ]
    last = (clip := puppet.track(webcam / "wink-frown-surprise.mp4")).emotions[-1]
    assert (last.emotion, last.end) == ("surprise", clip.t[-1])
    assert [puppet.track(path).emotions for path in webcam.glob("talk-*")] == [()] * 3
    for name in ("neutral", "happy"):
        assert puppet.track(shared / f"data/emotions/crema-1001/{name}-1.mp4").emotion == name


def test_photos_of_plain_faces_are_neutral_and_of_open_smiles_happy(shared):
    tracker, portraits = puppet.Tracker(), shared / "data/portraits"

    def emotion(path):
        return clip_of([0], [tracker.update(photo(path), 0).values]).emotion

    assert [*map(emotion, portraits.glob("*-neutral.jpg"))].count("neutral") >= 0.9 * 28
    assert {
        emotion(portraits / f"{n}-smiling.jpg") for n in ("006", "010", "026", "030", "127")
    } == {"happy"}


@pytest.mark.parametrize("seed", range(20))
def test_spans_are_in_order_whatever_the_face_does(seed):
    random = np.random.default_rng(seed)
    t = np.cumsum(random.choice([0.01, 0.033, 0.15, 0.6], 400, p=[0.1, 0.7, 0.15, 0.05]))
    amounts = random.random((100, 6)) ** 6 * 1.5
    clip = clip_of(t, amounts.repeat(4, axis=0) @ [*EXPRESSIONS.values()])
    clip.face[:] = random.random(400) > 0.03
    times = [at for span in clip.emotions for at in span[:3]]
    assert len(times) > 10
    assert times == sorted(times)
