"""Sound that is not speech: random music on a General MIDI sound font, hiss, hum and clatter."""

from pathlib import Path

import numpy as np
import tinysoundfont
from numpy.random import Generator

from puppet.mpeg4 import Floats
from puppet.speech.ear.spectra import RATE

_VOICE_LIKE = {52, 53, 54, 85, 91}  # choirs, which a mouth may as well follow
_INSTRUMENTS = sorted(set(range(128)) - _VOICE_LIKE)
_DRUMS = 9


def music(font: Path, pieces: int, seconds: float, chance: Generator) -> list[Floats]:
    synth = tinysoundfont.Synth(samplerate=RATE)
    bank = synth.sfload(str(font))
    synth.program_select(_DRUMS, bank, 0, 0, True)
    made: list[Floats] = []
    for _ in range(pieces):
        players = [*range(chance.integers(1, 6)), *[_DRUMS] * (chance.random() < 0.5)]
        for player in set(players) - {_DRUMS}:
            synth.program_select(player, bank, 0, int(chance.choice(_INSTRUMENTS)))
        busy, registers = chance.uniform(0.1, 0.9, 10), chance.integers(36, 78, 10)
        beat, beats = int(RATE * chance.uniform(0.08, 0.35)), []
        for _ in range(int(seconds * RATE / beat) + 1):
            for player in players:
                if chance.random() < busy[player]:
                    synth.notes_off(player)
                    for note in registers[player] + chance.integers(
                        -7, 8, chance.choice([1, 1, 3])
                    ):
                        synth.noteon(player, int(note), int(chance.integers(50, 120)))
            beats.append(np.frombuffer(synth.generate_simple(beat), np.float32)[::2])
        synth.sounds_off()
        made.append(np.concatenate(beats))
    return made


def room_noise(samples: int, chance: Generator) -> Floats:
    """Return noise of a random colour: steady, swelling, humming, or knocking like keys."""
    t, hertz = np.arange(samples) / RATE, np.fft.rfftfreq(samples, 1 / RATE)
    colour = np.interp(np.log(hertz + 50), np.linspace(4, 9, 9), chance.normal(0, 0.7, 9))
    shape = np.exp(colour) / (hertz + 50) ** chance.uniform(-0.2, 1)
    noise = np.fft.irfft(np.fft.rfft(chance.normal(size=samples)) * shape, samples)
    noise /= noise.std()
    match chance.integers(6):
        case 0:
            noise *= np.exp(chance.uniform(0.3, 2) * np.sin(t * chance.uniform(0.5, 25)))
        case 1:
            pitch = np.exp(chance.uniform(3.9, 7.5))
            overtones = chance.random(chance.integers(1, 9)) ** 2
            hum = sum(a * np.sin(2 * np.pi * pitch * n * t) for n, a in enumerate(overtones, 1))
            noise = noise * np.exp(chance.uniform(-8, 0)) + hum
        case 2:
            knocks = np.sort(np.append(chance.uniform(0, t[-1], chance.integers(1, 40)), -1))
            since = t - knocks[np.searchsorted(knocks, t, "right") - 1]
            noise *= np.exp(-since / np.exp(chance.uniform(-5.5, -2.3))) + 0.01
    return noise
