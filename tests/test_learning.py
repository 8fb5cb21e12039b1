"""DLLE, the personal classifier, and teaching Puppet one's own expressions."""

import json
import shutil
import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_s_curve
from sklearn.manifold import trustworthiness
from sklearn.utils.estimator_checks import check_estimator

import puppet
from puppet.emotion import DLLE, PersonalClassifier
from puppet.emotion.dlle import representatives, segment_edges
from puppet.mpeg4 import EXPRESSIONS, fap_vector, low_level
from puppet.mpeg4.lips import mouth
from puppet.studio import emotion_pass
from puppet.vision.profile import load_profile
from tests.helpers import DATA, clip_of, one_message, render, run_puppet, write_video
from tests.studio_driver import open_studio
from tests.test_emotions import SMILE, T, shown
from tests.test_studio import takes
from tools.benchmark.emotions import splits

# Someone whose anger is a pout, and whose sadness is faint.
OWN = {
    "neutral": mouth(),
    "happy": SMILE,
    "angry": mouth(wide=-150, upper=60),
    "sad": fap_vector({"raise_?_i_eyebrow": 55}),
}


@pytest.mark.parametrize("estimator", [DLLE(), PersonalClassifier()], ids=type)
def test_scikit_learn_accepts_them(estimator):
    assert len(check_estimator(estimator, on_skip=None)) > 40


def test_segments_grow_as_in_the_thesis_and_one_neighbour_stands_for_each():
    edges = segment_edges(np.array([1.0, 2.0]), 3).astype(int)
    assert edges.tolist() == [[1, 2, 3, 4], [1, 4, 9, 18]]
    assert representatives(np.tile(np.arange(18.0), (2, 1)), edges).tolist() == [
        [1, 2, 3],
        [2, 6, 13],
    ]


def test_dlle_unrolls_a_sheet_and_places_new_samples_on_it():
    samples, along = make_s_curve(1500, random_state=0)
    dlle = DLLE().fit(samples[:1200])
    assert np.cov(dlle.embedding_.T, bias=True) == pytest.approx(np.eye(2), abs=1e-6)
    assert trustworthiness(samples[:1200], dlle.embedding_) > 0.93
    assert abs(np.corrcoef(dlle.transform(samples[1200:])[:, 0], along[1200:])[0, 1]) > 0.98


@pytest.mark.parametrize("flat", [True, False])
def test_ten_thousand_samples_need_no_dense_matrix(flat):
    samples = (
        make_s_curve(10_000, random_state=0)[0]
        if flat
        else np.random.default_rng(0).normal(size=(10_000, 20))
    )
    tracemalloc.start()
    places = DLLE().fit_transform(samples)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000**2  # an eighth of one
    assert places.std(axis=0) == pytest.approx(1, abs=1e-3)


def test_the_embedding_is_chosen_where_it_helps():
    along = np.linspace(0, 2 * np.pi, 1200, endpoint=False)
    knot = np.cos(np.outer(along, (3, 4, 7)) + (0.1, 0.7, 0))
    chosen = PersonalClassifier().fit(knot, along < np.pi)
    assert chosen.features_ != "raw"
    assert chosen.cv_scores_[chosen.features_] > chosen.cv_scores_["raw"] + 0.05


def test_actors_are_recognised_saying_a_new_sentence(shared):
    scores = [
        PersonalClassifier().fit(x[own], y[own]).score(x[~own], y[~own])
        for x, y, own in splits(shared / "data/emotions")
    ]
    assert len(scores) == 36
    assert np.mean(scores) >= 0.85


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "me").mkdir()
    random = np.random.default_rng(0)
    for name, pose in OWN.items():
        for number, strength in enumerate((0.8, 1.0, 1.2)):
            values = shown(strength * pose) + random.normal(0, 6, (len(T), len(pose)))
            clip_of(T, values).save(tmp_path / f"me/{name.title()}-{number}.json")
    return tmp_path / "me"


def test_learned_expressions_are_recognised_where_the_templates_see_none(folder, tmp_path):
    profile = tmp_path / "me.json"
    (folder / "holiday.mp4").write_text("")
    done = run_puppet("learn", folder, "--profile", profile)
    assert "12 of 12 right" in done.stdout
    assert "holiday.mp4" in done.stderr
    for name, pose in (OWN | {"surprise": EXPRESSIONS["surprise"]}).items():
        clip_of(T, shown(pose)).save(take := tmp_path / "take.json")
        assert puppet.load(take, profile=profile).emotion == name
        assert (puppet.load(take).emotion == name) == (name not in ("angry", "sad"))


