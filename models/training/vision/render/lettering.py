"""Text as masks: the ranks of a deck, and the words on backs and clutter."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.vision.render.paint import Array, Rng, pick, resized, stamp, trimmed, warped
from training.vision.render.strokes import invented_sign, pen_alphabet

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
FRENCH, DUTCH = ("1", "V", "D", "R"), ("A", "B", "V", "H")
FOREIGN = (FRENCH, FRENCH, ("A", "V", "D", "R"), DUTCH, DUTCH, ("1", "11", "12", "13"))
# Training never draws these decks' strange letters, so that they can measure the unknown.
RUSSIAN, POLISH = ("Т", "В", "Д", "К"), ("A", "W", "D", "K")  # noqa: RUF001
INVENTED = "?"  # stands for a sign that is made up for one deck
STRANGE_LETTERS = "CFGLMNPSUXYZacdefhkmrxyБГЖЗИЛПФЦЧШЭЮЯΓΘΛΞΠΣΦΨΩÞÆ§&¥£#%@"  # noqa: RUF001
_SIGNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
SUIT_SIGNS = "♣♦♥♠"
_NO_SUCH_SIGN = "\U0010fffd"


def rasterised(font: ImageFont.FreeTypeFont | ImageFont.ImageFont) -> Font:
    """Every sign that the renderer uses and the font has."""

    def mask(sign: str) -> Array:
        sheet = Image.new("L", (FONT_SIZE * 2, FONT_SIZE * 2))
        ImageDraw.Draw(sheet).text((FONT_SIZE // 3, FONT_SIZE // 4), sign, 255, font)
        return trimmed(np.asarray(sheet)).copy()

    signs = f"{_SIGNS}ns{SUIT_SIGNS}{STRANGE_LETTERS}{''.join(RUSSIAN)}"
    masks, missing = {sign: mask(sign) for sign in signs}, mask(_NO_SUCH_SIGN)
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


def joined(masks: list[Array], gap: int) -> Array:
    height = max(mask.shape[0] for mask in masks)
    padded = [cv2.copyMakeBorder(m, height - len(m), 0, 0, gap, cv2.BORDER_CONSTANT) for m in masks]
    return trimmed(np.hstack(padded))


def word(rng: Rng, font: Font, length: int, height: float) -> Array:
    mask = joined([font[pick(rng, _SIGNS)] for _ in range(length)], 6)
    return resized(mask, mask.shape[1] * height / mask.shape[0] * rng.uniform(0.6, 1), height)


def rank_texts(letters: tuple[str, ...]) -> list[str]:
    """Ace to king. `letters` are those of the ace, jack, queen and king."""
    return [letters[0], *map(str, range(2, 11)), *letters[1:]]


def rank_masks(rng: Rng, font: Font, letters: tuple[str, ...], pen_share: float) -> list[Array]:
    """Ace to king in one hand."""
    texts = rank_texts(letters)
    strange = [sign for sign in STRANGE_LETTERS if sign in font]
    pen = pen_alphabet(rng) if rng.random() < pen_share else {}
    squeeze = rng.uniform(0.55, 1.08)
    bolder = np.ones((pick(rng, [1, 1, 1, 2, 3]), pick(rng, [1, 1, 1, 2, 3, 5])), np.uint8)
    # An engraved deck has hairlines, which a camera all but loses beside the stems.
    engraved = rng.random() < 0.3

    def drawn(text: str) -> Array:
        if text in pen:
            return pen[text]
        if text == INVENTED:
            if rng.random() < 0.35:
                return invented_sign(rng)
            letter = font[strange.pop(rng.integers(len(strange)))]
            height = len(font["K"])
            return resized(letter, squeeze * letter.shape[1] * height / len(letter), height)
        if text.isalpha() and len(text) > 1 and rng.random() < 0.3:
            text = text.upper()
        parts = [font[sign] for sign in text]
        if text == "10" and rng.random() < 0.35:
            parts[0] = resized(font["I"], rng.uniform(7, 18), parts[1].shape[0])
        mask = trimmed(
            cv2.dilate(np.pad(joined(parts, bolder.shape[1] + int(rng.integers(4, 11))), 3), bolder)
        )
        narrow = squeeze * (rng.uniform(0.55, 0.9) if len(text) > 1 else 1)
        return resized(mask, mask.shape[1] * narrow, mask.shape[0])

    wobble, hairline = pick(rng, [0, rng.uniform(0, 0.035)]), rng.uniform(0.4, 0.75)
    masks = [warped(rng, drawn(text), wobble) for text in texts]
    return [_with_hairlines(mask, hairline) for mask in masks] if engraved else masks


def stacked_ten(rng: Rng, font: Font, height: int) -> Array:
    """A 1 above a 0, together somewhat higher than the other ranks. They may touch."""
    half, width = height * rng.uniform(0.5, 0.8), round(height * rng.uniform(0.45, 0.75))
    one = font[pick(rng, "1I")]
    one = resized(one, min(one.shape[1] * half / len(one) * 1.3, width), half)
    mask = np.zeros((round(half * rng.uniform(1.9, 2.15)), width), np.uint8)
    stamp(mask, one, width / 2, half / 2)
    stamp(mask, resized(font["0"], width, half), width / 2, len(mask) - half / 2)
    return cv2.dilate(mask, np.ones((int(rng.integers(1, 4)),) * 2, np.uint8))


def decorated(rng: Rng, masks: list[Array]) -> list[Array]:
    """All in one manner: leaning, hollow, shadowed, or with curls at the ends of the strokes."""
    manner, lean = rng.integers(4), rng.uniform(-0.1, 0.25)

    def of(mask: Array) -> Array:
        size = len(mask)
        mask = np.pad(mask, size // 3)
        if manner == 0:
            shear = np.array([[1, -lean, lean * len(mask) / 2], [0, 1, 0]])
            mask = cv2.warpAffine(mask, shear, mask.shape[::-1])
        elif manner == 1:
            mask = cv2.subtract(cv2.dilate(mask, np.ones((9, 9), np.uint8)), mask // 4 * 3)
        elif manner == 2:
            mask = cv2.max(mask, np.roll(mask, (size // 14, size // 12), (0, 1)) // 2)
        else:
            rows, columns = np.nonzero(mask > min(127, mask.max() - 1))
            for way in rng.normal(size=(3, 2)):
                tip = np.argmax(way[0] * rows + way[1] * columns)
                at, radius = (int(columns[tip]), int(rows[tip])), size // int(rng.integers(7, 14))
                cv2.ellipse(mask, at, (radius, radius), rng.uniform(0, 360), 0, 260, 255, 3)
        return trimmed(mask)

    return [of(mask) for mask in masks]


def _with_hairlines(mask: Array, strength: float) -> Array:
    """Level strokes fade to `strength`, and upright ones stay."""
    stems = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((len(mask) // 5, 1), np.uint8))
    return cv2.max(stems, cv2.convertScaleAbs(mask, alpha=strength))
