"""The performance that plays when there is no camera."""

from itertools import pairwise

import numpy as np

from puppet.mpeg4 import (
    AU_PER_DEGREE,
    EXPRESSIONS,
    FAPU_STEPS,
    VISEMES,
    ClipData,
    Floats,
    Frame,
    Take,
    fap_vector,
    smoothstep,
)

SECONDS, RATE = 16.0, 30
# Each track is pairs of seconds:value, eased from one to the next.
_DEGREES = {
    "head_yaw": "3.2:0 3.9:20 4.8:22 5.6:-20 6.4:-22 7:0 9.5:3 10.5:-6 12:0 13.2:-7 14.6:-7 15.6:0",
    "head_pitch": "0:0 1:-3 1.5:4 2.1:-2 2.7:2 3.4:0 7:0 7.4:-7 8.4:-5 9.2:9 11:7 12.2:6 12.9:0",
    "head_roll": "0:0 0.9:5 2.8:-3 3.6:0 8.6:0 9.6:-7 10.6:0 12.6:0 13.4:8 14.6:8 15.6:0",
    "yaw_?_eyeball": "3.1:0 3.25:22 3.9:10 4.8:10 4.95:-24 5.6:-10 6.4:-10 6.55:16 7:0 12:0"
    " 13.2:7 14.6:7 15.6:0",
    "pitch_?_eyeball": "7:0 7.4:5 8.6:4 9.2:8 10.4:8 10.8:-5 12.2:-6 12.9:0",
}
_MOODS = {
    "happy": "0:0.2 0.6:0.5 1:0.3 2.7:0.3 3:0.7 3.8:0.1 6.8:0 12.4:0 13:1 14.8:0.9 15.8:0.2",
    "surprise": "7:0 7.25:1 8.2:0.9 8.8:0",
    "sad": "8.6:0 9.3:1 10.3:1 10.8:0",
    "angry": "10.5:0 11:1 12:1 12.6:0",
}
# "Hello, I'm Puppet."
_LINE_AT_S, _SOUND_S = 1.0, 0.115
_LINE = ("kk", "e", "nn", "oh", "ou", "", "aa", "ih", "pp", "pp", "aa", "pp", "ih", "dd")
_BLINKS_AT_S = (0.5, 3.15, 4.9, 6.5, 8.5, 10.5, 12.5, 15.3)
_BLINK = "0:0 0.07:1 0.11:1 0.26:0"
_WINK = "13.5:0 13.65:1 14:1 14.2:0"


def demo_clip() -> ClipData:
    t = np.arange(0, SECONDS, 1 / RATE)
    blinks = np.sum([_eased(_BLINK, t - at) for at in _BLINKS_AT_S], axis=0)
    tracks = {name: _eased(keys, t) * AU_PER_DEGREE for name, keys in _DEGREES.items()}
    tracks["close_t_l_eyelid"] = (blinks + _eased(_WINK, t)) * FAPU_STEPS
    tracks["close_t_r_eyelid"] = blinks * FAPU_STEPS
    faps = np.column_stack([*tracks.values()]) @ [fap_vector({name: 1}) for name in tracks]
    moods = np.column_stack([_eased(_MOODS.get(name, "0:0"), t) for name in EXPRESSIONS])
    sounding = smoothstep(1, 0, abs((t[:, None] - _LINE_AT_S) / _SOUND_S - np.arange(len(_LINE))))
    visemes = sounding @ [[sound == name for name in VISEMES] for sound in _LINE]

    take = Take()
    for seconds, *frame in zip(t, faps, visemes, moods, strict=True):
        take.add(seconds, Frame(*frame))
    return take.clip()


def _eased(track: str, t: Floats) -> Floats:
    keys = [[float(number) for number in pair.split(":")] for pair in track.split()]
    values = np.full(len(t), keys[0][1])
    for (start, before), (end, after) in pairwise(keys):
        values += (after - before) * smoothstep(start, end, t)
    return values
