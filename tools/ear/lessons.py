"""Label a corpus with pocketsphinx, and play it in many rooms, on many microphones.

python -m tools.ear.lessons CORPUS FluidR3_GM.sf2 lessons.npz
"""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from pocketsphinx import Decoder
from scipy.io import wavfile
from scipy.signal import fftconvolve, resample_poly
from tqdm import tqdm

from puppet.mpeg4 import Floats
from puppet.speech.ear.spectra import HOP, RATE, WINDOW, spectra
from puppet.speech.phones import PHONES
from tools.ear.noises import music, room_noise

COPIES = 8
Labels = NDArray[np.integer]


def labelled(decoder: Decoder, path: Path) -> tuple[Floats, Labels]:
    """Return the sound, and the phone in each of its hops."""
    rate, sound = wavfile.read(path.with_suffix(".wav"))
    sound = np.pad(resample_poly(sound.astype(np.float32), RATE, rate), RATE // 8)
    sound /= abs(sound).max()
    pcm = (sound * 20000 + np.random.default_rng(0).normal(0, 6, len(sound))).astype(np.int16)
    decoder.set_align_text(path.read_text().translate(str.maketrans("", "", ",.?!")))
    for step in (decoder.set_alignment, lambda: None):
        decoder.start_utt()
        decoder.process_raw(pcm.tobytes(), full_utt=True)
        decoder.end_utt()
        step()
    labels = np.zeros(len(sound) // HOP + 1, np.uint8)
    for phone in (phone for word in decoder.get_alignment() for phone in word):
        if phone.name in PHONES:  # pocketsphinx stamps a window's start, a hop before its middle
            labels[phone.start + 1 :][: phone.duration] = PHONES.index(phone.name)
    return sound, labels


def rerecorded(
    sound: Floats, labels: Labels, tunes: list[Floats], chance: Generator
) -> tuple[Floats, Labels]:
    stretch = int(chance.integers(34, 48))  # in fortieths; it moves pitch and formants too
    lead = int(chance.integers(0, 40))
    sound = np.pad(resample_poly(sound, stretch, 40), (lead * HOP, 10 * HOP))
    hops = (np.arange(len(sound) // HOP) - lead + 0.5) * 40 / stretch
    labels = labels[hops.astype(int).clip(0, len(labels) - 1)]
    if chance.random() < 0.6:
        t = np.arange(RATE // 2) / RATE
        echo = chance.normal(size=len(t)) * np.exp(-t / chance.uniform(0.01, 0.09))
        echo *= 10 ** (chance.uniform(-22, -1) / 20) / np.linalg.norm(echo)
        echo[0] = 1
        sound = fftconvolve(sound, echo)[: len(sound)]
    sound = sound / sound.std()
    if chance.random() < 0.1:
        sound, labels = sound * 0, labels * 0
    if chance.random() < (0.2 if labels.any() else 0.7):
        tune = np.resize(
            np.roll(tunes[chance.integers(len(tunes))], chance.integers(100_000)), len(sound)
        )
        sound = sound + tune / (tune.std() + 1e-9) * 10 ** (chance.uniform(-25, -2) / 20)
    if chance.random() < 0.92:
        sound = sound + room_noise(len(sound), chance) * 10 ** (chance.uniform(-55, -8) / 20)
    sound = sound / (sound.std() + 1e-9)
    if chance.random() < 0.08:
        sound = sound.clip(-2.5, 2.5)
    if chance.random() < 0.1:  # a telephone
        sound = resample_poly(resample_poly(sound, 1, 2), 2, 1)[: len(sound)]
    sound = np.pad(sound, (WINDOW - HOP, 0))  # so that a window ends with each hop
    return spectra(sound * 10 ** (chance.uniform(-52, -12) / 20)), labels


def main(corpus: Path, font: Path, output: Path) -> None:
    chance, decoder = np.random.default_rng(0), Decoder(loglevel="FATAL", bestpath=False)
    tunes, heard, said = music(font, 500, 7, chance), [], []
    for path in tqdm(sorted(corpus.glob("*.txt"))):
        with suppress(RuntimeError):  # the voice said something else
            sound, labels = labelled(decoder, path)
            # Kokoro has by far the most voices.
            for _ in range(COPIES if path.name.startswith("kokoro") else COPIES // 2):
                bands, phones = rerecorded(sound, labels, tunes, chance)
                heard.append(bands.astype(np.float16))
                said.append(phones)
    order = chance.permutation(len(said))
    spectra, phones = (np.concatenate([rows[n] for n in order]) for rows in (heard, said))
    np.savez(output, spectra=spectra, phones=phones)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
