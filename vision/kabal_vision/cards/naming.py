"""Puts the finder's indices to the quick namer, and those that it doubts to the careful one."""

from pathlib import Path

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards import namer
from kabal_vision.cards.marks import CLEAR_MARK, MarkKind
from kabal_vision.cards.runtime import OnnxNet
from kabal_vision.frames.pixels import Halves

# A reading less certain than this is put to the careful namer too, which takes four times as long.
CLEAR_NAME, CAREFUL_SHARE = 0.98, 0.7
# A speckled table gives hundreds of marks, and the runtime keeps the memory of its largest batch.
BATCH, MOST_UNCLEAR = 64, 100


class Namers:
    def __init__(self, models: Path, threads: int) -> None:
        self._quick = OnnxNet(models / "namer.onnx", threads)
        self._careful = OnnxNet(models / "careful_namer.onnx", threads)

    def named(self, halves: Halves, marks: Array) -> tuple[Array, Array]:
        """The indices and their outputs, less the faint ones that the namer says are none."""
        indices = marks[marks["kind"] == MarkKind.INDEX]
        outputs = _outputs(self._quick, halves, indices)
        kept = (_as_no_index(outputs) < CLEAR_NAME) | (indices["score"] > CLEAR_MARK)
        return indices[kept], outputs[kept]

    def made_clearer(self, halves: Halves, indices: Array, outputs: Array) -> Array:
        signs, suits = (namer.chances(outputs[:, head]) for head in (namer.RANK, namer.SUIT))
        shapes = suits.reshape(-1, namer.SHAPES, len(namer.INKS)).sum(axis=2)
        unclear = signs.max(axis=1) * shapes.max(axis=1) < CLEAR_NAME
        unclear &= unclear.cumsum() <= MOST_UNCLEAR  # the marks come clearest first
        careful = _outputs(self._careful, halves, indices[unclear])
        outputs[unclear] += CAREFUL_SHARE * (careful - outputs[unclear])
        return outputs


def plain_indices(indices: Array, outputs: Array) -> Array:
    """Those that the finder and the namer are both sure of. A cloth seldom fools the two."""
    is_clear = indices["score"] > CLEAR_MARK
    plain: Array = indices[is_clear & (_as_no_index(outputs) < 1 - CLEAR_NAME)]
    return plain


def _outputs(net: OnnxNet, halves: Halves, indices: Array) -> Array:
    if not len(indices):
        return np.zeros((0, namer.OUTPUTS), np.float32)
    crops = namer.cut_indices(halves, indices)
    return np.concatenate([net(crops[n : n + BATCH]) for n in range(0, len(crops), BATCH)])


def _as_no_index(outputs: Array) -> Array:
    return namer.chances(outputs[:, namer.RANK])[:, namer.NO_INDEX]
