"""Finds a known game again in each frame, wherever the camera has been moved to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kabal_engine.cards import Card
from kabal_engine.following.evidence import Glimpse, Look
from kabal_engine.klondike import observation as klondike
from kabal_engine.pyramid import observation as pyramid
from kabal_vision.arrays import Array
from kabal_vision.cards.naming import NamedCard
from kabal_vision.layouts.choosing import fit_layouts, refit_layouts
from kabal_vision.layouts.layout import Ground, Layout
from kabal_vision.piles.piles import Piles
from kabal_vision.piles.plane import Plane

# In card widths
UNMOVED, ROUGHLY_AGREED, AGREED = 0.14, 0.55, 0.3
LANE = 1.0
STIFFNESS = 0.5  # against stretching the view to fit a few cards
FORGETTING = 3.0  # the cost of taking a frame with no help from those before it
MOST_WAYS = 4


class Tracker:
    def __init__(self, game: str | None = None) -> None:
        self._asked_for = game
        self._known: Layout | None = None
        self._anchors: dict[Card, Array] = {}  # where each card last lay
        self._offered: dict[Look, Layout] = {}

    def looks(self, cards: Piles) -> Iterator[Look]:
        """Ways to take the frame: first as the known game, then afresh."""
        self._offered = {}
        if self._known:
            ground = replace(self._known.ground, plane=self._plane(cards, self._known.ground))
            again = refit_layouts(cards, ground)
            yield from self._offer(again, 0, stands_alone=False)
        yield from self._offer(fit_layouts(cards, self._asked_for), FORGETTING, stands_alone=True)

    @property
    def ground(self) -> Ground | None:
        return self._known.ground if self._known else None

    def likeliest(self, *, stands_alone: bool) -> Layout | None:
        """The first way that was offered for the last frame, or the first that needs no memory."""
        offered = self._offered.items()
        return next((one for look, one in offered if look.stands_alone or not stands_alone), None)

    def believe(self, look: Look) -> Layout:
        """`look` was the right way to take its frame."""
        table = self._known = self._offered[look]
        if look.stands_alone:
            self._anchors = {}
        for named in table.cards:
            spot, old = _spot(named, table.ground.plane), self._anchors.get(named.card)
            # An anchor that followed every small change would let the whole map drift.
            if old is None or np.hypot(*(spot - old)) > UNMOVED:
                self._anchors[named.card] = spot
        return table

    def _offer(
        self, tables: Iterator[Layout], cost: float, *, stands_alone: bool
    ) -> Iterator[Look]:
        for _, table in zip(range(MOST_WAYS), tables, strict=False):
            if "waste" not in table.ground.game.piles:
                continue
            look = _look(table, cost, stands_alone)
            self._offered[look] = table
            yield look

    def _plane(self, cards: Piles, ground: Ground) -> Plane:
        """The view in which most piles lie where they did."""
        known = [named for named in cards.on_table if named.card in self._anchors]
        if not known:
            return ground.plane
        pixels = np.array([named.face.middle for named in known])
        anchors = np.array([self._anchors[named.card] for named in known])

        def piles_in_place(plane: Plane, tolerance: float) -> int:
            # By piles and not cards, since a long run moves as one.
            near = np.hypot(*(plane.from_picture(pixels) - anchors).T) < tolerance
            return len({round(x / LANE) for x in anchors[near, 0].tolist()})

        still = piles_in_place(ground.plane, UNMOVED)
        if 2 * still > len({round(x / LANE) for x in anchors[:, 0].tolist()}):
            return ground.plane
        views = (ground.plane, cards.plane, cards.plane.turned_round())
        moved = max(
            (_aligned(view, pixels, anchors) for view in views),
            key=lambda plane: piles_in_place(plane, AGREED),
        )
        agreed = piles_in_place(moved, AGREED)
        if agreed < 2 or agreed <= still or (still >= 2 and agreed < 1.5 * still):
            return ground.plane
        return replace(moved, card_length=ground.plane.card_length)


def _look(layout: Layout, cost: float, stands_alone: bool) -> Look:
    seen, glimpses = layout.observation, dict[Card, Glimpse]()

    def names(pile: Any) -> Any:
        glimpses.update({one.card: Glimpse(one.chances, one.real) for one in pile if one})
        return tuple(one and one.card for one in pile)

    talon: Any = {"waste": names(seen.waste), "is_fanned": seen.is_fanned}
    talon["stock_in_view"], columns = seen.stock_in_view, seen.columns
    observation: Any
    if seen.rows:
        observation = pyramid.Observation(
            tuple(map(names, seen.rows)), names(seen.removed), **talon
        )
    else:
        runs, backs = tuple(names(c.up) for c in columns), tuple(c.backs for c in columns)
        estimated = frozenset(n for n, column in enumerate(columns) if not column.is_counted)
        observation = klondike.Observation(runs, backs, names(seen.foundations), estimated, **talon)
    return Look(seen.game.name, observation, glimpses, layout.cost + cost, stands_alone)


def _spot(named: NamedCard, plane: Plane) -> Array:
    return plane.from_picture(named.face.middle)


def _aligned(plane: Plane, pixels: Array, anchors: Array) -> Plane:
    """`plane` shifted as most cards ask, then stretched and turned a little to fit them."""
    points = plane.from_picture(pixels)
    shifts = anchors - points
    agreeing = np.linalg.norm(shifts[:, None] - shifts, axis=2) < ROUGHLY_AGREED
    lanes = np.round(anchors[:, 0] / LANE)
    near = max(agreeing, key=lambda row: (len(set(lanes[row].tolist())), row.sum()))
    change = np.eye(3)
    for _ in range(3):
        middle, target = points[near].mean(axis=0), anchors[near].mean(axis=0)
        given, wanted = points[near] - middle, anchors[near] - target
        stiff = STIFFNESS * np.eye(2)
        change[:2, :2] = np.linalg.solve(given.T @ given + stiff, given.T @ wanted + stiff).T
        change[:2, 2] = target - change[:2, :2] @ middle
        misses = np.hypot(*(points @ change[:2, :2].T + change[:2, 2] - anchors).T)
        near = misses < max(AGREED, misses.min() + 1e-6)
    return Plane(change @ plane.matrix, plane.card_length)
