"""Where each pile is in the picture, or would go, for drawing a move."""

from dataclasses import dataclass

import numpy as np

from kabal_engine.cards import SUITS, Card
from kabal_engine.klondike.position import COLUMNS
from kabal_vision.klondike.fitting import Fit
from kabal_vision.marks import Array
from kabal_vision.piles import Pile

ROW_GAP = 0.4  # in card widths, between the columns and the row above them
USUAL_STOCK, USUAL_FOUNDATION = 0, 3  # the columns that they lie over


@dataclass(frozen=True)
class Places:
    columns: tuple[Array, ...]  # each one's uncovered card
    foundations: dict[str, Array]  # by suit
    stock: Array
    waste: Array


def places_of(fit: Fit, foundations: tuple[Card, ...]) -> Places:
    sides, columns, in_picture = fit.sides, fit.columns, fit.plane.to_picture

    def place(pile: Pile | None, *neighbours: Pile | None, usual: int) -> Array:
        return in_picture(pile.last if pile else _room(fit, [n for n in neighbours if n], usual))

    started = {card.suit: pile for card, pile in zip(foundations, sides.foundations, strict=True)}
    return Places(
        columns=tuple(
            in_picture(pile.last if pile else np.array(columns.place(n)))
            for n, pile in enumerate(columns.piles)
        ),
        foundations={
            suit: place(started.get(suit), *sides.foundations, usual=USUAL_FOUNDATION)
            for suit in SUITS
        },
        stock=place(sides.stock, sides.waste, usual=USUAL_STOCK),
        waste=place(sides.waste, sides.stock, usual=USUAL_STOCK + 1),
    )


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
