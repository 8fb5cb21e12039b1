"""Packets built and read from each protocol's own rules, and sockets on loopback."""

import math
import socket
import struct
import time
from contextlib import closing, contextmanager

from puppet.links import Receiver
from puppet.mpeg4 import NAMES, low_level

APPLY = "/VMC/Ext/Blend/Apply"
SIN, COS = math.sin(math.radians(10)), math.cos(math.radians(10))  # half of a 20 degree turn


def osc(address, *arguments):
    def text(string):
        return string.encode() + b"\0" * (4 - len(string.encode()) % 4)

    types = "".join("s" if isinstance(a, str) else "f" for a in arguments)
    packed = (text(a) if isinstance(a, str) else struct.pack(">f", a) for a in arguments)
    return text(address) + text(f",{types}") + b"".join(packed)


def bundle(*parts):
    return (
        b"#bundle\0" + struct.pack(">Q", 1) + b"".join(struct.pack(">i", len(p)) + p for p in parts)
    )


def read_osc(data):
    def text():
        nonlocal data
        string = data[: data.index(0)]
        data = data[len(string) // 4 * 4 + 4 :]
        return string.decode()

    if data.startswith(b"#bundle"):
        data = data[16:]
        while data:
            end = 4 + int.from_bytes(data[:4])
            yield from read_osc(data[4:end])
            data = data[end:]
        return
    message = [text()]
    for kind in text()[1:] if data else "":
        if kind == "s":
            message.append(text())
        else:
            message += struct.unpack(f">{kind}", data[:4])
            data = data[4:]
    yield message


def value(name, weight):
    return osc("/VMC/Ext/Blend/Val", name, weight)


def bone(name, *turn):
    return osc("/VMC/Ext/Bone/Pos", name, 0, 0, 0, *turn)


def livelink(slots):
    head = b"\6" + struct.pack(">i", 3) + b"abc" + struct.pack(">i", 6) + b"iPhone"
    head += struct.pack(">ifii", 100, 0.5, 60, 1)
    return (
        head
        if slots is None
        else head + struct.pack(">B61f", 61, *(slots.get(n, 0) for n in range(61)))
    )


def fap(number, jaw, run=7):
    return (
        b"FAP1" + struct.pack(">HHB", run, number, 1) + b"\x80" + bytes(11) + struct.pack(">h", jaw)
    )


def free_port():
    with listening() as (_, port):
        return port


@contextmanager
def listening(host="127.0.0.1", port=0):
    with socket.socket(type=socket.SOCK_DGRAM) as own:
        own.bind((host, port))
        own.settimeout(10)
        yield own, own.getsockname()[1]


def post(port, *packets):
    with socket.socket(type=socket.SOCK_DGRAM) as own:
        for packet in packets:
            own.sendto(packet, ("127.0.0.1", port))


def soon(happened):
    deadline = time.monotonic() + 10
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def faps(frame):
    return dict(zip(NAMES, low_level(frame), strict=True))


def heard(scheme, *packets, frames=1):
    with closing(Receiver(f"{scheme}://:{(port := free_port())}")) as receiver:
        post(port, *packets)
        soon(lambda: receiver.received == frames)
        assert not receiver.dropped
        return receiver.poll(time.perf_counter())[-1][1]


def vmc_frame(own):
    messages = []
    while not messages or messages[-1] != [APPLY]:
        packet = own.recv(65535)
        assert len(packet) < 1473
        messages += read_osc(packet)
    return messages
