"""The finder: marks every corner index and card end in a frame, whatever the card is."""

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards.marks import MARK, ON_HAND, MarkKind
from kabal_vision.cards.runtime import OnnxNet
from kabal_vision.frames.pixels import Halves, projected

# The net's output has one cell for each STRIDE pixels, with these channels.
STRIDE = 4
HEAT = slice(0, 3)  # a logit for each MarkKind
OFFSET = slice(3, 5)  # from the middle of the cell to the mark, in cells
UP, ACROSS = slice(5, 7), slice(7, 9)
SIZES = slice(9, 12)  # logarithms of the glyph, width and length over USUAL_SIZES
SIDE, UNCOVERED = 12, 13  # logits
INSET, INSET_UNIT = slice(14, 16), 0.1
# Logits of the cell's showing a hand or its sleeve, and a card that is being carried.
MASKS, HAND, CARRIED = slice(16, 18), 16, 17
CHANNELS = 18
USUAL_SIZES = np.array([12, 80, 120], np.float32)
SIZE_MULTIPLE = 32

FAINTEST_MARK = 0.12
MOST_MARKS = np.array([450, 200, 250])  # of each MarkKind. Two decks side by side have fewer.
HAND_GRID = 7  # cells between the marks on a hand, which is about a third of a card


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def find_marks(net: OnnxNet, halves: Halves, box: Array, view: Array, gain: float) -> Array:
    """Look at a part of the frame, brightened, through `view`: a scaling or any homography.

    The marks come back in the frame's own pixels.
    """
    look, back = halves.seen_through(view, box)
    look = cv2.convertScaleAbs(look, alpha=gain)
    below, beside = (-side % SIZE_MULTIPLE for side in look.shape[:2])
    look = cv2.copyMakeBorder(look, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    marks = _decoded(net(look[None])[0])
    at = projected(back, marks["at"])
    for way, sizes in (("up", ("glyph", "length")), ("across", ("width",))):
        steps = projected(back, marks["at"] + marks[way]) - at
        grown = np.hypot(*steps.T) + 1e-9
        marks[way] = steps / grown[:, None]
        for size in sizes:
            marks[size] *= grown
    marks["at"] = at
    return marks


def clearest(marks: Array) -> Array:
    """Their numbers, in order, and only so many of a kind. A speckled table gives thousands."""
    order = np.argsort(-marks["score"], kind="stable")
    is_of_kind = marks["kind"][order, None] == np.arange(len(MarkKind))
    kept: Array = order[(is_of_kind & (is_of_kind.cumsum(axis=0) <= MOST_MARKS)).any(axis=1)]
    return kept


def _decoded(output: Array) -> Array:
    heat = output[HEAT]
    highest_near = np.stack(
        [cv2.dilate(heat[kind], np.ones((3, 3), np.uint8)) for kind in MarkKind]
    )
    faintest = np.log(FAINTEST_MARK / (1 - FAINTEST_MARK))
    peaks = np.flatnonzero((heat == highest_near) & (heat > faintest))
    kinds, rows, columns = np.unravel_index(peaks, heat.shape)
    cells = output[:, rows, columns].T
    marks = np.zeros(len(cells), MARK)
    marks["kind"], marks["score"] = kinds, sigmoid(heat[kinds, rows, columns])
    marks["at"] = (np.column_stack([columns, rows]) + 0.5 + cells[:, OFFSET]) * STRIDE - 0.5
    for name, channels in (("up", UP), ("across", ACROSS)):
        marks[name] = cells[:, channels] / (np.hypot(*cells[:, channels].T)[:, None] + 1e-6)
    sizes = np.exp(np.clip(cells[:, SIZES], -2, 2)) * USUAL_SIZES
    marks["glyph"], marks["width"], marks["length"] = sizes.T
    marks["side"] = 2 * sigmoid(cells[:, SIDE]) - 1
    marks["uncovered"] = sigmoid(cells[:, UNCOVERED])
    marks["inset"], marks["carried"] = cells[:, INSET] * INSET_UNIT, sigmoid(cells[:, CARRIED])
    marks = marks[clearest(marks)]
    rows, columns = np.nonzero(
        cv2.blur(output[HAND], (HAND_GRID,) * 2)[::HAND_GRID, ::HAND_GRID] > 0
    )
    hands = np.zeros(len(rows), MARK)
    hands["kind"], hands["at"] = ON_HAND, np.column_stack([columns, rows]) * HAND_GRID * STRIDE
    return np.concatenate([marks, hands])
