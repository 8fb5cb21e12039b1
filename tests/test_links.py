"""Live links over real sockets. Packets are built and read here from each protocol's own rules."""

import math
import struct
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puppet
from puppet.engine.mixer.limits import HIGHEST, LOWEST
from puppet.links import Receiver, Sender
from puppet.links.protocols import PROTOCOLS
from puppet.mpeg4 import AU_PER_DEGREE, EXPRESSIONS, VISEMES, Frame, fap_vector, low_level
from puppet.mpeg4.arkit import ARKIT_NAMES, MOVES
from puppet.studio import Options, Session, run_headless
from tests.helpers import clip_of, closure, one_message, run_puppet
from tests.link_helpers import (
    APPLY,
    COS,
    SIN,
    bone,
    bundle,
    fap,
    faps,
    free_port,
    heard,
    listening,
    livelink,
    osc,
    post,
    soon,
    value,
    vmc_frame,
)
from tests.studio_driver import open_studio

GOOD = {
    "vmc": bundle(value("jawOpen", 0.5), osc(APPLY)),
    "livelink": livelink({17: 0.5}),
    "ifacialmocap": b"jawOpen-50|=head#0,0,0,0,0,0|",
    "fap": fap(1, 666),
}
BAD = {
    "vmc": [
        value("jawOpen", math.nan),
        bundle(osc(APPLY))[:16] + struct.pack(">i", -4) + bytes(8),
        bone("Head", 0, 0, 0, 0),
        osc("/VMC/Ext/Blend/Val", "A"),
        bundle(*[osc(APPLY)] * 500),
    ],
    "livelink": [livelink({17: math.inf}), livelink({})[:-3], b"\6\xff\xff\xff\xff" + bytes(40)],
    "ifacialmocap": [b"jawOpen-nan|", b"=head#1,2|", b"hello"],
    "fap": [fap(1, 5)[:-1], fap(1, 5) + b"xx"],
}


def test_vmc_in_takes_arkit_shapes_and_bones_on_unitys_axes():
    got = faps(
        heard(
            "vmc",
            osc("/VMC/Ext/Cam", "ignored", 1),
            bundle(bundle(bone("Neck", 0, SIN, 0, COS)), bone("Head", 0, SIN, 0, COS)),
            bone("LeftEye", SIN, 0, 0, COS),
            osc("/VMC/Ext/Blend/Val", "EyeBlinkLeft", 1, "surplus"),
            osc(APPLY),
        )
    )
    assert (closure(got, "l"), closure(got, "r")) == (1, 0)
    assert got["head_yaw"] / AU_PER_DEGREE == pytest.approx(-40)  # Unity's +Y turns to the right
    assert got["pitch_l_eyeball"] / AU_PER_DEGREE == pytest.approx(20)


def test_vmc_in_takes_presets_of_either_version_but_never_doubles_a_face():
    for names in (("A", "Joy", "Blink_R"), ("aa", "happy", "blinkRight")):
        frame = heard("vmc", *(value(name, 1) for name in names), osc(APPLY))
        assert low_level(frame) == pytest.approx(
            VISEMES["aa"] + EXPRESSIONS["happy"] + fap_vector({"close_t_r_eyelid": 1024})
        )
    assert not heard("vmc", value("A", 1), value("jawOpen", 0.5), osc(APPLY)).visemes.any()
    assert faps(heard("vmc", *[bone("Head", SIN, 0, 0, COS)] * 2))["head_pitch"] > 0


def test_a_sweep_moves_every_documented_vmc_name_with_one_apply_a_frame():
    sweep = [*np.diag(HIGHEST), *np.diag(LOWEST), *MOVES, *VISEMES.values(), *EXPRESSIONS.values()]
    sweep += [0.3 * EXPRESSIONS["happy"], fap_vector({"close_t_?_eyelid": 1024})]
    seen = {}
    with listening() as (own, port), closing(Sender(f"vmc://localhost:{port}")) as sender:
        for pose in sweep:
            sender.send(Frame(pose))
            messages = vmc_frame(own)
            assert messages.count([APPLY]) == 1
            for _, name, *numbers in (m for m in messages if len(m) > 2):
                seen.setdefault(name, []).append(numbers)
    page = (Path(__file__).parents[1] / "docs/links.md").read_text()
    assert all(
        f"`{name}`" in page for name in seen.keys() - {n[0].upper() + n[1:] for n in ARKIT_NAMES}
    )
    assert len(seen) == 52 + 13 + 4
    assert [name for name, rows in seen.items() if np.ptp(rows, axis=0).max() < 0.1] == []


def test_vmc_out_keeps_left_left_and_can_send_one_set_of_shapes():
    pose = {"close_t_l_eyelid": 1024, "head_yaw": 20 * AU_PER_DEGREE}
    for query, count in (("", 65), ("?shapes=arkit", 52), ("?shapes=vrm", 13)):
        with listening() as (own, port), closing(puppet.Sender(f"vmc://:{port}{query}")) as sender:
            sender.send(pose)
            sent = {m[1]: m[2:] for m in vmc_frame(own) if len(m) > 2}
        assert sent["Head"][3:] == pytest.approx([0, -SIN, 0, COS], abs=1e-6)
        weights = {name: numbers[0] for name, numbers in sent.items() if len(numbers) == 1}
        assert len(weights) == count
        assert {n for n, x in weights.items() if x > 0.01} == {"Blink_L", "EyeBlinkLeft"} & {
            *weights
        }


