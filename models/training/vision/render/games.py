"""Whole games as a camera over the table sees them, for the demo, the tests and the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Table
from kabal_vision.frames.pixels import projected
from training.vision.render import layouts
from training.vision.render.assets import Assets
from training.vision.render.camera import View, photographed
from training.vision.render.deck import BACK, Deck
from training.vision.render.designs import deck_of
from training.vision.render.layouts import Habits, Placement
from training.vision.render.lettering import ENGLISH, NORDIC
from training.vision.render.paint import Array, Colour, Rng, pick
from training.vision.render.scene import OVERSAMPLING, Scene
from training.vision.render.styles import Style
from training.vision.render.tables import any_table, grained

Spot = tuple[float, float]

SQUARED = 0.05  # a smaller step between face-down cards does not show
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
    style: Style = field(default_factory=Style)  # but for its letters

    def of(self, table: Table, *, hand: bool = False) -> Array:
        return self.of_cards(self.placements(table), hand=hand, frame=self.corners(table))

    def of_spread(self, order: Sequence[Card], beside: Table | None = None) -> Array:
        rng, placements = np.random.default_rng([self.seed, 2]), []
        if beside:
            placements = self.placements(replace(beside, stock=()))
        below = max((placed.y for placed in placements), default=0) + 2
        return self.of_cards(
            placements + layouts.spread(rng, self.habits, _faces(order), -2, below)
        )

    def of_cards(
        self, placements: list[Placement], *, hand: bool = False, frame: Sequence[Spot] = ()
    ) -> Array:
        rng = np.random.default_rng(self.seed)
        view = self.view([*frame, *((placed.x, placed.y) for placed in placements)])
        scene = Scene(rng, *self.set_up(rng, view))
        scene.lay(placements)
        if hand:
            scene.reach_in()
        return self.developed(rng, scene)

    def placements(self, table: Table) -> list[Placement]:
        rng, stock = np.random.default_rng([self.seed, 1]), len(table.stock)
        talon = _faces(table.waste), 0 if self.habits.holds_stock else stock
        if table.rows and table.game.hides:
            xs, shown = table.game.rows, face_up_places(table)
            cards = [
                ((xs[r][n] - xs[-1][-1] / 2) / 2, r, DECK.index(card) if card in shown else BACK)
                for card, (r, n) in table.places.items()
            ]
            return layouts.peaks(rng, self.habits, cards, *talon)
        if table.rows:
            rows = [[DECK.index(card) if card else None for card in row] for row in table.rows]
            return layouts.pyramid(rng, self.habits, rows, _faces(table.removed), *talon)
        columns = [[BACK] * len(column.down) + _faces(column.up) for column in table.columns]
        return layouts.klondike(rng, self.habits, columns, _faces(table.foundations), *talon)

    def by_the_manual(self) -> "Shot":
        """Runs are fanned until the small suit signs show, and squared piles seen from in front."""
        deck = self.deck(np.random.default_rng(self.seed), 200)
        sign_end = deck.index_y + deck.small_offset[1] + len(deck.small_pips[0]) / 2
        habits = replace(
            self.habits, up_step=max(self.habits.up_step, sign_end / deck.width + 0.05)
        )
        turn = (self.turn + 45) % 90 - 45 if habits.down_step < SQUARED else self.turn
        return replace(self, habits=habits, turn=turn)

    def corners(self, table: Table) -> list[Spot]:
        """Of the room that the game needs, however few cards are left."""
        if table.rows and table.game.hides:
            return [(-5.4, 0), (5.4, 3 * self.habits.row_step - self.habits.row_offset)]
        if table.rows:
            return [(-3.8, 0), (3.8, 6 * self.habits.row_step)]
        return [(0, self.habits.row_offset), (6 * self.habits.pitch, 2)]

    def deck(self, rng: Rng, width: int) -> Deck:
        return deck_of(rng, self.assets, width, replace(self.style, letters=self.letters))

    def set_up(self, rng: Rng, view: View) -> tuple[Deck, View, Array]:
        deck = self.deck(rng, round(view.card * OVERSAMPLING))
        if self.surface:
            return deck, view, grained(rng, *self.size, self.surface, (90, 4))
        return deck, view, any_table(rng, self.assets, *self.size, view.card)

    def developed(self, rng: Rng, scene: Scene) -> Array:
        if self.damaged:
            return photographed(rng, scene.image, scene.deck.glyph / OVERSAMPLING)
        return cv2.GaussianBlur(scene.image, (0, 0), 0.5)

    def view(self, spots: Sequence[Spot]) -> View:
        """As close as the camera can stand with a card on each of the spots in view."""
        left, top = np.min(spots, axis=0) - ROOM_AROUND
        right, bottom = np.max(spots, axis=0) + ROOM_AROUND
        centre = (left + right) / 2, (top + bottom) / 2
        angles = np.radians([self.turn, self.tilt])
        outline = np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
        reach = abs(projected(View(0, 0, 1, centre, *angles).homography(), outline)).max(axis=0)
        return View(*self.size, float(np.min(self.size / (2 * reach))), centre, *angles)


def _faces(pile: Sequence[Card | None]) -> list[int]:
    return [DECK.index(card) for card in pile if card]


def any_shot(number: int, assets: Assets, size: tuple[int, int], steepest: float) -> Shot:
    """Any deck, table, habit, angle and light, with seeds that training never uses."""
    rng = np.random.default_rng([2**20, number])
    habits = Habits(
        pitch=rng.uniform(1.08, 1.45),
        down_step=0.012 if rng.random() < 0.15 else rng.uniform(0.15, 0.3),
        up_step=rng.uniform(0.42, 0.52),
        untidiness=rng.uniform(0.008, 0.03),
        row_offset=-rng.uniform(1.85, 2.2),
        stock_on_left=rng.random() < 0.7,
        waste_fan=pick(rng, [0, 0.32]),
        row_step=rng.uniform(0.55, 0.95),
        heaps_face_up=rng.random() < 0.5,
        holds_stock=rng.random() < 0.2,
    )
    turn, tilt = pick(rng, [0, 0, 90, 180, 270]) + rng.normal(0, 5), rng.uniform(0, steepest)
    letters = pick(rng, [ENGLISH, pick(rng, NORDIC)])
    return Shot(2**20 + number, size, habits, letters, turn, tilt, None, True, assets)


class Film:
    """One game from a camera that stays put, with room for its longest column, until bumped."""

    def __init__(self, shot: Shot, table: Table) -> None:
        self._shot, self._rng = shot, np.random.default_rng([shot.seed, 3])
        longest = 4 * shot.habits.down_step + 12 * shot.habits.up_step
        room = [] if table.rows else [(0, longest)]
        view = shot.view([*shot.corners(table), *room])
        self._deck, self._usual, self._surface = shot.set_up(np.random.default_rng(shot.seed), view)
        self._view = view

    def bump(self) -> None:
        usual, (x, y, turn, zoom) = self._usual, self._rng.uniform(-1, 1, 4)
        self._view = replace(
            usual,
            centre=(usual.centre[0] + 0.35 * x, usual.centre[1] + 0.25 * y),
            turn=usual.turn + 0.04 * turn,
            card=usual.card * (0.96 + 0.03 * zoom),
        )

    def picture(self, table: Table, *, arm: bool = False) -> Array:
        """The light is new each time."""
        steady = np.random.default_rng(self._shot.seed)
        scene = Scene(steady, self._deck, self._view, self._surface.copy())
        scene.lay(self._shot.placements(table))
        if arm:
            scene.rng = self._rng
            scene.reach_in()
        light = self._rng.uniform(0.6, 1.05) * self._rng.uniform(0.94, 1.06, 3)
        return cv2.multiply(self._shot.developed(self._rng, scene), (*light, 0))
