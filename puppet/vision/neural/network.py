"""One TFLite network from the model bundle, run on one thread."""

import zipfile
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from puppet.quiet import without_stderr


def read_network(bundle: Path, name: str) -> bytes:
    with zipfile.ZipFile(bundle) as archive:
        return archive.read(f"{name}.tflite")


class Network:
    def __init__(self, content: bytes) -> None:
        with without_stderr():  # LiteRT announces its CPU delegate
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.tensor(self._interpreter.get_input_details()[0]["index"])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def input(self) -> NDArray[np.float32]:
        """Return the input to fill in place. LiteRT refuses to run while anything holds it."""
        return self._input()[0]

    def run(self) -> list[NDArray[np.float32]]:
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index) for index in self._outputs]
