"""Whole games as a camera over the table sees them, for the demo, the tests and the benchmarks."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from kabal_engine.cards import DECK, Pile
from kabal_engine.klondike.position import Table
from training.render import layouts
from training.render.assets import Assets
from training.render.camera import View, photographed
from training.render.deck import BACK, Deck
from training.render.layouts import Habits, Placement
from training.render.lettering import ENGLISH
from training.render.paint import Array, Colour
from training.render.scene import OVERSAMPLING, Scene, project
from training.render.tables import any_table, grained

WOOD = (70.0, 115.0, 165.0)
ROOM_AROUND = 1.15  # in card widths, from the middle of the outermost cards to the frame


@dataclass(frozen=True)
class Shot:
    """One deck, player, table and camera. The same shot of two positions looks like one game."""

    seed: int = 0
    size: tuple[int, int] = (1280, 720)
    habits: Habits = field(default_factory=Habits)
    letters: tuple[str, ...] = ENGLISH
    turn: float = 0.0  # degrees
    tilt: float = 0.0
    surface: Colour | None = WOOD  # None is any table, clutter included
    damaged: bool = False
    assets: Assets = field(default_factory=Assets)

    def of(self, table: Table, *, hand: bool = False) -> Array:
        def faces(pile: Pile) -> list[int]:
            return [DECK.index(card) for card in pile if card]

        placements = layouts.klondike(
            np.random.default_rng([self.seed, 1]),
            self.habits,
            [[BACK] * len(column.down) + faces(column.up) for column in table.columns],
            faces(table.foundations),
            faces(table.waste),
            len(table.stock),
        )
        return self.of_cards(placements, hand=hand)

    def of_cards(self, placements: list[Placement], *, hand: bool = False) -> Array:
        rng, view = np.random.default_rng(self.seed), self._view(placements)
        deck = Deck(rng, self.assets, round(view.card * OVERSAMPLING), self.letters)
        if self.surface:
            surface = grained(rng, *self.size, self.surface, (90, 4))
        else:
            surface = any_table(rng, self.assets, *self.size, view.card)
        scene = Scene(rng, deck, view, surface)
        scene.lay(placements)
        if hand:
            scene.reach_in()
        if self.damaged:
            return photographed(rng, scene.image, deck.glyph / OVERSAMPLING)
        return cv2.GaussianBlur(scene.image, (0, 0), 0.5)

    def _view(self, placements: list[Placement]) -> View:
        """As close as the camera can stand with every card, and all seven columns, in view."""
        corners = [(0, self.habits.row_offset), (6 * self.habits.pitch, 2)]
        spots = np.array([*corners, *((placed.x, placed.y) for placed in placements)])
        (left, top), (right, bottom) = (
            spots.min(axis=0) - ROOM_AROUND,
            spots.max(axis=0) + ROOM_AROUND,
        )
        centre, angles = (
            ((left + right) / 2, (top + bottom) / 2),
            np.radians([self.turn, self.tilt]),
        )
        outline = np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
        reach = abs(project(View(0, 0, 1, centre, *angles).homography(), outline)).max(axis=0)
        return View(*self.size, float(np.min(self.size / (2 * reach))), centre, *angles)
