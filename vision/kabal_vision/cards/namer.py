"""The namer: cuts out each index, upright, and reads its signs."""

import cv2
import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.frames.pixels import Halves

CROP = 48
SHAPE = 2 * CROP, CROP  # the index, and below it the card's end with the index in its left corner
GLYPH = 15.0  # how high the rank sign is in a crop
GLYPH_ROW = 13.0
INWARD_SHIFT = 7.0  # towards the middle of the card, to take in the nearest big pip
GREATEST_SHEAR = 0.7
USUAL_INSET = 0.06  # the most that ordinary decks have
CARD_WIDTH, CARD_LENGTH, CARD_CORNER = 46.0, 64.0, 6.0  # in the crop of the card's end

# What the net tells apart. What a letter or an ink means in this deck is for `signs` to say.
SIGNS = "2 3 4 5 6 7 8 9 10 A E Es 1 J B Kn 11 V Q D 12 K R H 13".split()  # noqa: SIM905
OTHER_ON_COURT, OTHER_SIGN, JOKER, NO_INDEX = range(len(SIGNS), len(SIGNS) + 4)
SHAPES, OTHER_SHAPE = 5, 4  # club, diamond, heart, spade and any other
INKS = ("black", "red", "blue", "green", "yellow")

# The net's output: logits of the rank sign, of each shape in each ink, and of an index that is the
# right way round and one that is mirrored. Then an embedding of the rank sign and one of the suit
# sign, which lie close for equal signs of one deck, whether or not the net knows them.
RANK, SUIT, MIRRORED = slice(0, 29), slice(29, 54), slice(54, 56)
RANK_EMBEDDING, SUIT_EMBEDDING = slice(56, 80), slice(80, 92)
OUTPUTS = 92
EDITION = 4  # goes up with each training, since embeddings are saved and hold for one net only
# The log odds that two signs are equal are SAME_SLOPE * (their cosine - SAME_COSINE).
SAME_SLOPE, SAME_COSINE = 20.0, 0.65


def cut_indices(halves: Halves, marks: Array) -> Array:
    """One upright pair of crops for each mark."""
    crops = np.empty((len(marks), *SHAPE, 3), np.uint8)
    up, side = marks["up"], marks["side"][:, None]
    shear = np.clip(np.sum(marks["across"] * up, axis=1), -GREATEST_SHEAR, GREATEST_SHEAR)[:, None]
    across = up[:, ::-1] * (-1, 1) * np.sqrt(1 - shear**2) + up * shear

    step = marks["glyph"][:, None] / GLYPH
    # The suit sign may lie between the rank and the card's side, and must be in the crops.
    outside = np.maximum(marks["inset"][:, :1] - USUAL_INSET, 0) * marks["width"][:, None]
    column = (CROP - 1) / 2 - np.maximum(INWARD_SHIFT - outside / step, -INWARD_SHIFT) * side
    corner = marks["at"] - step * (column * across - GLYPH_ROW * up)
    _cut(halves, crops[:, :CROP], step * across, -step * up, corner)

    inwards = across * np.where(side < 0, -1, 1) * marks["width"][:, None] / CARD_WIDTH
    downwards = -up * marks["length"][:, None] / CARD_LENGTH
    corner = marks["at"] - CARD_CORNER * (inwards + downwards)
    corner -= inwards * CARD_WIDTH * outside / marks["width"][:, None]
    _cut(halves, crops[:, CROP:], inwards, downwards, corner)
    return crops


def _cut(halves: Halves, crops: Array, right: Array, down: Array, corner: Array) -> None:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrices, scales = np.stack([right, down, corner + 0.5], axis=2), 1 / np.hypot(*down.T)
    for crop, matrix, scale in zip(crops, matrices, scales.tolist(), strict=True):
        level, factor = halves.coarsest(scale)
        within = matrix / factor - (0, 0, 0.5)
        cv2.warpAffine(level, within, (CROP, CROP), crop, flags, cv2.BORDER_REPLICATE)


def chances(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    shares: Array = odds / odds.sum(axis=-1, keepdims=True)
    return shares
