"""Draws the cards found, and an arrow for the move, on the photograph."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kabal.hints import Hint
from kabal.reading import Note
from kabal_engine.cards import RANKS, Card
from kabal_engine.following.evidence import SURE
from kabal_vision.arrays import Array
from kabal_vision.cards.naming import NamedCard
from kabal_vision.frames.pixels import scaled
from kabal_vision.sight import Sight

SMALLEST, LARGEST = 1000, 1920  # pixels along the longer side
# Blue, green, red
RED, BLACK, WHITE = (35, 30, 200), (25, 25, 25), (255, 255, 255)
READ, DOUBTED, ARROW = (225, 250, 215), (110, 215, 255), (0, 165, 255)

# The font that comes with Pillow has English letters only.
_SPELLED_OUT = str.maketrans(
    {"æ": "ae", "ø": "oe", "å": "aa", "Æ": "Ae", "Ø": "Oe", "Å": "Aa", "é": "e"}
)

# Each suit as discs (x, y, radius) and polygons, in a box from -1 to 1.
_STEM = [(0.0, 0.0), (0.35, 1.0), (-0.35, 1.0)]
_SUITS: dict[str, tuple[list[tuple[float, ...]], list[list[tuple[float, float]]]]] = {
    "C": ([(0, -0.55, 0.42), (-0.52, 0.2, 0.42), (0.52, 0.2, 0.42), (0, 0, 0.25)], [_STEM]),
    "D": ([], [[(0, -1), (0.75, 0), (0, 1), (-0.75, 0)]]),
    "H": (
        [(-0.44, -0.4, 0.48), (0.44, -0.4, 0.48)],
        [[(-0.85, -0.15), (0, -0.4), (0.85, -0.15), (0, 1)]],
    ),
    "S": (
        [(-0.42, 0.25, 0.42), (0.42, 0.25, 0.42)],
        [[(-0.77, 0), (0, -1), (0.77, 0), (0, 0.3)], _STEM],
    ),
}


def caption(hint: Hint | None, notes: Sequence[Note]) -> str:
    texts = [note.text for note in notes[:2]]
    return " ".join([hint.text, *texts] if hint else texts)


def annotated(picture: Array, sight: Sight | None, hint: Hint | None, caption: str) -> Array:
    if sight and sight.is_mirrored:
        picture = cv2.flip(picture, 1)
    scale = float(np.clip(max(picture.shape), SMALLEST, LARGEST) / max(picture.shape))
    canvas = scaled(
        picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
    )
    if sight and sight.cards:
        width = scale * float(np.median([named.face.indices["width"][0] for named in sight.cards]))
        if hint and hint.moves:
            rings, arrow = sight.pointing(hint.moves[0])
            for ring in rings:
                _ring(canvas, ring * scale, width)
            if arrow:
                _arrow(canvas, arrow[0] * scale, arrow[1] * scale, width)
        for named in sight.cards:
            _label(canvas, named, scale, width)
    return np.vstack([canvas, _banner(caption, canvas.shape[1], max(canvas.shape) // 48)])


def _pixel(point: Array) -> tuple[int, int]:
    return round(point[0]), round(point[1])


def _label(canvas: Array, named: NamedCard, scale: float, width: float) -> None:
    card, doubted = named.card, named.confidence < SURE
    text = RANKS[card.rank - 1].replace("T", "10") + "?" * doubted
    size, ink = max(7.0, 0.1 * width), RED if card.is_red else BLACK
    font = cv2.FONT_HERSHEY_DUPLEX
    font_scale = cv2.getFontScaleFromHeight(font, round(1.8 * size))
    (text_width, text_height), _ = cv2.getTextSize(text, font, font_scale, 1)
    middle, half = named.face.showing * scale, np.array([text_width / 2 + 1.3 * size, 1.2 * size])
    corners = _pixel(middle - half), _pixel(middle + half)
    cv2.rectangle(canvas, *corners, DOUBTED if doubted else READ, cv2.FILLED)
    cv2.rectangle(canvas, *corners, BLACK)
    start = middle + np.array([0.3 * size - half[0], 0.4 * text_height])
    cv2.putText(canvas, text, _pixel(start), font, font_scale, ink, 1, cv2.LINE_AA)
    _suit(canvas, card, middle + np.array([half[0] - 1.15 * size, 0]), 0.85 * size, ink)


def _suit(canvas: Array, card: Card, middle: Array, size: float, ink: tuple[int, ...]) -> None:
    discs, polygons = _SUITS[card.suit]
    ring = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 16)])
    for shape in [*map(np.array, polygons), *(ring * radius + (x, y) for x, y, radius in discs)]:
        sixteenths = ((middle + shape * size) * 16).astype(np.int32)
        cv2.fillPoly(canvas, [sixteenths], ink, cv2.LINE_AA, shift=4)


def _ring(canvas: Array, middle: Array, width: float) -> None:
    for paint, weight in ((BLACK, 0.13), (ARROW, 0.08)):
        thickness = max(2, round(weight * width))
        cv2.circle(canvas, _pixel(middle), round(0.55 * width), paint, thickness, cv2.LINE_AA)


def _arrow(canvas: Array, start: Array, end: Array, width: float) -> None:
    """A bowed arrow, which passes beside the cards of a row and not along them."""
    sideways = (end - start)[::-1] * (1, -1)
    bow = (start + end) / 2 + 0.25 * sideways * (1 if sideways[1] >= 0 else -1)
    t = np.linspace(0, 1, 40)[:, None]
    curve = (1 - t) ** 2 * start + 2 * t * (1 - t) * bow + t**2 * end
    distance = np.hypot(*(curve - end).T)
    shaft = curve[distance > min(0.36 * width, distance[0] / 2)]
    if not len(shaft):
        return
    barb = 0.55 * (end - shaft[-1])[::-1] * (1, -1)
    head = np.array([end, shaft[-1] + barb, shaft[-1] - barb]).astype(np.int32)
    for paint, extra in ((BLACK, max(4, round(0.05 * width))), (ARROW, 0)):
        weight = max(3, round(0.09 * width)) + extra
        cv2.polylines(canvas, [shaft.astype(np.int32)], False, paint, weight, cv2.LINE_AA)
        cv2.polylines(canvas, [head], True, paint, 1 + extra, cv2.LINE_AA)
        cv2.fillPoly(canvas, [head], paint, cv2.LINE_AA)


@lru_cache(maxsize=4)
def _banner(caption: str, width: int, size: int) -> Array:
    lines = textwrap.wrap(caption.translate(_SPELLED_OUT), max(10, round(2 * width / size) - 5))
    banner = Image.new("RGB", (width, round(size * (1.35 * max(len(lines), 2) + 1))), BLACK)
    font = ImageFont.load_default(size)
    middle = banner.width / 2, banner.height / 2
    ImageDraw.Draw(banner).multiline_text(
        middle, "\n".join(lines), WHITE, font, "mm", size / 3, "center"
    )
    return np.asarray(banner)