def test_live_link_in_and_out_put_left_first_in_a_packet():
    slots = {0: 1.0, 15: 0.5, 52: 0.25}  # a left blink, the jaw to the left, and a turn
    frame = heard("livelink", livelink(slots))
    assert (closure(faps(frame), "l"), closure(faps(frame), "r")) == (1, 0)
    assert faps(frame)["shift_jaw"] < -50
    with listening() as (own, port), closing(Sender(f"livelink://:{port}?subject=Me")) as sender:
        sender.send(frame)
        sender.send(None)
        packet, lost = own.recv(999), own.recv(999)
    assert packet[:5] + packet[41:47] == b"\6\0\0\0\x24" + b"\0\0\0\2Me"
    assert struct.unpack(">iiB61f", packet[55:]) == pytest.approx(
        (60, 1, 61, *(slots.get(n, 0) for n in range(61))), abs=1e-4
    )
    assert len(lost) == 63
    assert not heard("livelink", livelink(None)).face


@pytest.mark.parametrize("mark", "-&")
def test_ifacialmocap_is_greeted_until_it_answers_and_only_it_is_heard(mark):
    line = (
        f"eyeBlink_R{mark}100|jawLeft{mark}0|=head#-10.5,20,5,0,0,0|rightEye#0,8,0|leftEye#0,8,0|"
    )
    with listening("127.0.0.2") as (phone, port):
        with closing(Receiver(f"ifacialmocap://127.0.0.2:{port}")) as receiver:
            for _ in range(2):
                greeting, (host, _) = phone.recvfrom(999)
                assert greeting == b"iFacialMocap_sahuasouryya9218sauhuiayeta91555dy3719"
            post(port, b"jawOpen-99|")
            phone.sendto(line.encode(), (host, port))
            soon(lambda: receiver.received)
            got = faps(receiver.poll(time.perf_counter())[-1][1])
        assert (receiver.received, receiver.dropped) == (1, 1)
    assert (closure(got, "l"), closure(got, "r")) == (1, 0)  # the app's sides are a mirror image
    turns = [
        got[n] / AU_PER_DEGREE for n in ("head_pitch", "head_yaw", "head_roll", "yaw_l_eyeball")
    ]
    assert turns == pytest.approx([-10.5, -20, -5, -8])


def test_the_fap_link_is_as_documented_small_and_in_order():
    with listening() as (own, port), closing(Sender(f"fap://:{port}")) as sender:
        sender.send({"open_jaw": 666})
        packet = own.recv(999)
        sender.send(Frame(HIGHEST))
        assert 30 * len(own.recv(999)) < 5000
    assert packet[:4] + packet[6:] == b"FAP1" + fap(1, 666)[6:]
    with closing(Receiver(f"fap://:{(port := free_port())}")) as receiver:
        post(port, fap(65535, 1), fap(1, 3), fap(0, 2), fap(0, 4, run=8))
        soon(lambda: receiver.received == 3)
        assert [frame.faps[0] for _, frame in receiver.poll(0)] == [1, 3, 4]


def test_either_puppet_may_come_and_go():
    url, smile = f"fap://:{free_port()}", Frame(expressions=np.eye(6)[0])
    with closing(Sender(url)) as first, closing(Sender(url)) as second:
        first.send(smile)  # to nobody
        for _ in range(2):
            with closing(Receiver(url)) as receiver:
                for count, sender in enumerate((first, second), 1):
                    sender.send(smile)
                    soon(lambda receiver=receiver, count=count: receiver.received == count)
                assert receiver.poll(time.perf_counter())[-1][1].expressions[0] == 1
                soon(lambda receiver=receiver: not receiver.connected)
                ((_, silent),) = receiver.poll(time.perf_counter() + 1)
                assert not (silent.face or low_level(silent).any())


@pytest.mark.parametrize("scheme", GOOD)
def test_bad_packets_and_floods_are_dropped_and_counted(scheme):
    bad = [*BAD[scheme], b"", b"\xff" * 40, GOOD[scheme] + bytes(40_000)]
    with closing(Receiver(f"{scheme}://:{(port := free_port())}")) as receiver:
        assert receiver._socket.getsockname()[0] == "127.0.0.1"
        post(port, *bad, GOOD[scheme])
        soon(lambda: receiver.received)
        assert (receiver.received, receiver.dropped) == (1, len(bad))
        assert faps(receiver.poll(0)[0][1])["open_jaw"] == pytest.approx(666, abs=1)
        start = time.perf_counter()
        while receiver.dropped < 2000:
            post(port, *[GOOD[scheme]] * 100)
        assert receiver.received < 300 * (1.1 + time.perf_counter() - start)