def test_the_report_names_what_is_confused_and_what_cannot_be_measured(folder, tmp_path):
    shutil.copy(folder / "Happy-1.json", folder / "sad-9.json")
    clip_of(T, shown(EXPRESSIONS["fear"])).save(folder / "fear.json")
    report = puppet.learn(folder, tmp_path / "me.json")
    assert report.confusions == {("sad", "happy"): 1}
    assert "Sad was taken for happy." in str(report)
    assert "only one take of fear" in str(report)


def test_learning_and_calibrating_keep_the_rest_of_a_profile(folder, tmp_path, rig, opengl):
    profile = shutil.copy(DATA / "profile-format-1.json", tmp_path / "me.json")
    rest = load_profile(profile).rest
    puppet.learn(folder, profile)
    for path in [*folder.glob("[NAS]*"), folder / "Happy-0.json"]:
        path.unlink()
    assert puppet.learn(folder, profile).takes == {"angry": 3, "neutral": 3, "sad": 3, "happy": 2}
    assert (load_profile(profile).rest == rest).all()
    puppet.calibrate(
        write_video(tmp_path / "me.mp4", render(rig, [mouth()]), [0]), profile, tracker="classic"
    )
    assert len(load_profile(profile).examples) == 11


def test_what_cannot_be_learned_from_says_why(folder, tmp_path):
    def message(source, profile=tmp_path / "me.json"):
        return one_message(run_puppet("learn", source, "--profile", profile))

    assert "no such file" in message(tmp_path / "nowhere")
    assert "named like happy-1.mp4" in message(DATA)
    assert "also an input" in message(folder, folder / "Sad-1.json")
    (folder / "sad-7.json").write_text("{")
    assert "sad-7.json" in message(folder)
    assert not (tmp_path / "me.json").exists()


@pytest.mark.parametrize(
    "entry",
    [
        3,
        {},
        {"emotion": "glad", "frames": 1, "faps": {}},
        {"emotion": "sad", "frames": 2, "faps": {"open_jaw": [1]}},
    ],
)
def test_a_profile_with_a_bad_example_is_refused(tmp_path, entry):
    (tmp_path / "me.json").write_text(json.dumps({"format": 1, "examples": [entry]}))
    with pytest.raises(puppet.PuppetError, match=r"me\.json: (example 1|open_jaw)"):
        load_profile(tmp_path / "me.json")


def test_the_guided_minute_teaches_a_rendered_face(desk, rig, shared, tmp_path, monkeypatch):
    monkeypatch.setattr(emotion_pass, "STEP_S", 0.8)
    monkeypatch.setattr(emotion_pass, "READS_S", 0.4)
    poses = {"neutral": mouth()} | {n: EXPRESSIONS[n] for n in ("happy", "surprise", "angry")}
    faces = dict(zip(poses, render(rig, poses.values()), strict=True))
    desk.picture = faces["neutral"]
    with open_studio() as ui:
        coach, emotions = ui.session.coach, ui.session.emotions
        ui.until(lambda: coach.sees_face)
        ui.click("Emotion panel", "Teach Puppet")

        def follow_the_prompts():
            step = coach.guide and [("neutral",), *emotion_pass.STEPS][coach.guide.number][0]
            desk.picture = faces.get(step, faces["neutral"])
            return not step

        ui.until(follow_the_prompts)
        assert "did not see sad, fear, disgust" in ui.notices[0]
        ui.until(lambda: "Map" in ui.ui.spots)
        assert emotions.learned.report.accuracy == 1
        places = {}
        for name in ("angry", "happy"):
            desk.picture = faces[name]
            ui.until(lambda name=name: emotions.feeling.recogniser.emotion == name)
            ui.frames(12)
            places[name] = ui.ui.memory["trail"][-1]
        assert np.hypot(*np.subtract(*places.values())) > 50
    assert len(load_profile(tmp_path / "config/profiles/Me.json").examples) == 8


def test_the_slider_drives_the_puppet_and_a_take_can_be_changed_later(opengl, tmp_path):
    clip_of([0, 9], [SMILE] * 2).save(tmp_path / "smile.json")
    with open_studio(tmp_path / "smile.json") as ui:
        ui.click("Emotion panel")
        ui.click("Clean up", across=0.99)
        ui.until(lambda: abs(low_level(ui.session.pose) - EXPRESSIONS["happy"]).max() < 40)
        ui.click("Record")
        ui.wait(0.6)
        ui.session.toggle_recording()
        ui.settle()
        (take,) = takes(tmp_path)
        assert puppet.load(take).faps["lift_l_cheek"][-1] == 80
        ui.click("Record panel", "Take 1")
        ui.settle()
        ui.click("Emotion panel", "Reset Clean up", "Record panel", "Keep these sliders")
        ui.settle()
        assert ui.session.settings.drive == 1
    assert puppet.load(take).data.values[-1] == pytest.approx(SMILE, abs=0.1)
    assert puppet.load(take).emotion == "happy"
