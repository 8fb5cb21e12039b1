"""The command itself on a real X server, with keys from another program."""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

import puppet
from tests.helpers import DATA

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def display(opengl):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


def soon(check):
    deadline = time.monotonic() + 40
    while not (result := check()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert result
    return result


def test_the_output_window_and_global_keys_work_while_the_focus_is_elsewhere(display, tmp_path):
    config = tmp_path / "config/puppet"
    config.mkdir(parents=True)
    (config / "settings.json").write_text(
        json.dumps({"format": 1, "global_keys": True, "size": [320, 240]})
    )
    environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "HOME": str(tmp_path)}
    environment |= {"XDG_CONFIG_HOME": str(config.parent)}

    def xdotool(words):
        return subprocess.run(
            ["xdotool", *words.split()], env=environment, capture_output=True, text=True
        ).stdout

    def window(title):
        numbers = xdotool("search --onlyvisible --class .").split()
        return next((n for n in numbers if xdotool(f"getwindowname {n}").strip() == title), None)

    def screen():
        return np.asarray(ImageGrab.grab(xdisplay=display))

    def hold(keys):
        xdotool(f"keydown {keys} sleep 0.5 keyup {keys} sleep 0.3")

    command = [
        sys.executable,
        "-m",
        "puppet",
        "--source",
        DATA / "clip-format-1.json",
        "-o",
        tmp_path / "a.png",
    ]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            main = soon(lambda: window("Puppet"))
            soon(lambda: screen().max() > 200)
            xdotool(f"windowmove {main} 0 0")
            for x, y in ((1240, 407), (1040, 108)):  # the Stream panel, then its first button
                xdotool(f"mousemove {x} {y} sleep 0.3 mousedown 1 sleep 0.2 mouseup 1 sleep 0.3")
            output = soon(lambda: window("Puppet output"))
            xdotool(f"windowmove {output} 1280 0")
            soon(lambda: (screen()[5:150, 1285:1330] == (0, 255, 0)).all())
            assert screen()[120, 1440, 0] > 150  # skin
            xdotool(f"windowunmap {main} mousemove 1500 800 sleep 0.5")
            xdotool(f"windowfocus {xdotool('search --maxdepth 0 --name .*').split()[0]} sleep 0.5")
            hold("r")
            assert not list(tmp_path.glob("Videos/Puppet/*.unfinished"))
            for keys in ("ctrl+shift+r", "3", "ctrl+shift+1", "ctrl+shift+r"):
                hold(keys)
            (take,) = soon(lambda: list(tmp_path.glob("Videos/Puppet/take*.json")))
        finally:
            process.terminate()
    clip = puppet.load(take)
    assert clip.duration > 2
    assert clip.data.shapes[:, 14:].max(0).tolist() == [1, 0, 0, 0, 0, 0]
    assert (tmp_path / "a.png").exists()
