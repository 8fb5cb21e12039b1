"""One performance gives the same sides and signs from every source."""

import math

import numpy as np
import pytest

import puppet
from puppet.formats.livelink import NAMES as LIVE_LINK_NAMES
from puppet.mpeg4 import AU_PER_DEGREE, NAMES, Frame, fap_vector
from puppet.mpeg4.arkit import ARKIT, MOVES
from puppet.mpeg4.mirroring import mirror_frame
from tests.helpers import closure
from tests.link_helpers import faps, heard, livelink

# The performer winks, smiles, slides the mouth and jaw, glances and turns, all to their left, while
# they look down and tip the crown to their right. Indices are those of a Live Link packet.
SLOTS = {0: 1, 3: 0.5, 9: 0.5, 15: 0.5, 21: 0.5, 23: 0.5}
SLOTS |= {52: math.radians(20), 53: math.radians(-10), 54: math.radians(5)}
IFACIALMOCAP = (
    b"eyeBlink_R-100|eyeLookOut_R-50|eyeLookIn_L-50|jawRight-50|mouthRight-50|mouthSmile_R-50|"
    b"=head#10,-20,-5,0,0,0|"
)
PACKET_LABELS = [name[0].upper() + name[1:] for name in LIVE_LINK_NAMES]
PHONE_LABELS = PACKET_LABELS.copy()
PHONE_LABELS[15:17], PHONE_LABELS[21:23] = ["JawRight", "JawLeft"], ["MouthRight", "MouthLeft"]


def read_csv(path, labels):
    row = ",".join(str(SLOTS.get(index, 0)) for index in range(61))
    path.write_text(f"Timecode,BlendShapeCount,{','.join(labels)}\n10:00:00:00.000,61,{row}\n")
    return {name: column[0] for name, column in puppet.load(path).faps.items()}


def test_a_live_link_packet_is_on_the_performers_sides():
    actual = faps(heard("livelink", livelink(SLOTS)))
    assert (closure(actual, "l"), closure(actual, "r")) == pytest.approx((1, 0), abs=0.05)
    assert actual["raise_l_cornerlip"] > 300 > actual["raise_r_cornerlip"]
    assert actual["shift_jaw"] < -50
    assert actual["stretch_l_cornerlip"] > 0 > actual["stretch_r_cornerlip"]
    assert actual["yaw_l_eyeball"] == pytest.approx(30000) == actual["yaw_r_eyeball"]
    angles = [actual[f"head_{axis}"] / AU_PER_DEGREE for axis in ("pitch", "yaw", "roll")]
    assert angles == pytest.approx([10, 20, 5])


@pytest.mark.parametrize("labels", [PHONE_LABELS, PACKET_LABELS])
def test_a_live_link_file_matches_its_packets(tmp_path, labels):
    expected = faps(heard("livelink", livelink(SLOTS)))
    assert read_csv(tmp_path / "a.csv", labels) == pytest.approx(expected, abs=0.1)


def test_ifacialmocap_matches_live_link():
    expected = faps(heard("livelink", livelink(SLOTS)))
    assert faps(heard("ifacialmocap", IFACIALMOCAP)) == pytest.approx(expected, abs=0.1)


def test_a_saved_csv_has_the_phones_own_columns(tmp_path):
    read_csv(tmp_path / "a.csv", PHONE_LABELS)
    puppet.load(tmp_path / "a.csv").save(tmp_path / "b.csv")
    header, row = (line.split(",")[2:] for line in (tmp_path / "b.csv").read_text().splitlines())
    assert header == PHONE_LABELS
    assert [*map(float, row[:55])] == pytest.approx([SLOTS.get(i, 0) for i in range(55)], abs=1e-3)


def test_eyes_on_the_screen_turn_against_the_head():
    # As in recordings from phones: a positive HeadYaw comes with a positive eye yaw.
    actual = faps(heard("livelink", livelink({52: 0.3, 55: 0.3, 58: 0.3})))
    assert actual["head_yaw"] == pytest.approx(-actual["yaw_l_eyeball"])


def test_mirroring_swaps_every_left_shape_with_its_right():
    for name in (name for name in ARKIT if name.endswith("Left")):
        expected = ARKIT[name.replace("Left", "Right")]
        assert mirror_frame(Frame(ARKIT[name])).faps == pytest.approx(
            expected, abs=0.1 * abs(expected).max()
        ), name
    assert (mirror_frame(mirror_frame(Frame(MOVES))).faps == MOVES).all()


def test_mirroring_negates_only_sideways_motion():
    mirrored = mirror_frame(Frame(fap_vector(dict.fromkeys(NAMES, 1)))).faps
    assert {NAMES[index] for index in np.flatnonzero(mirrored < 0)} == {
        *("head_yaw", "head_roll", "head_x", "yaw_l_eyeball", "yaw_r_eyeball"),
        *("shift_jaw", "shift_tongue_tip", "bend_nose"),
    }
