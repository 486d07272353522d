"""The namer: cuts out each index, upright, and reads its rank and suit."""

import cv2
import numpy as np

from kabal_vision.finder import halved
from kabal_vision.marks import Array

CROP = 48
GLYPH = 15.0  # how high the rank sign is in a crop
GLYPH_ROW = 13.0
INWARD_SHIFT = 7.0  # towards the middle of the card, to take in the nearest big pip
GREATEST_SHEAR = 0.7

# The net's output: logits of ace to king, of a joker and of no index at all, then of the suits.
JOKER, NO_INDEX = 13, 14
RANKS, SUITS = slice(0, 15), slice(15, 19)
OUTPUTS = 19


def cut_indices(frame: Array, marks: Array) -> Array:
    """One upright crop for each mark, from the least detailed copy of the frame that suffices."""
    crops = np.empty((len(marks), CROP, CROP, 3), np.uint8)
    halvings = np.log2(np.maximum(1.25 * marks["glyph"] / GLYPH, 1)).astype(int)
    levels = [frame]
    while len(levels) <= halvings.max(initial=0) and min(levels[-1].shape[:2]) >= 2:
        levels.append(halved(levels[-1]))
    halvings = np.minimum(halvings, len(levels) - 1)
    up = marks["up"]
    shear = np.clip(np.sum(marks["across"] * up, axis=1), -GREATEST_SHEAR, GREATEST_SHEAR)[:, None]
    across = up[:, ::-1] * (-1, 1) * np.sqrt(1 - shear**2) + up * shear
    step = (marks["glyph"] / GLYPH / 2.0**halvings)[:, None]
    column = ((CROP - 1) / 2 - INWARD_SHIFT * marks["side"])[:, None]
    at = (marks["at"] + 0.5) / 2.0 ** halvings[:, None] - 0.5
    origin = at - step * (column * across - GLYPH_ROW * up)
    matrices = np.stack([step * across, -step * up, origin], axis=2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for crop, matrix, level in zip(crops, matrices, halvings, strict=True):
        cv2.warpAffine(levels[level], matrix, (CROP, CROP), crop, flags, cv2.BORDER_REPLICATE)
    return crops
