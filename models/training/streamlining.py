"""Rewrites the parts of the quantised finder that ONNX Runtime runs slowly.

It keeps bytes with their channels last. Each new part is wrapped in transposes, which it cancels.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, numpy_helper
from onnx.helper import make_node

from training.render.paint import Array

CHANNELS_LAST, CHANNELS_FIRST = [0, 2, 3, 1], [0, 3, 1, 2]
PIXEL_STEP, PIXEL_ZERO = 1 / 64, 128  # as the finder scales its input
GROUP = 4  # pixels
GREATEST_WEIGHT = 63  # seven bits, as in the other layers


class _Chain:
    """Nodes that each take the output of the one before."""

    def __init__(self, graph: GraphProto, start: str, branch: str = "") -> None:
        self._graph, self.end, self._name = graph, start, f"{start}/{branch}"
        self.nodes: list[NodeProto] = []

    def then(self, operation: str, *others: str | Array, **attributes: object) -> "_Chain":
        inputs = [self.end, *map(self._named, others)]
        self.end = f"{self._name}{len(self.nodes)}"
        self.nodes.append(make_node(operation, inputs, [self.end], **attributes))  # type: ignore[arg-type]
        return self

    def reshaped(self, *shape: int) -> "_Chain":
        """A 0 keeps that axis as it is."""
        return self.then("Reshape", np.array(shape, np.int64))

    def replace(self, old: list[NodeProto]) -> None:
        self.nodes[-1].output[0] = old[-1].output[0]
        nodes = list(self._graph.node)
        last = nodes.index(old[-1])
        nodes[last:last] = self.nodes
        del self._graph.node[:]
        self._graph.node.extend(node for node in nodes if node not in old)

    def _named(self, value: str | Array) -> str:
        if isinstance(value, str):
            return value
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(value, name))
        return name


def streamline(file: Path) -> None:
    model = onnx.load(file)
    graph = model.graph
    _first_layer_in_bytes(graph)
    for resize in [node for node in graph.node if node.op_type == "Resize"]:
        _doubling_by_copies(graph, resize)
    _last_layer_as_product(graph)
    used = {name for node in graph.node for name in node.input}
    kept = [constant for constant in graph.initializer if constant.name in used]
    del graph.initializer[:], graph.value_info[:]
    graph.initializer.extend(kept)
    onnx.checker.check_model(model)
    onnx.save(model, file)


def _first_layer_in_bytes(graph: GraphProto) -> None:
    """Three channels are too few for the fast kernel, so four pixels pass for one of twelve."""
    old = [_reader(graph, graph.input[0].name)]
    while old[-1].op_type != "QuantizeLinear":
        old.append(_reader(graph, old[-1].output[0]))
    weights, biases = _constants(graph, next(node for node in old if node.op_type == "Conv"))
    outputs, colours, rows, _ = weights.shape
    # Each group gives two outputs, whose windows start at pixels 3 and 5 of two groups.
    wide = np.zeros((2, outputs, colours, rows, 2 * GROUP), np.float32)
    wide[0, ..., 3:6] = wide[1, ..., 5:8] = weights
    grouped = wide.reshape(-1, colours, rows, 2, GROUP).transpose(0, 4, 1, 2, 3)
    grouped = grouped.reshape(2 * outputs, GROUP * colours, rows, 2)
    steps = np.maximum(abs(grouped).max(axis=(1, 2, 3)), 1e-6) / GREATEST_WEIGHT
    chain = _Chain(graph, graph.input[0].name).reshaped(0, 0, -1, GROUP * colours)
    chain.then("Transpose", perm=CHANNELS_FIRST).then(
        "QLinearConv",
        np.array(PIXEL_STEP, np.float32),
        np.array(PIXEL_ZERO, np.uint8),
        np.round(grouped / steps[:, None, None, None]).astype(np.int8),
        steps,
        np.zeros(len(steps), np.int8),
        *old[-1].input[1:],
        np.round(np.tile(biases, 2) / (steps * PIXEL_STEP)).astype(np.int32),
        strides=[2, 1],
        pads=[1, 1, 1, 0],
    )
    chain.then("Transpose", perm=CHANNELS_LAST).reshaped(0, 0, -1, outputs)
    chain.then("Transpose", perm=CHANNELS_FIRST).replace(old)


def _doubling_by_copies(graph: GraphProto, resize: NodeProto) -> None:
    """Resize moves one byte at a time, where Concat moves whole pixels and rows."""
    unpack, pack = _writer(graph, resize.input[0]), _reader(graph, resize.output[0])
    chain = _Chain(graph, unpack.input[0]).then("Transpose", perm=CHANNELS_LAST)
    size = _Chain(graph, chain.end, "size").then("Shape").then("Mul", np.array([1, 2, 2, 1]))
    chain.nodes += size.nodes
    chain.then("Concat", chain.end, axis=3).then("Concat", chain.end, axis=2)
    chain.then("Reshape", size.end).then("Transpose", perm=CHANNELS_FIRST)
    chain.replace([unpack, resize, pack])


def _last_layer_as_product(graph: GraphProto) -> None:
    """As a convolution, it would have its input rearranged twice."""
    layer = _writer(graph, graph.output[0].name)
    unpack = _writer(graph, layer.input[0])
    weights, biases = _constants(graph, layer)
    chain = _Chain(graph, unpack.input[0]).then("Transpose", perm=CHANNELS_LAST)
    chain.then("DequantizeLinear", *unpack.input[1:]).then("MatMul", weights[:, :, 0, 0].T)
    chain.then("Transpose", perm=CHANNELS_FIRST).then("Add", biases[:, None, None])
    chain.replace([unpack, layer])


def _reader(graph: GraphProto, name: str) -> NodeProto:
    reader: NodeProto = next(node for node in graph.node if name in node.input)
    return reader


def _writer(graph: GraphProto, name: str) -> NodeProto:
    writer: NodeProto = next(node for node in graph.node if name in node.output)
    return writer


def _constants(graph: GraphProto, node: NodeProto) -> list[Array]:
    named = {constant.name: constant for constant in graph.initializer}
    return [numpy_helper.to_array(named[name]) for name in node.input if name in named]
