"""Fits a whole Klondike table to the cards in a frame, from whichever side the camera looks."""

from dataclasses import dataclass

import numpy as np

from kabal_engine.klondike import COLUMNS
from kabal_vision.arrays import Array
from kabal_vision.cards.naming import NamedCard
from kabal_vision.layouts.klondike.backs import rough_counts
from kabal_vision.layouts.klondike.columns import EMPTY_COLUMN, Columns, possible_rows, spacings
from kabal_vision.layouts.klondike.side_piles import (
    SidePiles,
    least_cost,
    least_costs_beside,
    possible_side_piles,
)
from kabal_vision.piles.gathering import Pile, gather_piles
from kabal_vision.piles.plane import Plane, in_frame

CAMERA_OPPOSITE = 2.5
FANNED_BACKWARDS = 2.0  # for each card
OUT_OF_FRAME = 2.0  # for each empty column that the picture does not show
WORST_FIT = 26.0
CLOSE_FIT = 1.5  # another way to take the table that costs only this much more is a doubt
MOST_PILES = 24


@dataclass(frozen=True)
class Fit:
    plane: Plane
    columns: Columns
    sides: SidePiles
    cost: float


def fit_tables(
    cards: list[NamedCard], ends: Array, plane: Plane, size: tuple[int, int]
) -> list[Fit]:
    """The best way to take the cards as a Klondike table, then its close rivals."""
    tries: list[tuple[float, float, Plane, tuple[Pile, ...], list[Pile]]] = []
    for view in (plane, plane.turned_round()):
        piles = gather_piles(cards, ends, view)
        if sum(not pile.is_faint for pile in piles) > MOST_PILES:
            return []
        facing = CAMERA_OPPOSITE * view.facing
        rows = possible_rows(piles)
        for row, beside in zip(rows, least_costs_beside(piles, rows), strict=True):
            cost = facing + FANNED_BACKWARDS * sum(max(-pile.fanned_down, 0) for pile in row)
            least = cost + EMPTY_COLUMN * (COLUMNS - len(row)) + beside
            tries.append((least, cost, view, row, piles))
    fits: list[Fit] = []
    best, backs = WORST_FIT, dict[Pile, int]()
    for least, row_cost, view, row, piles in sorted(tries, key=lambda one: one[0]):
        if least >= best + CLOSE_FIT:
            break
        if row[0] not in backs:
            backs |= rough_counts(piles)
        for columns in spacings(row, [backs[pile] for pile in row]):
            if row_cost + columns.cost + least_cost(piles, columns) >= best + CLOSE_FIT:
                continue
            cost = row_cost + columns.cost + OUT_OF_FRAME * _unseen_columns(columns, view, size)
            for sides in possible_side_piles(piles, columns, best + CLOSE_FIT - cost):
                fits.append(Fit(view, columns, sides, cost + sides.cost))
                best = min(best, fits[-1].cost)
    return sorted((fit for fit in fits if fit.cost < best + CLOSE_FIT), key=lambda fit: fit.cost)


def _unseen_columns(columns: Columns, view: Plane, size: tuple[int, int]) -> int:
    empty = [columns.place(n) for n, pile in enumerate(columns.piles) if not pile]
    return sum(not in_frame(view.to_picture(np.array(place)), size) for place in empty)
