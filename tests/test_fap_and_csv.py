"""MPEG-4 .fap and Live Link .csv files, in and out."""

import csv
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puppet
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, VISEMES, Playhead, fap_vector, low_level
from puppet.mpeg4.arkit import ARKIT_NAMES, from_arkit, to_arkit
from puppet.mpeg4.lids import lid_closures
from puppet.mpeg4.lips import lip_gaps, mouth
from tests.helpers import clip_of, closure


def flags(*numbers, count=68):
    return " ".join(str(int(n in numbers)) for n in range(1, count + 1))


FAP = f"2.1 take 25 2\n{flags(3, 49)}\n0 100 -2000\n{flags(3, 19)}\n1 200 1024\n"
CSV = (
    "Timecode,BlendShapeCount,EyeBlinkLeft,JawRight,JawLeft,JawOpen,HeadYaw\n"
    "23:59:59:58.000,61,1.0,0,0.5,0.25,0.1\n"
    "00:00:00:00.000,0\n"
    "00:00:00:04.500,61,0,0,0,1.02,0\n"
)


@pytest.fixture
def read(tmp_path):
    def read(text, kind, encoding="utf-8"):
        (path := tmp_path / f"take.{kind}").write_bytes(text.encode(encoding))
        return puppet.load(path)

    return read


def table(path):
    header, *rows = csv.reader(path.read_text().splitlines())
    return dict(
        zip(header[2:], np.array([r[2:] for r in rows if len(r) > 2], float).T, strict=True)
    )


def test_a_fap_that_is_not_flagged_is_zero_and_so_is_a_frame_left_out(read):
    clip = read(FAP.replace("25 2", "25 9").replace("\n1 200", "\n8 200"), "fap")
    assert clip.t.tolist() == [0, 0.04, 0.28, 0.32]
    assert clip.faps["open_jaw"].tolist() == [100, 0, 0, 200]
    assert clip.faps["head_yaw"].tolist() == [-2000, 0, 0, 0]


def test_fap_1_and_2_are_read_by_name_and_written_again(read, tmp_path):
    text = f"2.1 x 25 2\n{flags(1, 49)}\n0 10 14 42 0 7\n{flags(2, 3)}\n1 1 63 6 21 0 0 5\n"
    clip = read(text, "fap")
    spoken = (2 * VISEMES["aa"] + VISEMES["ou"]) / 3 + fap_vector({"head_yaw": 7})
    assert clip.data.values[0] == pytest.approx(spoken, abs=0.51)
    assert clip.data.values[1, 1:] == pytest.approx(
        (EXPRESSIONS["happy"] + EXPRESSIONS["surprise"] / 3)[1:], abs=0.51
    )
    assert clip.faps["open_jaw"][1] == 5
    clip.save(tmp_path / "again.fap")
    lines = (tmp_path / "again.fap").read_text().splitlines()
    assert lines[2].split()[:11] == ["0", "10", "14", "42", "0", "0", "0", "0", "0", "0", "0"]
    assert lines[4].split()[5:11] == ["1", "63", "6", "21", "0", "0"]
    again = puppet.load(tmp_path / "again.fap").data
    assert (again.values == clip.data.values).all()
    assert (again.shapes == clip.data.shapes).all()


def test_lips_with_only_an_outer_contour_open(read):
    clip = read(f"2.1 x 10 1\n{flags(52)}\n0 -500\n", "fap")
    assert lip_gaps(low_level(Playhead(clip.data).frame(0)))[0] == 500


@pytest.mark.parametrize("rate", ["2", "12.5", "25", "29.97", "120"])
def test_a_fap_keeps_its_rate_and_frames(read, tmp_path, rate):
    frames = "".join(f"{flags(3)}\n{n} {n * n}\n" for n in range(40))
    read(text := f"2.1 puppet {rate} 40\n{frames}", "fap").save(tmp_path / "again.fap")
    assert (tmp_path / "again.fap").read_text() == text


def test_every_sample_fap_round_trips_exactly(shared, tmp_path):
    paths = list((shared / "data/fap").glob("*.fap"))
    assert len(paths) == 15
    for path in paths:
        (clip := puppet.load(path)).save(tmp_path / "a.json")
        puppet.load(tmp_path / "a.json").save(tmp_path / "a.fap")
        again = puppet.load(tmp_path / "a.fap")
        assert again.t.tolist() == clip.t.tolist(), path.name
        assert (again.data.values == clip.data.values).all(), path.name
    assert len(puppet.load(shared / "data/fap/vreng_eyes.fap")) == 52
    assert puppet.load(shared / "data/fap/greta_au_interpolation_2.fap").faps["open_jaw"] == 73


def test_a_csv_is_read_by_name_past_midnight_and_a_lost_face(read):
    clip = read(CSV, "csv")
    assert clip.t == pytest.approx(np.array([0, 2, 6.5]) / 60, abs=1e-6)
    assert clip.face.tolist() == [True, False, True]
    assert closure(clip.faps, "l").tolist() == [1, 1, 0]
    assert not closure(clip.faps, "r").any()
    assert clip.faps["shift_jaw"][0] > 50  # a phone's JawLeft column moves it to the right
    assert abs(clip.faps["head_yaw"][0]) == 10_000


