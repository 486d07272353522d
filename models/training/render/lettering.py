"""Text as masks: the ranks of a deck, and the words on backs and clutter."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.render.paint import Array, Rng, pick, resized, trimmed
from training.render.strokes import pen_alphabet

BUILT_IN_FONT = ""  # Aileron, which comes inside Pillow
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


@cache
def _font(path: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(path, FONT_SIZE) if path else ImageFont.load_default(FONT_SIZE)


@cache
def letter(font: str, text: str) -> Array:
    sheet = Image.new("L", (FONT_SIZE * (len(text) + 1), FONT_SIZE * 2))
    ImageDraw.Draw(sheet).text((FONT_SIZE // 3, FONT_SIZE // 4), text, 255, _font(font))
    return trimmed(np.asarray(sheet)).copy()


def _joined(masks: list[Array], gap: int) -> Array:
    height = max(mask.shape[0] for mask in masks)
    padded = [np.pad(mask, ((height - mask.shape[0], 0), (0, gap))) for mask in masks]
    return trimmed(np.hstack(padded))


def word(rng: Rng, font: str, length: int, height: float) -> Array:
    mask = _joined([letter(font, pick(rng, _SIGNS)) for _ in range(length)], 6)
    return resized(mask, mask.shape[1] * height / mask.shape[0] * rng.uniform(0.6, 1), height)


def rank_masks(rng: Rng, font: str, letters: tuple[str, ...], pen_share: float) -> list[Array]:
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
        parts = [letter(font, sign) for sign in text]
        if text == "10" and rng.random() < 0.35:
            parts[0] = resized(letter(font, "I"), rng.uniform(7, 18), parts[1].shape[0])
        mask = trimmed(
            cv2.dilate(
                np.pad(_joined(parts, bolder.shape[1] + int(rng.integers(4, 11))), 3), bolder
            )
        )
        narrow = squeeze * (rng.uniform(0.55, 0.9) if len(text) > 1 else 1)
        return resized(mask, mask.shape[1] * narrow, mask.shape[0])

    masks, hairline = [drawn(text) for text in texts], rng.uniform(0.4, 0.75)
    return [_with_hairlines(mask, hairline) for mask in masks] if engraved else masks


def _with_hairlines(mask: Array, strength: float) -> Array:
    """Level strokes fade to `strength`, and upright ones stay."""
    stems = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((len(mask) // 5, 1), np.uint8))
    return cv2.max(stems, cv2.convertScaleAbs(mask, alpha=strength))
