"""Lays cards and hands on a table, and labels the result."""

from collections.abc import Sequence

import cv2
import numpy as np

from kabal_vision.cards.marks import MARK, MarkKind, usual_inset
from kabal_vision.frames.pixels import projected
from training.vision.render.camera import View, rotation, smeared
from training.vision.render.deck import BACK, Deck
from training.vision.render.hands import any_hand, with_hand_on, with_shadow
from training.vision.render.layouts import Placement
from training.vision.render.paint import (
    Array,
    Colour,
    Rng,
    inked,
    log_uniform,
    pick,
    resized,
    rounded_mask,
)
from training.vision.render.tables import with_hand

# A mark as the finder should give it, with the card's face and number, and the share that shows.
LABEL = np.dtype([*MARK.descr, ("face", "i2"), ("card", "i2"), ("visible", "f4")])
OVERSAMPLING = 1.35
NOBODY, HAND = -1, -2
SMEARED = 0.45  # as if so much showed, which leaves a mark neither asked for nor forbidden

_GLYPH_GRID = np.array([(x, y) for x in (-0.25, 0, 0.25) for y in np.linspace(-0.45, 0.45, 6)])
_END_GRID = np.array([(x, 0.035) for x in np.linspace(-0.4, 0.4, 9)])
_CARD_GRID = np.array([(x, y) for x in (0.12, 0.5, 0.88) for y in (0.08, 0.5, 0.92)])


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
        self._lit = cv2.cvtColor(
            cv2.subtract(self._shape, self._rim if self._worn else self._rim // 3),
            cv2.COLOR_GRAY2BGR,
        )
        self.unevenness = 0.0  # of the light and its colour, from card to card
        self.gloss = 1.0  # how much brighter one card may catch the light than the next
        self.turns_cards = not deck.is_one_headed
        self._carried: list[int] = []
        self._smeared: list[int] = []

    def start_over(self, table: Array) -> None:
        """For a film's next picture. What is in `table` belongs to no card."""
        self.image, self._cards, self._carried, self._smeared = table, [], [], []
        self.owner.fill(NOBODY)

    def lay(self, placements: Sequence[Placement]) -> None:
        for placed in placements:
            turn = np.pi * self.rng.integers(2) * self.turns_cards
            self._draw(placed.face, self._table_to_picture @ self._pose(placed, turn))

    def print_on_table(self, mask: Array, placed: Placement, paint: Colour) -> None:
        """`mask` is as large as a card."""
        matrix = self._table_to_picture @ self._pose(placed, 0)
        mask = cv2.warpPerspective(mask, matrix, self.owner.shape[::-1])
        x, y, width, height = cv2.boundingRect(mask)
        if width:
            area = np.s_[y : y + height, x : x + width]
            self.image[area] = inked(self.image[area], mask[area], paint)

    def reach_in(self) -> None:
        self.image, hand = with_hand(self.rng, self.image, self.view.card)
        self.owner[hand > 127] = HAND

    def play(self, faces: Sequence[int]) -> None:
        """A hand over the table that carries those cards, if any, and may be moving."""
        rng, card, first = self.rng, self.view.card, len(self._cards)
        tip, angle = rng.uniform(0.1, 0.9, 2) * self.owner.shape[::-1], rng.uniform(0, 2 * np.pi)
        table = self.image.copy()
        self._hold(faces, tip, angle)
        held = (self.owner >= first).astype(np.uint8) * 255
        if faces:
            self.image = inked(with_shadow(rng, table, held, card), held, self.image)
        hand = any_hand(rng, tip, angle, card, grips=bool(faces))
        self.image, mask = with_hand_on(rng, self.image, hand)
        self.owner[mask > 127] = HAND
        self._carried += range(first, len(self._cards))
        if rng.random() < 0.5:
            reach, way = card * log_uniform(rng, 0.015, 0.15), rng.uniform(0, np.pi)
            moving = smeared(np.maximum(mask, held), reach, way)
            self.image = inked(self.image, cv2.add(moving, moving), smeared(self.image, reach, way))
            self._smeared += range(first, len(self._cards) if reach > 0.025 * card else first)

    def masks(self) -> Array:
        """Where hands and sleeves show, and where carried cards do."""
        both = np.dstack([self.owner == HAND, np.isin(self.owner, self._carried)])
        masks: Array = both.astype(np.uint8) * 255
        return masks

    def _hold(self, faces: Sequence[int], tip: Array, angle: float) -> None:
        """Nearer the camera than the table is, and seldom level."""
        rng = self.rng
        size = self.view.card * rng.uniform(1.02, 1.35)
        ahead = angle + rng.normal(0, 0.5)
        x, y = tip + size * rng.uniform(0.25, 0.6) * np.array([np.cos(ahead), np.sin(ahead)])
        turn = pick(rng, [self.view.turn + rng.normal(0, 0.2), rng.uniform(0, 2 * np.pi)])
        tilt, axis = abs(rng.normal(0, 0.45)) % 1.1, rng.uniform(0, 2 * np.pi)
        held = View(round(2 * x), round(2 * y), size, (0, 0), turn, tilt, axis).homography()
        step = pick(rng, [0.02, rng.uniform(0.2, 0.45)])
        for n, face in enumerate(faces):
            self._draw(face, held @ self._pose(Placement(face, 0, n * step), 0))

    def _pose(self, placed: Placement, turn: float) -> Array:
        """From a card's pixels to the table."""
        deck, pose = self.deck, rotation(placed.angle + turn)
        pose[:2, 2] = placed.x, placed.y
        centred = np.array([[1, 0, -deck.width / 2], [0, 1, -deck.height / 2], [0, 0, deck.width]])
        matrix: Array = pose @ centred
        return matrix

    def _draw(self, face: int, matrix: Array) -> None:
        pad, (height, width) = self._pad, self._shape.shape
        padded = matrix @ np.array([[1, 0, 0.5 - pad], [0, 1, 0.5 - pad], [0, 0, 1]])
        outline = projected(padded, np.array([(0, 0), (width, 0), (0, height), (width, height)]))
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
        card = self.deck.face(face)
        if face == BACK and self.deck.style.has_two_backs and self.rng.random() < 0.5:
            card = self.deck.other_back()
        card = cv2.copyMakeBorder(card, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        if self.unevenness:
            dimming = self.unevenness * (self.rng.random() + self.rng.normal(0, 0.15, 3))
            card = cv2.transform(card, np.diag(1 - dimming))
            bend = 255 * (1 - 0.6 * self.unevenness * self.rng.random((3, 2, 1)).repeat(3, 2))
            shading = resized(bend.astype(np.uint8), card.shape[1], len(card))
            card = cv2.multiply(card, shading, scale=1 / 255)
        if face == BACK and self._pale_edge:
            card = inked(card, self._rim // 2, self.deck.paper)
        brightness = (1 + self.gloss * (self.rng.uniform(0.92, 1.02) - 1)) / 255
        card = cv2.multiply(card, self._lit, scale=brightness)
        shadow = cv2.convertScaleAbs(
            self._shade, alpha=self._shadow_depth * self.rng.uniform(0.4, 1.2)
        )
        sprite = cv2.cvtColor(card, cv2.COLOR_BGR2BGRA)
        sprite[..., 3] = cv2.add(self._shape, shadow)
        return sprite

    def _shares_showing(self, points: Array) -> Array:
        """For each card and each set of points on it, the share of them that nothing covers."""
        matrices = np.array([matrix for _, matrix in self._cards])
        x, y = np.moveaxis(_on_cards(matrices, points).round().astype(int), -1, 0)
        inside = (x >= 0) & (y >= 0) & (x < self.view.width) & (y < self.view.height)
        owners = self.owner[y * inside, x * inside]
        shares: Array = (inside & (owners == np.arange(len(matrices))[:, None, None])).mean(axis=2)
        return shares

    def labels(self) -> Array:
        if not self._cards:
            return np.zeros(0, LABEL)
        deck = self.deck
        ends = [(deck.width / 2, y, way, 0, deck.glyph) for y, way in ((0, 1), (deck.height, -1))]
        places = np.array([*ends, *deck.index_places()])
        glyphs = places[:, 4]
        spots, upright, side = places[:, None, :2], places[:, 2, None, None], places[:, 3]
        faces, matrices = (np.array(part) for part in zip(*self._cards, strict=True))
        steps = spots + upright * np.array([(0, 0), (0, -1), (1, 0)])
        at, above, beside = np.moveaxis(_on_cards(matrices, steps), 2, 0)
        along, across = (np.linalg.norm(step - at, axis=2) for step in (above, beside))
        is_back = (faces == BACK)[:, None]

        labels = np.zeros(at.shape[:2], LABEL)
        labels["kind"] = np.where(
            side, MarkKind.INDEX, np.where(is_back, MarkKind.BACK_END, MarkKind.FACE_END)
        )
        labels["score"], labels["at"], labels["side"], labels["face"] = 1, at, side, faces[:, None]
        labels["up"] = (above - at) / along[..., None]
        labels["across"] = (beside - at) / across[..., None]
        labels["glyph"], labels["length"] = glyphs * along, deck.height * along
        labels["width"] = deck.width * across
        labels["uncovered"] = (
            self._shares_showing(_CARD_GRID[None] * (deck.width, deck.height)) == 1
        )
        end_grids = spots[:2] + _END_GRID * deck.width * upright[:2]
        labels["visible"][:, :2] = self._shares_showing(end_grids)
        labels["visible"][:, 2:] = (
            self._shares_showing(spots[2:] + _GLYPH_GRID * glyphs[2:, None, None]) * ~is_back
        )
        from_corner = np.minimum(places[:, :2], (deck.width, deck.height) - places[:, :2])
        usual = usual_inset(glyphs, np.array(deck.width), np.array(deck.height))
        labels["inset"] = (from_corner - usual) / (deck.width, deck.height) * (side != 0)[:, None]
        labels["card"] = np.arange(len(faces))[:, None]
        labels["carried"][self._carried] = 1
        labels["visible"][self._smeared] = np.minimum(labels["visible"][self._smeared], SMEARED)
        showing: Array = labels[labels["visible"] > 0]
        return showing


def _on_cards(matrices: Array, points: Array) -> Array:
    """Sets of points on a card, as pixels of the picture for each card."""
    mapped = points @ matrices[:, None, :, :2].swapaxes(2, 3) + matrices[:, None, None, :, 2]
    pixels: Array = mapped[..., :2] / mapped[..., 2:]
    return pixels
