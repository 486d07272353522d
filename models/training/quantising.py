"""Turns an exported net into one that counts in bytes, which is faster and a third of the size."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationMethod, QuantType, quantize_static
from onnxruntime.quantization.shape_inference import quant_pre_process

from training.render.paint import Array

BATCH = 16
COLOURS = 3


class _Pictures:
    def __init__(self, pictures: Array) -> None:
        self._batches = iter(np.array_split(pictures, max(1, len(pictures) // BATCH)))

    def get_next(self) -> dict[str, Array] | None:
        batch = next(self._batches, None)
        return None if batch is None else {"pictures": batch}


def quantise(source: Path, target: Path, pictures: Array) -> None:
    with tempfile.TemporaryDirectory() as folder:
        prepared = Path(folder) / "prepared.onnx"
        quant_pre_process(source, prepared, skip_symbolic_shape=True)
        quantize_static(
            prepared,
            target,
            _Pictures(pictures),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=_left_alone(onnx.load(prepared).graph),
            per_channel=True,
            # Seven-bit weights, since full ones overflow on processors without VNNI.
            reduce_range=True,
            activation_type=QuantType.QUInt8,
            calibrate_method=CalibrationMethod.MinMax,
        )


def _left_alone(graph: onnx.GraphProto) -> list[str]:
    """The last layer, for its precision, and the first, which is slower in bytes."""
    shapes = {weights.name: weights.dims for weights in graph.initializer}
    layers = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    first = [node for node in layers if shapes[node.input[1]][1] == COLOURS]
    after = [node for node in graph.node if any(node.input[:1] == one.output[:] for one in first)]
    return [node.name for node in (*first, *after, layers[-1])]
