"""Speak made-up English sentences in many synthetic voices, as .wav and .txt pairs.

    python -m tools.ear.corpus kokoro MODELS CORPUS --sentences 1200
    python -m tools.ear.corpus piper MODELS CORPUS --sentences 900
    python -m tools.ear.corpus flite MODELS CORPUS --sentences 600

For Kokoro, MODELS holds model.onnx, tokenizer.json and voices/*.bin. For Piper it holds voices.
Flite must be on the path.
"""

import json
import os
import subprocess
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator
from pocketsphinx import Decoder
from scipy.io import wavfile
from tqdm import tqdm

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
Speak = Callable[[str, Path], None]
COMMON_WORDS, RARE_WORDS = 1500, 500


def sentences(chance: Generator) -> Iterator[str]:
    """Sample pocketsphinx's language model, flattened so that rare sounds come up."""
    decoder = Decoder(loglevel="FATAL")
    model, logs = decoder.get_lm(), decoder.logmath
    entries = (line.split()[0] for line in Path(decoder.config["dict"]).read_text().splitlines())
    words = sorted(filter(str.isalpha, entries), key=lambda word: -model.prob([word]))[:30_000]
    while True:
        said = ["<s>"]
        for _ in range(chance.integers(5, 15)):
            rare = chance.integers(COMMON_WORDS, len(words), RARE_WORDS)
            options = words[:COMMON_WORDS] + [words[number] for number in rare]
            odds = np.array([logs.exp(model.prob([word, said[-1]])) for word in options]) ** 0.6
            said.append(options[chance.choice(len(options), p=odds / odds.sum())])
        clauses = " ".join(word + "," * (chance.random() < 0.06) for word in said[1:])
        yield clauses.rstrip(",") + chance.choice([".", ".", "?", "!"])


def kokoro(models: Path, chance: Generator) -> Speak:
    import onnxruntime
    from piper_tts.phonemize_espeak import EspeakPhonemizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, phonemizer = (
        onnxruntime.InferenceSession(models / "model.onnx", options),
        EspeakPhonemizer(),
    )
    tokens = json.loads((models / "tokenizer.json").read_text())["model"]["vocab"]
    files = sorted(models.glob("voices/*.bin"))
    styles = np.array([np.fromfile(path, np.float32).reshape(-1, 1, 256)[:510] for path in files])
    english = np.array([3.0 if path.name[0] in "ab" else 1.0 for path in files])

    def speak(text: str, path: Path) -> None:
        ids = [
            tokens[c] for part in phonemizer.phonemize("en-us", text) for c in part if c in tokens
        ]
        # Between and a little beyond two voices lies a new one.
        one, other = styles[chance.choice(len(files), 2, p=english / english.sum()), len(ids)]
        style = one + (other - one) * chance.uniform(-0.3, 0.5)
        speed = np.array([chance.uniform(0.85, 1.35)], np.float32)
        (sound,) = session.run(None, {"input_ids": [[0, *ids, 0]], "style": style, "speed": speed})
        wavfile.write(path, 24000, sound.ravel())

    return speak


def piper(models: Path, chance: Generator) -> Speak:
    from piper_tts import PiperVoice, SynthesisConfig

    voices = [PiperVoice.load(path) for path in sorted(models.glob("*.onnx"))]

    def speak(text: str, path: Path) -> None:
        voice = voices[chance.integers(len(voices))]
        manner = SynthesisConfig(length_scale=chance.uniform(0.8, 1.3), noise_w_scale=1.0)
        sound = np.concatenate([part.audio_float_array for part in voice.synthesize(text, manner)])
        wavfile.write(path, voice.config.sample_rate, sound)

    return speak


def flite(models: Path, chance: Generator) -> Speak:
    def speak(text: str, path: Path) -> None:
        voice = chance.choice(["kal16", "awb", "rms", "slt"])
        pace = f"duration_stretch={chance.uniform(0.85, 1.3)}"
        subprocess.run(
            ["flite", "-voice", voice, "--setf", pace, "-t", text, "-o", path], check=True
        )

    return speak


def main() -> None:
    engines = {engine.__name__: engine for engine in (kokoro, piper, flite)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=engines)
    parser.add_argument("models", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sentences", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    chance = np.random.default_rng([given.seed, *given.engine.encode()])
    speak = engines[given.engine](given.models, chance)
    given.corpus.mkdir(exist_ok=True)
    for number, text in enumerate(tqdm(islice(sentences(chance), given.sentences))):
        path = given.corpus / f"{given.engine}-{given.seed}-{number:04}.wav"
        speak(text, path)
        path.with_suffix(".txt").write_text(text)


if __name__ == "__main__":
    main()