@pytest.mark.parametrize("scheme", GOOD)
@given(data=st.data())
def test_any_damage_to_a_packet_gives_finite_frames_or_is_refused(scheme, data):
    packet = bytearray(
        bundle(bone("Head", 0, SIN, 0, COS), GOOD["vmc"]) if scheme == "vmc" else GOOD[scheme]
    )
    for _ in range(data.draw(st.integers(1, 3))):
        place, new = data.draw(st.integers(0, len(packet))), data.draw(st.binary(max_size=4))
        packet[place : place + data.draw(st.sampled_from([len(new), 0, 4, 999]))] = new
    try:
        frames = PROTOCOLS[scheme].decoder()(bytes(packet))
    except ValueError:
        return
    assert all(np.isfinite(low_level(frame)).all() for frame in frames)


def test_one_headless_puppet_plays_to_another(tmp_path):
    url, t = f"fap://127.0.0.1:{free_port()}", np.arange(30) / 30
    clip_of(t, np.outer(t, VISEMES["aa"])).save(tmp_path / "take.fap")
    command = [sys.executable, "-m", "puppet", "--headless", "--source", url, "-o", "got.json"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as drawer:
        try:
            for _ in range(3):
                sent = run_puppet(
                    "--headless",
                    "--source",
                    tmp_path / "take.fap",
                    "--send",
                    url,
                    "--weight",
                    "mouth=0.5",
                )
                assert sent.returncode == 0, sent.stderr
            post(int(url.rpartition(":")[2]), b"noise")
            time.sleep(0.2)
        finally:
            drawer.terminate()
        assert "1 packets were dropped" in drawer.stderr.read()
    assert puppet.load(tmp_path / "got.json").faps["open_jaw"].max() == pytest.approx(410, abs=15)


def test_the_api_sends_a_clip_and_receives_one():
    url, clip = (
        f"livelink://:{free_port()}",
        clip_of([0, 0.6], [MOVES[ARKIT_NAMES.index("browInnerUp")]] * 2),
    )
    playing = threading.Thread(target=puppet.send, args=(clip, url))
    playing.start()
    got = puppet.receive(url, 0.8)
    playing.join()
    assert got.data.values[0] == pytest.approx(clip.data.values[0], abs=0.2)
    with pytest.raises(puppet.PuppetError, match="no frame arrived"):
        puppet.receive(url, 0.1)


def test_a_link_that_cannot_be_used_says_why():
    with listening() as (_, port):
        assert "in use" in one_message(run_puppet("--headless", "--source", f"vmc://:{port}"))
    for url, why in (
        ("osc://", "no such link"),
        ("vmc://:99999", "is like vmc://"),
        ("vmc://?all", "its options"),
        ("ifacialmocap://", "only receive"),
    ):
        with pytest.raises(puppet.PuppetError, match=why):
            Sender(url)


def test_the_virtual_camera_shows_the_avatar_with_no_window(camera, tmp_path):
    clip_of([0, 0.3], [0 * VISEMES["aa"], VISEMES["aa"]]).save(tmp_path / "a.json")
    options = Options(
        str(tmp_path / "a.json"), True, settings={"size": [160, 120]}, sends=["camera://"]
    )
    with closing(Session(options)) as session:
        run_headless(session)
    assert camera[-1].size == 160 * 120 * 3
    assert camera[-1].std() > 20
    assert abs(camera[-1] - camera[0].astype(int)).max() > 60


def test_the_api_plays_a_clip_to_the_virtual_camera(camera):
    clip = clip_of([0, 0.3], [0 * VISEMES["aa"], VISEMES["aa"]])
    puppet.send(clip, "camera://", size=(161, 120), background="#00ff00")
    first, last = (picture.reshape(120, 162, 3) for picture in (camera[0], camera[-1]))
    assert last[0, 0].tolist() == [0, 255, 0]
    assert abs(last - first.astype(int)).max() > 60
    with pytest.raises(puppet.PuppetError, match="carries no picture, so it takes no avatar"):
        puppet.send(clip, "vmc://", avatar="theo")


def test_the_studio_listens_and_sends(camera):
    with listening() as (own, out), open_studio(size=(960, 720)) as ui:
        port = free_port()
        for clicks, url in (
            (("Source", "Source: Another program: VMC\u2026"), f"vmc://:{port}"),
            (
                ("Stream panel", "Other programs", "Send to", "Send to: Unreal (Live Link)"),
                f"livelink://:{out}",
            ),
        ):
            ui.click(*clicks)
            ui.type(url)
        ui.click("Send to", "Send to: A virtual camera")
        ui.until(lambda: post(port, GOOD["vmc"]) or ui.session.pose.faps[0] > 600)
        ui.frames(2)
        ui.click(f"Stop livelink://:{out}")
        own.settimeout(0)
        jaws = []
        with pytest.raises(BlockingIOError):
            while True:
                jaws += struct.unpack(">61f", own.recv(999)[-244:].rjust(244, b"\0"))[17:18]
        assert any(abs(jaw - 0.5) < 0.1 for jaw in jaws)
        assert [*ui.session.outlets.open] == ["camera://"]
    assert camera[-1].size == 1280 * 720 * 3
