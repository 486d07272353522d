"""Where each pile is in the picture, or would go, for drawing a move."""

import numpy as np

from kabal_engine.cards import SUITS, Card
from kabal_engine.klondike import COLUMNS
from kabal_vision.arrays import Array
from kabal_vision.layouts.klondike.fitting import Fit
from kabal_vision.layouts.layout import STOCK, WASTE, Spots
from kabal_vision.piles.gathering import Pile

FOUNDATION = "F"  # followed by its suit
ROW_GAP = 0.4  # in card widths, between the columns and the row above them
USUAL_STOCK, USUAL_FOUNDATION = 0, 3  # the columns that they lie over


def side_spots(fit: Fit, foundations: tuple[Card, ...]) -> Spots:
    """The side piles that are in view, on the plane."""
    sides = fit.sides
    piles = {FOUNDATION + c.suit: p for c, p in zip(foundations, sides.foundations, strict=True)}
    named = {STOCK: sides.stock, WASTE: sides.waste, **piles}
    return {name: pile.last for name, pile in named.items() if pile}


def places_of(fit: Fit, known: Spots) -> Spots:
    sides, columns = fit.sides, fit.columns

    def room(*neighbours: Pile | None, usual: int) -> Array:
        return _room(fit, [pile for pile in neighbours if pile], usual)

    spots = {
        str(n + 1): pile.last if pile else np.array(columns.place(n))
        for n, pile in enumerate(columns.piles)
    }
    new_foundation = room(*sides.foundations, usual=USUAL_FOUNDATION)
    spots |= {FOUNDATION + suit: new_foundation for suit in SUITS}
    spots[STOCK] = room(sides.waste, usual=USUAL_STOCK)
    spots[WASTE] = room(sides.stock, usual=USUAL_STOCK + 1)
    return {name: fit.plane.to_picture(spot) for name, spot in {**spots, **known}.items()}


def _room(fit: Fit, neighbours: list[Pile], usual: int) -> Array:
    """A free spot in the stock's row: beside `neighbours`, or else over the usual column."""
    sides, columns = fit.sides, fit.columns
    piles = [pile for pile in (*neighbours, *sides.foundations, sides.stock, sides.waste) if pile]
    rows = [columns.below_line(pile) for pile in piles if abs(columns.below_line(pile)) > 1]
    row = rows[0] if rows else -fit.plane.card_length - ROW_GAP
    free = [n for n in range(COLUMNS) if all(abs(columns.slot(pile) - n) > 0.7 for pile in piles)]
    wanted = [columns.slot(pile) for pile in neighbours] or [usual]
    slot = min(free or [COLUMNS], key=lambda n: (round(min(abs(n - near) for near in wanted)), -n))
    x, y = columns.place(slot)
    return np.array([x, y + row])
