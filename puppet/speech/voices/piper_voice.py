"""Piper: a neural voice, which says how long it made each sound."""

import json
import logging
import mmap
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from puppet.downloads import cache_folder
from puppet.errors import PuppetError, cause
from puppet.mpeg4 import Floats
from puppet.plain_paths import plain_path
from puppet.speech.ipa import phones_from_ipa
from puppet.speech.timeline import Phone
from puppet.speech.voices.voice import RATE

if TYPE_CHECKING:
    import piper_tts

_LATE_S = 0.007  # its own times trail the sound
# In onnx.proto, a node's output, name and type are fields 2, 3 and 4. Its one Ceil gives durations.
_CEIL = b"\x22\x04Ceil"
_NODE_END = re.compile(rb"\x12[\x01-\x7f]([ -~]+)(?:\x1a[\x01-\x7f][ -~]+)?\Z")
_GRAPH, _OUTPUT, _NAME = 7, 12, 1


class PiperVoice:
    def __init__(self, model: Path) -> None:
        self._model = model
        try:
            self._voice = _loaded(model)
        except PuppetError:
            raise
        except Exception as error:  # from onnxruntime or json, with no common base
            reason = " ".join(cause(error).split())[:120]
            remedy = ". Delete it, and it is downloaded again" * model.is_relative_to(
                cache_folder()
            )
            raise PuppetError(
                f"{model}: this, or the .onnx.json beside it, is damaged or not a Piper voice"
                f" ({reason}){remedy}"
            ) from error
        self.language = self._voice.config.espeak_voice

    def speak(self, text: str, pace: float) -> tuple[Floats, list[Phone]]:
        from piper_tts import SynthesisConfig

        config = self._voice.config
        manner = SynthesisConfig(length_scale=config.length_scale / pace)
        symbols: list[tuple[float, float, str]] = []
        sounds, done = [np.zeros(0, np.float32)], 0
        try:
            chunks = list(self._voice.synthesize(text, manner, include_alignments=True))
        except ImportError as error:
            raise PuppetError(f"{self._model.name} needs the package {error.name}") from error
        for chunk in chunks:
            assert chunk.phoneme_id_samples is not None
            ends = (done + np.cumsum(chunk.phoneme_id_samples)) / config.sample_rate - _LATE_S
            symbols += self._symbols(chunk.phoneme_ids, ends.tolist(), done / config.sample_rate)
            sounds.append(chunk.audio_float_array)
            done += len(chunk.audio_float_array)
        samples: Floats = np.concatenate(sounds)
        if config.sample_rate != RATE and len(samples):
            from puppet.formats.sound import resampled

            samples = resampled(samples, config.sample_rate, RATE)
        return samples, phones_from_ipa(symbols)

    def _symbols(
        self, ids: list[int], ends: list[float], start: float
    ) -> Iterator[tuple[float, float, str]]:
        """A pad lies between any two symbols, and sounds like the one that follows it."""
        letters = {own[0]: letter for letter, own in self._voice.config.phoneme_id_map.items()}
        for number, end in zip(ids, ends, strict=True):
            if letters[number] != "_":
                yield start, max(end, start), letters[number]
                start = max(end, start)

    def close(self) -> None:
        del self._voice


def _loaded(model: Path) -> piper_tts.PiperVoice:
    """As `piper_tts.PiperVoice.load`, but sooner, and with a say over onnxruntime's threads."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as onnxruntime is imported
    import onnxruntime
    import piper_tts
    from piper_tts.phonemize_espeak import ESPEAK_DATA_DIR

    logging.getLogger("piper_tts").setLevel(logging.ERROR)  # it logs each sound that it lacks
    config = piper_tts.PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    with model.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as stored:
        network = b"".join([stored, _durations_output(stored)])
    options = onnxruntime.SessionOptions()
    # Optimising the graph takes as long as saying two sentences, and makes them no quicker.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # no two sentences have the same length
    # Threads that spin while they wait take the cores from the window, and from each other.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    onnxruntime.set_seed(0)  # so that the same script is said the same way each time
    session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    return piper_tts.PiperVoice(session, config, Path(plain_path(ESPEAK_DATA_DIR)))


def _durations_output(network: mmap.mmap) -> bytes:
    """Return what to append to a model so that it also gives each sound's duration.

    Protobuf merges a message that is appended to another. That spares importing onnx, which takes
    as long as all the rest of saying a line.
    """
    end = network.find(_CEIL)
    if end < 0 or not (node := _NODE_END.search(network[max(end - 200, 0) : end])):
        raise ValueError("it does not give the times of its sounds")
    name = _field(_NAME, node[1])
    # As the last of a graph's outputs, where Piper's own tool has added it.
    output = _field(_OUTPUT, name)
    return b"" if output in network[-4096:] else _field(_GRAPH, output)


def _field(number: int, content: bytes) -> bytes:
    return bytes([number << 3 | 2, len(content)]) + content
