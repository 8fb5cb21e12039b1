"""A TFLite network as plain data, which can be cut up, changed and written out again."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

_NUMBERS = {
    schema.TensorType.FLOAT32: np.float32,
    schema.TensorType.FLOAT16: np.float16,
    schema.TensorType.INT32: np.int32,
}


@dataclass(frozen=True)
class Graph:
    """Tensors go by number. Pictures are 1 x height x width x channels."""

    codes: list[Any]
    steps: list[Any]  # in order, each with one output
    shapes: dict[int, tuple[int, ...]]  # of the tensors that the steps pass on
    weights: dict[int, np.ndarray]
    outputs: list[int]

    def steps_of(self, kind: str) -> list[Any]:
        code = getattr(schema.BuiltinOperator, kind)
        return [step for step in self.steps if self.codes[step.opcodeIndex].builtinCode == code]


def read_graph(content: bytes) -> Graph:
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    stored = model.subgraphs[0]
    graph = Graph(model.operatorCodes, stored.operators, {}, {}, list(stored.outputs))
    for number, tensor in enumerate(stored.tensors):
        data = model.buffers[tensor.buffer].data
        if data is None:
            graph.shapes[number] = tuple(tensor.shape)
        else:
            graph.weights[number] = data.view(_NUMBERS[tensor.type]).reshape(tensor.shape)
    # Weights are stored as half floats, and widened by steps of their own.
    for step in graph.steps_of("DEQUANTIZE"):
        graph.weights[step.outputs[0]] = graph.weights.pop(step.inputs[0]).astype(np.float32)
        del graph.shapes[step.outputs[0]]
    return replace(graph, steps=[step for step in graph.steps if step.outputs[0] in graph.shapes])


def write_graph(graph: Graph) -> bytes:
    model: Any = schema.ModelT()  # the annotations allow only lists, which pack slowly
    written: Any = schema.SubGraphT()
    model.version, model.operatorCodes, model.subgraphs = 3, graph.codes, [written]
    model.buffers, written.tensors = [schema.BufferT()], []  # buffer 0 is always the empty one
    used = dict.fromkeys(n for step in graph.steps for n in (*step.inputs, *step.outputs))
    place = {number: index for index, number in enumerate(used)}
    for number in used:
        tensor: Any = schema.TensorT()
        if (values := graph.weights.get(number)) is None:
            tensor.shape = list(graph.shapes[number])
        else:
            tensor.shape, tensor.buffer = list(values.shape), len(model.buffers)
            tensor.type = next(code for code, kind in _NUMBERS.items() if kind == values.dtype)
            model.buffers.append(schema.BufferT())
            model.buffers[-1].data = values.ravel().view(np.uint8)
        written.tensors.append(tensor)
    written.operators = [copy.copy(step) for step in graph.steps]
    for step in written.operators:
        step.inputs, step.outputs = [place[n] for n in step.inputs], [place[step.outputs[0]]]
    written.inputs, written.outputs = [0], [place[number] for number in graph.outputs]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def split(graph: Graph, width: int) -> tuple[Graph, Graph]:
    """Cut a network after its first residual block that gives a picture of this width."""
    seam = next(s for s in graph.steps_of("ADD") if graph.shapes[s.outputs[0]][2] == width)
    count = graph.steps.index(seam) + 1
    before = replace(graph, steps=graph.steps[:count], outputs=[seam.outputs[0]])
    return before, replace(graph, steps=graph.steps[count:])


def for_pictures_of(graph: Graph, height: int, width: int) -> Graph:
    """Fit a network of convolutions alone to an input of another size."""
    _, old_height, old_width, _ = graph.shapes[graph.steps[0].inputs[0]]
    shapes: dict[int, tuple[int, ...]] = {
        number: (1, shape[1] * height // old_height, shape[2] * width // old_width, shape[3])
        for number, shape in graph.shapes.items()
        if len(shape) == 4
    }
    return replace(graph, shapes=shapes)


def with_output_mixed(graph: Graph, mixing: np.ndarray) -> Graph:
    """Fold a matrix into the convolution that gives the first output."""
    last = next(step for step in graph.steps if step.outputs[0] == graph.outputs[0])
    weights = {n: np.tensordot(mixing, graph.weights[n], 1) for n in last.inputs[1:]}
    shape = {graph.outputs[0]: (1, 1, 1, len(mixing))}
    return replace(graph, shapes=graph.shapes | shape, weights=graph.weights | weights)


def with_row_slopes(graph: Graph) -> Graph:
    """Give the same numbers about a fifth sooner.

    LiteRT applies a PReLU's slopes with one call for each pixel, and early layers have many
    pixels of few channels. Slopes repeated along a whole row need one call for each row.
    """
    rows = {
        slopes: np.tile(graph.weights[slopes], (1, graph.shapes[picture][2], 1))
        for picture, slopes in (step.inputs for step in graph.steps_of("PRELU"))
    }
    return replace(graph, weights=graph.weights | rows)
