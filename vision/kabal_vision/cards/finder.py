"""The finder: marks every corner index and card end in a frame, whatever the card is."""

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards.marks import MARK, Kind
from kabal_vision.cards.runtime import Net
from kabal_vision.frames.pixels import Halves

# The net's output has one cell for each STRIDE pixels, with these channels. It comes in blocks
# of two by two cells: row and column of the block, then channel, then row and column within it.
STRIDE = 4
HEAT = slice(0, 3)  # a logit for each Kind
OFFSET = slice(3, 5)  # from the middle of the cell to the mark, in cells
UP, ACROSS = slice(5, 7), slice(7, 9)
SIZES = slice(9, 12)  # logarithms of the glyph, width and length over USUAL_SIZES
SIDE, UNCOVERED = 12, 13  # logits
CHANNELS = 14
USUAL_SIZES = np.array([12, 80, 120], np.float32)
SIZE_MULTIPLE = 32

FAINTEST_MARK = 0.12
MOST_MARKS = 600


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def find_marks(net: Net, halves: Halves, box: Array, scale: float, gain: float) -> Array:
    """Look at a part of the frame, resized and brightened. The marks are in the frame's pixels."""
    level, factor = halves.coarsest(scale)
    left, top = np.minimum(box[0] // factor, np.array(level.shape[1::-1]) - 1)
    right, bottom = np.maximum(box[1] // factor, (left + 1, top + 1))
    part = level[top:bottom, left:right]
    extent = factor * np.array(part.shape[1::-1])
    width, height = np.maximum(np.round(extent * scale), 1).astype(int).tolist()
    look = cv2.convertScaleAbs(cv2.resize(part, (width, height)), alpha=gain)
    below, beside = -height % SIZE_MULTIPLE, -width % SIZE_MULTIPLE
    look = cv2.copyMakeBorder(look, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    output = net(look[None])[0]
    if output.shape[1] * STRIDE == len(look) and len(output) == CHANNELS:  # not yet in blocks
        output = output.reshape(CHANNELS, len(look) // 8, 2, -1, 2).transpose(1, 3, 0, 2, 4)
    marks = _decoded(output)
    marks["at"] = (
        (marks["at"] + 0.5) * extent / (width, height) - 0.5 + (factor * left, factor * top)
    )
    for name in ("glyph", "width", "length"):
        marks[name] /= scale
    return marks


def _decoded(output: Array) -> Array:
    blocks = output.reshape(*output.shape[:2], CHANNELS, 2, 2)
    heat = blocks[:, :, HEAT].transpose(2, 0, 3, 1, 4).reshape(len(Kind), 2 * len(blocks), -1)
    highest_near = np.stack([cv2.dilate(heat[kind], np.ones((3, 3), np.uint8)) for kind in Kind])
    faintest = np.log(FAINTEST_MARK / (1 - FAINTEST_MARK))
    peaks = np.flatnonzero((heat == highest_near) & (heat > faintest))
    kinds, rows, columns = np.unravel_index(peaks, heat.shape)
    cells = blocks[rows // 2, columns // 2, :, rows % 2, columns % 2]
    marks = np.zeros(len(cells), MARK)
    marks["kind"], marks["score"] = kinds, sigmoid(heat[kinds, rows, columns])
    marks["at"] = (np.column_stack([columns, rows]) + 0.5 + cells[:, OFFSET]) * STRIDE - 0.5
    for name, channels in (("up", UP), ("across", ACROSS)):
        marks[name] = cells[:, channels] / (np.hypot(*cells[:, channels].T)[:, None] + 1e-6)
    sizes = np.exp(np.clip(cells[:, SIZES], -2, 2)) * USUAL_SIZES
    marks["glyph"], marks["width"], marks["length"] = sizes.T
    marks["side"] = 2 * sigmoid(cells[:, SIDE]) - 1
    marks["uncovered"] = sigmoid(cells[:, UNCOVERED])
    return marks[np.argsort(-marks["score"], kind="stable")[:MOST_MARKS]]
