"""Text as masks: the ranks of a deck, and the words on backs and clutter."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.render.paint import Array, Rng, pick, resized, trimmed, warped
from training.render.strokes import pen_alphabet

Font = dict[str, Array]  # a mask for each sign

FONT_SIZE = 72
ENGLISH = ("A", "J", "Q", "K")
NORDIC = (
    ("A", "B", "D", "K"),
    ("E", "B", "D", "K"),
    ("Es", "B", "D", "K"),
    ("Es", "Kn", "D", "K"),
    ("E", "Kn", "D", "K"),
    ("A", "Kn", "D", "K"),
)
_SIGNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
SUIT_SIGNS = "♣♦♥♠"
_NO_SUCH_SIGN = "\U0010fffd"


def rasterised(font: ImageFont.FreeTypeFont | ImageFont.ImageFont) -> Font:
    """Every sign that the renderer uses and the font has."""

    def mask(sign: str) -> Array:
        sheet = Image.new("L", (FONT_SIZE * 2, FONT_SIZE * 2))
        ImageDraw.Draw(sheet).text((FONT_SIZE // 3, FONT_SIZE // 4), sign, 255, font)
        return trimmed(np.asarray(sheet)).copy()

    masks, missing = {sign: mask(sign) for sign in f"{_SIGNS}ns{SUIT_SIGNS}"}, mask(_NO_SUCH_SIGN)
    return {sign: m for sign, m in masks.items() if m.size and not np.array_equal(m, missing)}


@cache
def built_in_font() -> Font:
    """Aileron, which comes inside Pillow."""
    return rasterised(ImageFont.load_default(FONT_SIZE))


def can_print_an_index(font: Font) -> bool:
    """Not with old-style figures, which are of all heights, nor with hairlines alone."""
    if not set(f"{_SIGNS}ns") <= set(font):
        return False
    return bool(len(font["2"]) > 0.85 * len(font["A"]) and font["K"].mean() > 40)


def _joined(masks: list[Array], gap: int) -> Array:
    height = max(mask.shape[0] for mask in masks)
    padded = [np.pad(mask, ((height - mask.shape[0], 0), (0, gap))) for mask in masks]
    return trimmed(np.hstack(padded))


def word(rng: Rng, font: Font, length: int, height: float) -> Array:
    mask = _joined([font[pick(rng, _SIGNS)] for _ in range(length)], 6)
    return resized(mask, mask.shape[1] * height / mask.shape[0] * rng.uniform(0.6, 1), height)


def rank_masks(rng: Rng, font: Font, letters: tuple[str, ...], pen_share: float) -> list[Array]:
    """Ace to king in one hand. `letters` are those of the ace, jack, queen and king."""
    texts = [letters[0], *map(str, range(2, 11)), *letters[1:]]
    pen = pen_alphabet(rng) if rng.random() < pen_share else {}
    squeeze = rng.uniform(0.55, 1.08)
    bolder = np.ones((pick(rng, [1, 1, 1, 2, 3]), pick(rng, [1, 1, 1, 2, 3, 5])), np.uint8)
    # An engraved deck has hairlines, which a camera all but loses beside the stems.
    engraved = rng.random() < 0.3

    def drawn(text: str) -> Array:
        if text in pen:
            return pen[text]
        parts = [font[sign] for sign in text]
        if text == "10" and rng.random() < 0.35:
            parts[0] = resized(font["I"], rng.uniform(7, 18), parts[1].shape[0])
        mask = trimmed(
            cv2.dilate(
                np.pad(_joined(parts, bolder.shape[1] + int(rng.integers(4, 11))), 3), bolder
            )
        )
        narrow = squeeze * (rng.uniform(0.55, 0.9) if len(text) > 1 else 1)
        return resized(mask, mask.shape[1] * narrow, mask.shape[0])

    wobble, hairline = pick(rng, [0, rng.uniform(0, 0.035)]), rng.uniform(0.4, 0.75)
    masks = [warped(rng, drawn(text), wobble) for text in texts]
    return [_with_hairlines(mask, hairline) for mask in masks] if engraved else masks


def _with_hairlines(mask: Array, strength: float) -> Array:
    """Level strokes fade to `strength`, and upright ones stay."""
    stems = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((len(mask) // 5, 1), np.uint8))
    return cv2.max(stems, cv2.convertScaleAbs(mask, alpha=strength))
