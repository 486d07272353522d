"""Finds the seven columns among the piles. Costs are roughly minus the logarithm of a chance."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from kabal_engine.klondike import COLUMNS
from kabal_vision.arrays import Array
from kabal_vision.piles.gathering import MISSED_BACKS, Pile

IN_LINE = 0.75  # how far a column's first card may lie from the line of the others
SAME_LANE = 0.7
SLANT = 0.12
USUAL_PITCH, LEAST_PITCH = 1.27, 0.92
OFF_PLACE = 0.16  # how far columns lie from evenly spaced, as a share of the pitch
EMPTY_COLUMN = 0.5
EXTRA_BACK = 1.3  # for a face-down card more than the deal gave a column
DEALT_FROM_RIGHT = 3.0
PLAINLY_NEW = 2.0
MOST_SPACINGS = 4


@dataclass(frozen=True)
class Columns:
    piles: tuple[Pile | None, ...]
    left: float  # x of column 1
    pitch: float
    slant: float
    line: float  # y of the columns' first cards, at x = 0
    cost: float

    def place(self, column: int) -> tuple[float, float]:
        """Where the first card of a column, counted from 0, belongs."""
        x = self.left + column * self.pitch
        return x, self.line + self.slant * x

    def slot(self, pile: Pile) -> float:
        """Where `pile` lies across the table, with the columns at 0 to 6."""
        return (pile.x - self.left) / self.pitch

    def below_line(self, pile: Pile) -> float:
        return pile.head - self.line - self.slant * pile.x


def possible_rows(piles: list[Pile]) -> list[tuple[Pile, ...]]:
    """Which piles could be the columns."""
    choices: dict[tuple[Pile, ...], None] = {}
    for row in _rows([pile for pile in piles if not pile.is_faint]):
        # The stock, waste or foundations may lie in the same row, at either end.
        most = min(len(row), COLUMNS)
        for count in range(max(most - 2, 1), most + 1):
            for start in range(len(row) - count + 1):
                choices[tuple(row[start : start + count])] = None
    return list(choices)


def _rows(piles: list[Pile]) -> list[list[Pile]]:
    """Sets of piles that start on one line, each from left to right."""
    order = sorted(piles, key=lambda pile: pile.x)
    if not order:
        return []
    xs, heads = np.array([(pile.x, pile.head) for pile in order]).T
    same_lane = abs(xs[:, None] - xs) < SAME_LANE
    rows = set()
    for slant in (-SLANT, 0, SLANT):
        level = heads - slant * xs
        below = level - level[:, None]  # for each pile's line, how far each pile is from it
        # A column whose backs were missed seems to start further down.
        in_band, off = (below > -IN_LINE) & (below < MISSED_BACKS), abs(below)
        beaten = (same_lane & in_band[:, None] & (off[:, None] < off[..., None])).any(axis=2)
        for band in (*(in_band & ~beaten), *((off < IN_LINE) & ~beaten)):
            rows.add(tuple(np.flatnonzero(band).tolist()))
    longest = max(map(len, rows))
    return [[order[n] for n in row] for row in sorted(rows) if 2 * len(row) >= longest - 1]


def _off_line(misses: Array) -> float:
    return float(np.log1p((misses / 0.35) ** 2).sum())


def _as_new_deal(row: tuple[Pile, ...], across: Array) -> float:
    """Seven single cards on a line that sinks to the right need no backs to be seen."""
    if [len(pile.faces) for pile in row] != [1] * COLUMNS:
        return np.inf
    ys = np.array([pile.last[1] for pile in row])
    slant = max(across @ ys / (across @ across), 0)
    return _off_line(ys - ys.mean() - slant * across)


def spacings(row: tuple[Pile, ...], backs: list[int]) -> Iterator[Columns]:
    """The likeliest ways to number the piles of `row`, with empty columns between and beside."""
    xs, heads = np.array([(pile.x, pile.head) for pile in row]).T
    across = xs - xs.mean()
    slant = float(across @ heads / (across @ across + 10))
    line = float(np.mean(heads - slant * xs))
    crooked = _off_line(heads - line - slant * xs) + np.log1p((slant / 0.1) ** 2)
    as_new_deal = _as_new_deal(row, across)
    crooked = min(crooked, as_new_deal)

    slots = np.array(list(combinations(range(COLUMNS), len(row))))
    steps = slots - slots.mean(axis=1, keepdims=True)
    pitch = (steps @ across + 0.1 * USUAL_PITCH) / ((steps**2).sum(axis=1) + 0.1)
    uneven = 1.5 * np.log1p(((across / pitch[:, None] - steps) / OFF_PLACE) ** 2 / 3).sum(axis=1)
    costs = crooked + uneven + (np.log(pitch / USUAL_PITCH) / 0.2) ** 2 / 2

    def against_deal(dealt: Array) -> Array:
        extra = EXTRA_BACK * np.sqrt(np.maximum(backs - dealt, 0)).sum(axis=1)
        # The columns that were dealt fewest cards empty first.
        cost: Array = extra + 0.15 * (sum(range(COLUMNS)) - dealt.sum(axis=1))
        return cost

    from_left, from_right = against_deal(slots), against_deal(COLUMNS - 1 - slots)
    if as_new_deal < PLAINLY_NEW:
        from_left = np.minimum(from_left, EXTRA_BACK)  # it is the backs that were miscounted
    costs += np.minimum(from_left, from_right + DEALT_FROM_RIGHT)
    costs += EMPTY_COLUMN * (COLUMNS - len(row)) + np.where(pitch < LEAST_PITCH, np.inf, 0)
    for n in np.argsort(costs, kind="stable")[:MOST_SPACINGS]:
        if np.isfinite(costs[n]):
            at_slot = dict(zip(slots[n].tolist(), row, strict=True))
            yield Columns(
                piles=tuple(map(at_slot.get, range(COLUMNS))),
                left=float(xs.mean() - pitch[n] * slots[n].mean()),
                pitch=float(pitch[n]),
                slant=slant,
                line=line,
                cost=float(costs[n]),
            )
