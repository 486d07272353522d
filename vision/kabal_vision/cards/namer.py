"""The namer: cuts out each index, upright, and reads its rank and suit."""

from collections.abc import Sequence

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import halved

CROP = 48
SHAPE = 2 * CROP, CROP  # the index, and below it the card's end with the index in its left corner
GLYPH = 15.0  # how high the rank sign is in a crop
GLYPH_ROW = 13.0
INWARD_SHIFT = 7.0  # towards the middle of the card, to take in the nearest big pip
GREATEST_SHEAR = 0.7
CARD_WIDTH, CARD_LENGTH, CARD_CORNER = 46.0, 64.0, 6.0  # in the crop of the card's end

# The net's output: logits of ace to king, of a joker and of no index at all, then of the suits,
# then of an index that is the right way round and of one that is mirrored.
JOKER, NO_INDEX = 13, 14
RANKS, SUITS, MIRRORED = slice(0, 15), slice(15, 19), slice(19, 21)
OUTPUTS = 21


def cut_indices(frame: Array, marks: Array, halves: Sequence[Array] = ()) -> Array:
    """One upright pair of crops for each mark. `halves` saves halving the frame again."""
    crops, levels = np.empty((len(marks), *SHAPE, 3), np.uint8), [frame, *halves]
    up, side = marks["up"], marks["side"][:, None]
    shear = np.clip(np.sum(marks["across"] * up, axis=1), -GREATEST_SHEAR, GREATEST_SHEAR)[:, None]
    across = up[:, ::-1] * (-1, 1) * np.sqrt(1 - shear**2) + up * shear

    step = marks["glyph"][:, None] / GLYPH
    column = (CROP - 1) / 2 - INWARD_SHIFT * side
    corner = marks["at"] - step * (column * across - GLYPH_ROW * up)
    _cut(levels, crops[:, :CROP], step * across, -step * up, corner)

    inwards = across * np.where(side < 0, -1, 1) * marks["width"][:, None] / CARD_WIDTH
    downwards = -up * marks["length"][:, None] / CARD_LENGTH
    corner = marks["at"] - CARD_CORNER * (inwards + downwards)
    _cut(levels, crops[:, CROP:], inwards, downwards, corner)
    return crops


def _cut(levels: list[Array], crops: Array, right: Array, down: Array, corner: Array) -> None:
    """Fill each crop from the least detailed copy of the frame that suffices."""
    halvings = np.log2(np.maximum(1.25 * np.hypot(*down.T), 1)).astype(int)
    while len(levels) <= halvings.max(initial=0) and min(levels[-1].shape[:2]) >= 2:
        levels.append(halved(levels[-1]))
    halvings = np.minimum(halvings, len(levels) - 1)
    matrices = np.stack([right, down, corner + 0.5], axis=2) / 2.0 ** halvings[:, None, None]
    matrices[..., 2] -= 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for crop, matrix, level in zip(crops, matrices, halvings, strict=True):
        cv2.warpAffine(levels[level], matrix, (CROP, CROP), crop, flags, cv2.BORDER_REPLICATE)
