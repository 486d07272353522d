"""Puts a deck, a layout, a table and a camera together, and labels the result."""

from collections.abc import Sequence

import cv2
import numpy as np

from kabal_vision.cards.marks import MARK, Kind
from training.render.assets import Assets
from training.render.camera import View, photographed, rotation
from training.render.deck import BACK, Deck
from training.render.layouts import Placement, any_layout
from training.render.paint import Array, Rng, inked, log_uniform, pick, rounded_mask
from training.render.tables import any_table, with_hand

# A mark as the finder should give it, with the card's face and the share of the mark that shows.
LABEL = np.dtype([*MARK.descr, ("face", "i2"), ("visible", "f4")])
OVERSAMPLING = 1.35
NOBODY = -1

_GLYPH_GRID = np.array([(x, y) for x in (-0.25, 0, 0.25) for y in np.linspace(-0.45, 0.45, 6)])
_END_GRID = np.array([(x, 0.035) for x in np.linspace(-0.4, 0.4, 9)])
_CARD_GRID = np.array([(x, y) for x in (0.12, 0.5, 0.88) for y in (0.08, 0.5, 0.92)])


def project(matrix: Array, points: Array) -> Array:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    projected: Array = mapped[..., :2] / mapped[..., 2:]
    return projected


class Scene:
    """A picture being built up card by card, which knows whose each pixel is."""

    def __init__(self, rng: Rng, deck: Deck, view: View, table: Array) -> None:
        self.rng, self.deck, self.view, self.image = rng, deck, view, table
        self.owner = np.full((view.height, view.width), NOBODY, np.int16)
        self._cards: list[tuple[int, Array]] = []
        self._pad = pad = round(0.07 * deck.width)
        shape = rounded_mask(deck.width, deck.height, deck.width * rng.uniform(0.035, 0.09))
        self._shape = np.pad(shape, pad)
        rim = self._shape - cv2.erode(self._shape, np.ones((3, 3), np.uint8))
        self._rim = (rim * rng.uniform(0.15, 0.7)).astype(np.uint8)
        self._pale_edge = rng.random() < 0.45
        self._worn = rng.random() < 0.2
        shade = cv2.GaussianBlur(self._shape, (0, 0), deck.width * log_uniform(rng, 0.005, 0.025))
        self._shade = np.roll(shade, tuple(rng.integers(-pad // 3, pad // 3 + 1, 2)), (0, 1))
        self._shadow_depth = log_uniform(rng, 0.08, 0.8)
        self._table_to_picture = view.homography()

    def lay(self, placements: Sequence[Placement]) -> None:
        deck = self.deck
        to_card_widths = np.array(
            [[1, 0, -deck.width / 2], [0, 1, -deck.height / 2], [0, 0, deck.width]]
        )
        for placed in placements:
            pose = rotation(placed.angle + np.pi * self.rng.integers(2))
            pose[:2, 2] = placed.x, placed.y
            self._draw(placed.face, self._table_to_picture @ pose @ to_card_widths)

    def reach_in(self) -> None:
        self.image, hand = with_hand(self.rng, self.image, self.view.card)
        self.owner[hand > 127] = NOBODY

    def _draw(self, face: int, matrix: Array) -> None:
        pad, (height, width) = self._pad, self._shape.shape
        padded = matrix @ np.array([[1, 0, 0.5 - pad], [0, 1, 0.5 - pad], [0, 0, 1]])
        outline = project(padded, np.array([(0, 0), (width, 0), (0, height), (width, height)]))
        left, top = np.maximum(outline.min(axis=0), 0).astype(int)
        right, bottom = np.minimum(outline.max(axis=0), self.owner.shape[::-1]).astype(int)
        if right <= left or bottom <= top:
            return
        into_area = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ padded
        layer = cv2.warpPerspective(self._sprite(face), into_area, (right - left, bottom - top))
        area = np.s_[top:bottom, left:right]
        through = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
        under = cv2.multiply(self.image[area], through, scale=1 / 255)
        self.image[area] = cv2.add(under, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        self.owner[area][layer[..., 3] > 240] = len(self._cards)
        self._cards.append((face, matrix))

    def _sprite(self, face: int) -> Array:
        """The card with its shadow, its colours already multiplied by its opacity."""
        pad = self._pad
        card = cv2.copyMakeBorder(self.deck.face(face), pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        if face == BACK and self._pale_edge:
            card = inked(card, self._rim // 2, self.deck.paper)
        lit = cv2.subtract(self._shape, self._rim if self._worn else self._rim // 3)
        brightness = self.rng.uniform(0.92, 1.02) / 255
        card = cv2.multiply(card, cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), scale=brightness)
        shadow = cv2.convertScaleAbs(
            self._shade, alpha=self._shadow_depth * self.rng.uniform(0.4, 1.2)
        )
        sprite = cv2.cvtColor(card, cv2.COLOR_BGR2BGRA)
        sprite[..., 3] = cv2.add(self._shape, shadow)
        return sprite

    def _share_showing(self, card: int, points: Array) -> float:
        x, y = project(self._cards[card][1], points).round().astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < self.view.width) & (y < self.view.height)
        return float(np.sum(self.owner[y[inside], x[inside]] == card) / len(points))

    def labels(self) -> Array:
        deck, rows = self.deck, []
        ends = [(deck.width / 2, 0.0, 1, 0), (deck.width / 2, float(deck.height), -1, 0)]
        for card, (face, matrix) in enumerate(self._cards):
            uncovered = self._share_showing(card, _CARD_GRID * (deck.width, deck.height)) == 1
            for x, y, upright, side in ends + ([] if face == BACK else deck.index_places()):
                grid = _GLYPH_GRID * deck.glyph if side else _END_GRID * deck.width * upright
                visible = self._share_showing(card, grid + (x, y))
                if not visible:
                    continue
                kind = Kind.INDEX if side else Kind.BACK_END if face == BACK else Kind.FACE_END
                steps = np.array([(x, y), (x, y - upright), (x + upright, y)])
                at, above, beside = project(matrix, steps)
                along, across = np.hypot(*(above - at)), np.hypot(*(beside - at))
                pose = at, (above - at) / along, (beside - at) / across
                sizes = deck.glyph * along, deck.width * across, deck.height * along
                rows.append((kind, 1, *pose, *sizes, side, uncovered, face, visible))
        return np.array(rows, LABEL)


def training_scene(rng: Rng, assets: Assets) -> tuple[Array, Array]:
    """Part of a random table as a camera sees it, and its labels."""
    card = log_uniform(rng, 46, 130)
    placements = any_layout(rng)
    spots = np.array([(p.x, p.y) for p in placements])
    centre = (spots.mean(axis=0) + pick(rng, list(spots))) / 2
    squarely = np.pi / 2 * pick(rng, [0, 0, 0, 1, 2, 3]) + rng.normal(0, 0.07)
    turn = squarely if rng.random() < 0.65 else rng.uniform(0, 2 * np.pi)
    tilt = np.radians(rng.uniform(0, 25) if rng.random() < 0.6 else rng.uniform(25, 60))
    axis = pick(rng, [0.0, -turn, rng.uniform(0, 2 * np.pi)])
    side = round(card * (7 if card < 80 else 5.5))
    view = View(side, side, card, (centre[0], centre[1]), turn, tilt, axis)
    deck = Deck(rng, assets, round(card * OVERSAMPLING))
    scene = Scene(rng, deck, view, any_table(rng, assets, side, side, card))
    scene.lay(placements)
    if rng.random() < 0.16:
        scene.reach_in()
    if rng.random() < 0.08:
        return cv2.GaussianBlur(scene.image, (0, 0), rng.uniform(0.3, 0.7)), scene.labels()
    image = photographed(rng, scene.image, deck.glyph / OVERSAMPLING)
    _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), scene.labels()
