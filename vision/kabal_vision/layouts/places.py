"""Where each pile is in the picture, or would go, for drawing a move."""

import math

import numpy as np

from kabal_engine.rules.cards import SUITS
from kabal_engine.rules.moves import CELL, FOUNDATION, TO_WASTE
from kabal_vision.arrays import Array
from kabal_vision.layouts.columns import Columns
from kabal_vision.layouts.layout import Ground
from kabal_vision.layouts.side_piles import STOCK, WASTE, SidePiles
from kabal_vision.layouts.weights import Length
from kabal_vision.piles.clusters import Pile
from kabal_vision.piles.plane import Spot


def places_of(ground: Ground, sides: SidePiles) -> dict[str, Array]:
    taken = [pile for _, pile in sides.roles]
    room = ground.geometry.room(taken, ground.plane)
    free = [s for s in room if all(math.dist(s, p.last) > Length.TOUCHING for p in taken)] or room

    def beside(*neighbours: Pile | None, usual: int) -> Spot:
        near = [pile.last for pile in neighbours if pile] or [room[usual]]
        return min(free[::-1], key=lambda spot: round(min(math.dist(spot, one) for one in near)))

    foundation = beside(*sides.foundations, usual=len(room) // 2 - 1 + ground.game.has_cells)
    spots = {
        **(ground.geometry.spots if isinstance(ground.geometry, Columns) else {}),
        **{FOUNDATION + suit: foundation for suit in SUITS},
        CELL: beside(*sides.cells, usual=0),
        STOCK: beside(sides.waste, usual=0),
        WASTE: beside(sides.stock, usual=1),
        **ground.sides,
    }
    spots[TO_WASTE] = spots[WASTE]
    return dict(zip(spots, ground.plane.to_picture(np.array(list(spots.values()))), strict=True))
