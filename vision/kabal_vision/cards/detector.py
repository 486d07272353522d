"""Runs both nets over a frame: once to find the table and its scale, once more to see it well."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import kabal_models
from kabal_vision.arrays import Array
from kabal_vision.cards import namer
from kabal_vision.cards.finder import find_marks
from kabal_vision.cards.marks import MARK, Kind
from kabal_vision.cards.runtime import Net
from kabal_vision.frames.pixels import halved

FIRST_LOOKS = (560, 960, 280, 1600)  # the frame's longer side in pixels, tried until cards show
BEST_WIDTH = 78.0  # of a card, in the pixels that the finder is given
LEAST_WIDTH = 30.0  # where cards are narrower than this, it may miss whole piles
MOST_PIXELS = 2_500_000
MARGIN = 2.2  # in card widths, around what the first look found
CLEAR_MARK = 0.4
ENOUGH_MARKS = 4
MIRRORED_SHARE = 0.4  # of the indices, since an A or an 8 looks the same either way
# A reading less certain than this is repeated on other crops, and the results averaged.
CLEAR_NAME = 0.97
OTHER_CROPS = ((0.88, 0.0), (1.14, 0.0), (1.0, 0.1), (1.0, -0.1))  # size, and shift upwards
# A speckled table gives hundreds of marks, and the runtime keeps the memory of its largest batch.
BATCH, MOST_RECUT = 64, 100


@dataclass(frozen=True)
class Detections:
    """Every mark in a frame. The other arrays have one row for each of `indices`."""

    indices: Array
    ends: Array
    ranks: Array  # chances of ace to king, of a joker, and of no index at all
    suits: Array
    is_mirrored: bool = False  # then the marks are those of the frame flipped


class Detector:
    def __init__(self, models: Path = kabal_models.FOLDER, threads: int = 0) -> None:
        self._finder = Net(models / "finder.onnx", threads)
        self._namer = Net(models / "namer.onnx", threads)

    def look(self, frame: Array, *, was_mirrored: bool = False) -> Detections:
        """`was_mirrored` is only a guess, which saves a second try when it is right."""
        for is_mirrored in (was_mirrored, not was_mirrored):
            upright = cv2.flip(frame, 1) if is_mirrored else frame
            levels = _with_halves(upright)
            marks = self._find(levels)
            indices = marks[marks["kind"] == Kind.INDEX]
            logits = self._logits(levels, indices)
            if not _look_mirrored(logits[indices["score"] > CLEAR_MARK]):
                break
        ranks, suits = self._name(levels, indices, logits)
        return Detections(indices, marks[marks["kind"] != Kind.INDEX], ranks, suits, is_mirrored)

    def _logits(self, levels: list[Array], indices: Array) -> Array:
        if not len(indices):
            return np.zeros((0, namer.OUTPUTS), np.float32)
        crops = namer.cut_indices(levels[0], indices, levels[1:])
        starts = range(0, len(crops), BATCH)
        return np.concatenate([self._namer(crops[n : n + BATCH]) for n in starts])

    def _find(self, levels: list[Array]) -> Array:
        frame, clear, width = levels[0], np.zeros(0, MARK), 0.0
        for side in FIRST_LOOKS:
            scale = side / max(frame.shape)
            marks = find_marks(self._finder, frame, scale, levels[1:])
            if np.sum(marks["score"] > CLEAR_MARK) > len(clear):
                clear = marks[marks["score"] > CLEAR_MARK]
                likely = marks[marks["score"] > CLEAR_MARK / 2]
                width = float(np.median(clear["width"]))
            if len(clear) >= ENOUGH_MARKS and width * scale >= LEAST_WIDTH:
                break
        if not len(clear):
            return clear
        corner = np.maximum(likely["at"].min(axis=0) - MARGIN * width, 0).astype(int)
        right, bottom = (likely["at"].max(axis=0) + MARGIN * width + 1).astype(int)
        region = frame[corner[1] : bottom, corner[0] : right]
        if not region.size:
            return clear[:0]
        scale = min(BEST_WIDTH / width, (MOST_PIXELS / region[..., 0].size) ** 0.5)
        marks = find_marks(self._finder, region, scale)
        marks["at"] += corner
        return marks

    def _name(self, levels: list[Array], indices: Array, logits: Array) -> tuple[Array, Array]:
        ranks, suits = _chances(logits)
        unclear = ranks.max(axis=1) * suits.max(axis=1) < CLEAR_NAME
        unclear &= (ranks[:, namer.NO_INDEX] < CLEAR_NAME) | (indices["score"] > CLEAR_MARK)
        unclear &= unclear.cumsum() <= MOST_RECUT  # the marks come clearest first
        if unclear.any():
            again = np.concatenate([_recut(indices[unclear], *crop) for crop in OTHER_CROPS])
            others = self._logits(levels, again)
            logits[unclear] += others.reshape(len(OTHER_CROPS), -1, namer.OUTPUTS).sum(axis=0)
            logits[unclear] /= 1 + len(OTHER_CROPS)
        return _chances(logits)


def _with_halves(frame: Array) -> list[Array]:
    """The frame, then halved again and again for as long as the first look would do that."""
    levels = [frame]
    while max(levels[-1].shape) >= 1.5 * FIRST_LOOKS[0] and min(levels[-1].shape[:2]) >= 2:
        levels.append(halved(levels[-1]))
    return levels


def _look_mirrored(logits: Array) -> bool:
    plain, mirrored = logits[:, namer.MIRRORED].T
    return bool(len(logits) and np.mean(mirrored > plain) > MIRRORED_SHARE)


def _recut(indices: Array, size: float, shift: float) -> Array:
    indices = indices.copy()
    indices["at"] += shift * indices["glyph"][:, None] * indices["up"]
    indices["glyph"] *= size
    return indices


def _chances(logits: Array) -> tuple[Array, Array]:
    odds = np.exp(np.clip(logits.astype(np.float64), -50, 50))
    ranks, suits = odds[:, namer.RANKS], odds[:, namer.SUITS]
    return ranks / ranks.sum(axis=1, keepdims=True), suits / suits.sum(axis=1, keepdims=True)
