"""Counts the face-down cards of fanned columns. Lengths are in card widths.

A back's ornament can look like an edge, and a borderless back's edge can be invisible. But a player
starts every column on one line and fans them all by about one step. So a fan is a hidden Markov
chain of edges, from the first face-up card back to that line, and each count gets a chance.
"""

from functools import cache
from itertools import combinations

import numpy as np

from kabal_engine.observing import CERTAIN
from kabal_vision.arrays import Array
from kabal_vision.layouts.weights import Length, Odds, Share
from kabal_vision.piles.gathering import Pile
from kabal_vision.piles.plane import Plane
from kabal_vision.piles.weights import Score

CELL = 0.025
GRID = np.arange(0, Length.LONGEST_FAN, CELL, dtype=np.float32)  # from the first face-up card


def count_backs(
    columns: tuple[Pile | None, ...], dealt: tuple[int, ...], plane: Plane
) -> dict[Pile, tuple[int, tuple[float, float]]]:
    """Each column's count, and the cost of its being one less and one more."""
    slots, piles = [n for n, pile in enumerate(columns) if pile], list(filter(None, columns))
    if not piles:
        return {}
    counts = np.arange(max(dealt) + 1)
    fits = _likelihoods(piles, plane, len(counts))
    # The step is common to all columns, and so is the side from which they were dealt.
    excess = counts - (np.array([dealt, dealt[::-1]])[:, None, slots, None] - 1)
    joint = fits * np.where(excess, Odds.MORE_THAN_DEALT ** np.maximum(excess, 0), Odds.AS_DEALT)
    columns_fit = joint.sum(axis=3, keepdims=True)
    together = np.log(columns_fit).sum(axis=2, keepdims=True)
    chances = (joint / columns_fit * np.exp(together - together.max())).sum(axis=(0, 1))
    found = {}
    for pile, costs in zip(piles, (-np.log(chances)).tolist(), strict=True):
        best, costs = costs.index(min(costs)), [*costs, np.inf]
        fewer, more = (min(costs[n] - costs[best], CERTAIN) for n in (best - 1, best + 1))
        found[pile] = best, (fewer, more)
    return found


def _likelihoods(piles: list[Pile], plane: Plane, counts: int) -> Array:
    """Of the marks, for each kind of fan, column and count."""
    starts = np.array([_start(pile, plane) for pile in piles])
    marks = np.zeros((len(piles), len(GRID)), np.float32)
    for row, pile, start in zip(marks, piles, starts.tolist(), strict=True):
        for back in pile.backs:
            # Nearer than a sliver, only a clear mark is more than the face-up card's own end.
            least = -Length.SLIVER if back.weight > Score.CLEAR_EDGE else Length.SLIVER
            if back.peeps > 0 and least < start - back.y < GRID[-1]:
                cell = max(round((start - back.y) / CELL), 0)
                row[cell] += Odds.EDGE * (back.weight / Odds.EDGE_SCORE) ** 3
    # Some decks' edges all show and others' seldom do, so that is common to the columns too.
    unseen = np.array(Odds.UNSEEN_EDGE, np.float32)[:, None, None, None]
    edges = unseen + (1 - unseen) * marks
    to_line = GRID - (starts - _starting_line(piles))[:, None]
    at_line = _bell(to_line, Length.LINE_ERROR) + Odds.OFF_LINE
    steps = _steps()
    reached = (steps[:, :1] + Odds.ODD_STEP * CELL * (Length.BACK_STEPS[1] > GRID)) * edges
    fits = [np.broadcast_to(at_line[:, 0], reached.shape[:-1])]
    for _ in range(1, counts):
        fits.append((reached * at_line).sum(axis=-1))
        reached = reached @ steps * edges
    found = np.stack(fits, axis=-1).reshape(-1, len(piles), counts)
    waiting = [not pile.faces for pile in piles]  # their last card is face down too
    found[:, waiting] = np.roll(found[:, waiting], 1, axis=2) * (np.arange(counts) > 0)
    return found + 1e-12


def _bell(misses: Array, spread: float) -> Array:
    bell: Array = np.exp(-np.minimum((misses / spread) ** 2 / 2, 20))
    return bell


@cache
def _steps() -> Array:
    """For each usual step, the chance of going from each cell to each other."""
    usual = np.geomspace(*Length.BACK_STEPS, 14)[:, None]
    error = Length.EDGE_ERROR / Share.UNEVEN_FAN  # it weighs most in a tight fan
    gaps = _bell(np.log((GRID + error) / (usual + error)), Share.UNEVEN_FAN) * (GRID > 2 * CELL)
    cells = np.arange(len(GRID))
    chances = (gaps / gaps.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.ascontiguousarray(np.triu(chances[:, cells - cells[:, None]], 1))


def _start(pile: Pile, plane: Plane) -> float:
    """The first face-up card's y as its far end gives it, which is how those of backs are known."""
    if not pile.faces or not (named := pile.faces[0].named):
        return pile.last[1]
    end, middle = float(plane.from_picture(named.face.ends)[:, 1].min()), pile.faces[0].y
    return end + plane.card_length / 2 if end < middle else middle


def _starting_line(piles: list[Pile]) -> Array:
    """Where each column should start: on the line that most do, with few above it."""
    xs, heads = np.array([(pile.x, pile.head) for pile in piles]).T
    far = [(a, b) for a, b in combinations(piles, 2) if abs(a.x - b.x) > 2]
    slants = np.array([0, *((a.head - b.head) / (a.x - b.x) for a, b in far)])
    rises = np.multiply.outer(slants[abs(slants) < Share.SLANT], xs - xs[:, None])
    lines = (heads[:, None] + rises).reshape(-1, len(piles))
    below = (heads - lines) / Length.LINE_ERROR
    costs = np.minimum(below**2, np.where(below > 0, 1, 4))
    # Dark on a dark table, the first edge of a column is the faintest.
    for n, pile in enumerate(piles):
        for faint in (back.y for back in pile.backs if back.y < pile.head):
            costs[:, n] = np.minimum(costs[:, n], ((faint - lines[:, n]) / Length.LINE_ERROR) ** 2)
    best: Array = lines[costs.sum(axis=1).argmin()]
    return best
