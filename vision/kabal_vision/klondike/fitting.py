"""Fits a whole Klondike table to the cards in a frame, from whichever side the camera looks."""

from dataclasses import dataclass

import numpy as np

from kabal_vision.klondike.columns import Columns, possible_columns
from kabal_vision.klondike.side_piles import SidePiles, least_cost, possible_side_piles
from kabal_vision.marks import Array
from kabal_vision.naming import NamedCard
from kabal_vision.piles import Pile, gather_piles
from kabal_vision.plane import Plane, in_frame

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
    tries: list[tuple[float, Plane, Columns, list[Pile]]] = []
    for view in (plane, plane.turned_round()):
        piles = gather_piles(cards, ends, view)
        if sum(not pile.is_faint for pile in piles) > MOST_PILES:
            return []
        facing = CAMERA_OPPOSITE * view.facing
        tries += [(facing + _cost(c, view, size), view, c, piles) for c in possible_columns(piles)]
    fits: list[Fit] = []
    best = WORST_FIT
    for cost, view, columns, piles in sorted(tries, key=lambda one: one[0]):
        if cost + least_cost(piles, columns) < best + CLOSE_FIT:
            fits += [
                Fit(view, columns, s, cost + s.cost) for s in possible_side_piles(piles, columns)
            ]
            best = min(best, *(fit.cost for fit in fits))
            fits = [fit for fit in fits if fit.cost < best + CLOSE_FIT]
    return sorted(fits, key=lambda fit: fit.cost)


def _cost(columns: Columns, view: Plane, size: tuple[int, int]) -> float:
    cost = columns.cost
    for n, pile in enumerate(columns.piles):
        if pile:
            cost += FANNED_BACKWARDS * max(-pile.fanned_down, 0)
        elif not in_frame(view.to_picture(np.array(columns.place(n))), size):
            cost += OUT_OF_FRAME
    return cost