SAVED = {
    "excel": lambda text: "\ufeff" + text.replace(",0\n0", ",0,,,,,\n0").replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "quoted": lambda text: "".join(f'"{line}"\n' for line in text.replace(",", '","').split()),
    "titled": lambda text: "Take 3, scene 1\n\n" + text.replace("\n", "\n,,,\n"),
    "respelt": lambda text: text.replace("EyeBlinkLeft", " eye_blink_left").replace(
        "0.25", "2.5E-01"
    ),
    "percent": lambda text: text.replace("0.25", "25%"),
    "indexed": lambda text: "".join(f"7,{line}\n" for line in text.split()),
}


@pytest.mark.parametrize("way", [*SAVED, "utf-16"])
def test_a_csv_that_has_been_through_a_spreadsheet_reads_the_same(read, way):
    saved = read(SAVED[way](CSV), "CSV") if way in SAVED else read(CSV, "csv", way)
    clean = read(CSV, "csv")
    assert saved.t.tolist() == clean.t.tolist()
    assert (saved.data.values == clean.data.values).all()


@pytest.mark.parametrize(
    ("kind", "old", "new", "why"),
    [
        ("fap", "2.1 take 25 2", "hello", "first line"),
        ("fap", " 25 ", " 0 ", "rate is 0"),
        ("fap", "\n1 200 1024\n", "\n", "line 4: .*cut off"),
        ("fap", "200 1024", "200", "line 5: it has 1 values"),
        ("fap", "1024", "nan", "line 5: .*numbers"),
        ("fap", "\n1 200", "\n0 200", "out of order"),
        ("fap", "\n1 200", "\n999999999 200", "24 hours"),
        ("csv", "Timecode", "Time", "no line names Timecode"),
        ("csv", "JawRight", "JawLeft", "two columns for jawLeft"),
        ("csv", "23:59:59:58.000", "59:58.0", "line 2: '59:58.0' is not a timecode"),
        ("csv", "1.02", "102", "line 4: .*decimal points"),
        ("csv", "1.02", "1,02", "line 4: .*decimal commas"),
        ("csv", ",1.02,0\n", "", "line 4: it is cut off"),
        ("csv", "23:59:59:58", "00:00:01:00", "line 3: .*backward"),
    ],
)
def test_a_fault_is_named_with_its_line(read, kind, old, new, why):
    with pytest.raises(puppet.PuppetError, match=rf"take\.{kind}: .*{why}"):
        read({"fap": FAP, "csv": CSV}[kind].replace(old, new), kind)


@pytest.mark.parametrize("kind", ["fap", "csv"])
@given(data=st.data())
def test_any_damage_gives_a_sound_clip_or_a_message(read, kind, data):
    text = {"fap": FAP.replace(flags(3, 49), flags(1, 3)), "csv": CSV}[kind]
    pieces = st.sampled_from([*'019 ,;:.-e"#\n\0', "nan", "1e999", "9" * 30, "\u00b2"])
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(0, len(text)))
        text = text[:place] + data.draw(pieces) + text[place + data.draw(st.integers(0, 2)) :]
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            clip = read(text, kind)
    except puppet.PuppetError:
        return
    assert np.isfinite(clip.data.values).all()
    assert (np.diff(clip.t) > 0).all()


def test_arkit_weights_come_back_from_their_faps():
    weights = np.random.default_rng(0).random((50, 52)) * ["Look" not in n for n in ARKIT_NAMES]
    assert to_arkit(from_arkit(weights).round(2)) == pytest.approx(weights, abs=0.02)


def test_a_performed_face_becomes_the_shapes_that_one_would_expect(tmp_path):
    poses = {
        "JawOpen": mouth(jaw=900),
        "EyeBlinkLeft": fap_vector({"close_t_l_eyelid": 1024}),
        "EyeLookOutLeft": fap_vector({"yaw_l_eyeball": 25 * AU_PER_DEGREE}),
        "BrowOuterUpRight": fap_vector({"raise_r_o_eyebrow": 100, "raise_r_m_eyebrow": 50}),
    }
    clip_of(range(5), [*poses.values(), VISEMES["pp"]]).save(tmp_path / "a.csv")
    columns = table(tmp_path / "a.csv")
    assert [max(columns, key=lambda name: columns[name][n]) for n in range(4)] == [*poses]
    again = puppet.load(tmp_path / "a.csv").data.values
    assert lip_gaps(again)[4, 0] < 30
    assert lid_closures(again)[1].tolist() == [1, 0]


@pytest.mark.parametrize("name", ["alex_rom_3", "s88_001", "myslate_3"])
def test_a_phones_take_comes_back(shared, tmp_path, name):
    puppet.load(source := shared / f"data/livelink/{name}.csv").save(tmp_path / "a.json")
    puppet.load(tmp_path / "a.json").save(tmp_path / "a.csv")
    before, after = table(source), table(tmp_path / "a.csv")
    assert [*before] == [*after]
    alike = [np.corrcoef(x, after[name])[0, 1] for name, x in before.items() if x.std() > 1e-3]
    assert np.median(alike) >= 0.99
    assert min(alike) >= 0.9
