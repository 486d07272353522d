"""A table as one frame shows it, whichever game it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kabal_engine.cards import DECK, Card
from kabal_engine.following.evidence import Glimpse, Look
from kabal_engine.problems import Problem
from kabal_vision.arrays import Array
from kabal_vision.cards.naming import NamedCard
from kabal_vision.piles.plane import Plane

STOCK, WASTE = "stock", "waste"
FAINTEST_NAME = 1e-5
LEGIBLE = 0.5  # a mark whose best name is less likely than this may well be no card
SAME_PLACE = 0.75  # card widths
# The cost of a side pile's lying where such a pile did, and where one of another kind did.
AS_BEFORE, ROLE_CHANGED = -3.0, 5.0

Size = tuple[int, int]
Spots = Mapping[str, Array]


@dataclass(frozen=True)
class Ground:
    """Where a game lies on its plane, so that the next frame need not be fitted afresh."""

    plane: Plane
    lattice: Any  # the game's own: its columns, or its pyramid
    sides: Spots  # the side piles that have been seen, by their keys in `Layout.places`


@dataclass(frozen=True)
class Layout:
    game: str
    observation: Any
    cards: list[NamedCard]  # named again, with the help of the rules
    ground: Ground
    # In pixels, where each pile is or would go: STOCK, WASTE, and what a move writes after ">".
    places: Spots
    cost: float = 0.0  # against the best way to take the frame
    doubts: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    has_room: bool = True  # in the picture, for the game to grow

    def look(self, extra_cost: float, *, stands_alone: bool) -> Look:
        glimpses: dict[Card, Glimpse] = {}
        for named in sorted(self.cards, key=lambda named: named.confidence):
            possible = np.flatnonzero(named.chances > FAINTEST_NAME).tolist()
            chances = {DECK[n]: float(named.chances[n]) for n in possible}
            glimpses[named.card] = Glimpse(
                chances, min(named.face.real, named.confidence / LEGIBLE)
            )
        return Look(self.game, self.observation, glimpses, self.cost + extra_cost, stands_alone)


def familiarity(spots: list[Array], role: str, sides: Spots) -> float:
    """The cost of a pile at `spots` having that role. Roles with one initial are of one kind."""
    near = [
        name
        for name, place in sides.items()
        if name != STOCK and any(np.hypot(*(spot - place)) < SAME_PLACE for spot in spots)
    ]
    if any(name[0] == role[0] for name in near):
        return AS_BEFORE
    return ROLE_CHANGED * bool(near)
