import wave
from fractions import Fraction

import av
import numpy as np

from puppet.formats.sound import read_samples

PLOSIVES = "My brother bought a map. Please put the paper by the maple before Monday."


def gaps(faps):
    return -(np.asarray(faps["lower_t_midlip"]) + np.asarray(faps["raise_b_midlip"]))


def samples_of(path, rate=16000):
    return np.concatenate([block[0] for block in read_samples(path, 0, None, rate, 1)])


def seconds_of(path):
    with wave.open(str(path)) as file:
        return file.getnframes() / file.getframerate()


def write_sound(path, samples, rate=16000, codec="pcm_s16le", stored_rate=None, layout="mono"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, stored_rate or rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.float32(samples)[None], "fltp", "mono")
        frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
        container.mux(stream.encode(frame) + stream.encode())
    return path


def shown(spans, t):
    """Return the viseme at each time, or -1."""
    visemes = np.full(len(t), -1)
    for start, end, viseme in spans:
        visemes[(t >= start) & (t < end)] = viseme
    return visemes


def agreement(truth, found, late_s=0.0):
    t = np.arange(0.005, truth[-1].end, 0.01)
    wanted = shown(truth, t)
    return np.mean((shown(found, t + late_s) == wanted)[wanted > 0])


def make_tone(frequency_hz, duration_s=0.5):
    return 0.3 * np.sin(np.arange(44100 * duration_s) * frequency_hz * 2 * np.pi / 44100)


def measure_frequency(path):
    samples = samples_of(path)
    return round(abs(np.fft.rfft(samples)).argmax() * 16000 / len(samples), -1)
