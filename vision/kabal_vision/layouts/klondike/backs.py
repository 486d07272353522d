"""Counts the face-down cards of fanned columns. Lengths are in card widths.

A back's ornament can look like an edge, and a borderless back's edge can be invisible. But a player
starts every column on one line and fans them all by about one step, so the edges are chosen to fit.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from kabal_engine.klondike import COLUMNS
from kabal_vision.arrays import Array
from kabal_vision.piles.gathering import Pile

STEPS = np.geomspace(0.1, 0.75, 32)
EVEN_ODDS = 0.27  # the score at which a mark is as likely an edge as not
UNEVENNESS = 0.28  # of the logarithm of a step
CLEAR_EDGE = 0.45
SLIVER = 0.04
ON_THE_LINE, OFF_THE_LINE = 0.15, 0.3
GREATEST_SLANT = 0.15
# Costs
ODD_STEP = 2.5
UNSEEN_EDGE, UNSEEN_FIRST_EDGES = 0.9, 0.1
UNSEEN_AMONG_CLEAR = 5.0  # more, for each point by which the usual edge scores above CLEAR_EDGE
MORE_THAN_DEALT = 3.0
AS_DEALT = -0.7


def rough_counts(piles: list[Pile]) -> dict[Pile, int]:
    """From the edges alone, for piles that may or may not be columns."""
    gains, counts, _ = np.array([_best_fans(pile, None, UNSEEN_EDGE) for pile in piles]).swapaxes(
        0, 1
    )
    return dict(zip(piles, map(int, counts[:, gains.sum(axis=0).argmax()]), strict=True))


def column_counts(columns: Sequence[Pile | None]) -> tuple[tuple[int, ...], frozenset[int]]:
    """The count of each column, and the columns (from 0) whose count rests on unseen edges."""
    slots = np.array([n for n, pile in enumerate(columns) if pile])
    piles = [pile for pile in columns if pile]
    if not piles:
        return (0,) * COLUMNS, frozenset()
    scores = [back.weight for pile in piles for back in pile.backs if back.weight > EVEN_ODDS]
    missing = UNSEEN_EDGE + UNSEEN_AMONG_CLEAR * max(float(np.median(scores or 0)) - CLEAR_EDGE, 0)
    starts = zip(piles, _starting_line(piles), strict=True)
    fans = [_best_fans(pile, y, missing) for pile, y in starts]
    gains, counts, unseen = np.array(fans).swapaxes(0, 1)
    against_deal = [
        (MORE_THAN_DEALT * np.maximum(counts - dealt, 0) + AS_DEALT * (counts == dealt)).sum(axis=0)
        for dealt in (slots[:, None], COLUMNS - 1 - slots[:, None])
    ]
    step = np.argmax(gains.sum(axis=0) - np.minimum(*against_deal))
    found = np.zeros(COLUMNS, int)
    found[slots] = counts[:, step]
    return tuple(found.tolist()), frozenset(slots[unseen[:, step] > 0].tolist())


def _starting_line(piles: list[Pile]) -> Array:
    """Where each column should start: on the line that most do, with few above it."""
    xs, heads = np.array([(pile.x, pile.head) for pile in piles]).T
    slants = [
        (a.head - b.head) / (a.x - b.x) for a, b in combinations(piles, 2) if abs(a.x - b.x) > 2
    ]
    slants = [0.0, *(slant for slant in slants if abs(slant) < GREATEST_SLANT)]
    lines = (heads[:, None] + np.multiply.outer(slants, xs - xs[:, None])).reshape(-1, len(piles))
    below = (heads - lines) / ON_THE_LINE
    costs = np.minimum(below**2, np.where(below > 0, 1, 4))
    # Dark on a dark table, the first edge of a column is the faintest.
    for n, pile in enumerate(piles):
        for faint in (back.y for back in pile.backs if back.y < pile.head):
            costs[:, n] = np.minimum(costs[:, n], ((faint - lines[:, n]) / ON_THE_LINE) ** 2)
    best: Array = lines[costs.sum(axis=1).argmin()]
    return best


def _best_fans(pile: Pile, line: float | None, missing: float) -> Array:
    """For each step: how well the best chain of edges fits, its cards, and how many are unseen."""
    start = pile.faces[0].y_by_end if pile.faces else float(pile.last[1])
    edges = [back for back in pile.backs[::-1] if back.shows[1] < 0 and back.y < start - SLIVER]
    places = np.array([start, *(edge.y for edge in edges)])
    chains = np.zeros((len(places), 3, len(STEPS)))
    for n, edge in enumerate(edges, 1):
        cards, uneven = _cards_in(places[:n] - edge.y, missing)
        # Only the gap to the face-up card may be a sliver: elsewhere that is one edge seen twice.
        uneven[0] = np.minimum(uneven[0], ODD_STEP)
        gain = 3 * np.log(edge.weight / EVEN_ODDS) - uneven - missing * (cards - 1)
        chains[n] = _best(chains[:n] + np.stack([gain, cards, cards - 1], axis=1))
    if line is not None:
        cards, uneven = _cards_in(places - line, UNSEEN_FIRST_EDGES)
        to_line = np.stack(
            [-uneven - UNSEEN_EDGE - UNSEEN_FIRST_EDGES * cards, cards, cards], axis=1
        )
        chains += to_line * (places - line > OFF_THE_LINE)[:, None, None]
    fan = _best(chains)
    peeps_out = any(back.weight > CLEAR_EDGE and back.y < start + SLIVER for back in pile.backs)
    fan[1] = np.maximum(fan[1], peeps_out) if pile.faces else fan[1] + 1
    return fan


def _cards_in(gaps: Array, missing: float) -> tuple[Array, Array]:
    """How many cards fill each gap at each step, and the cost of their not quite filling it.

    `missing` is what each edge within the gap costs.
    """
    steps = np.maximum(gaps, 1e-3)[:, None] / STEPS
    cards = np.maximum(np.round(steps - 0.1) - np.array([0, 1])[:, None, None], 1)
    uneven = cards * (np.log(steps / cards) / UNEVENNESS) ** 2 / 2
    is_fewer = uneven[1] < uneven[0] + missing - UNSEEN_EDGE
    return np.where(is_fewer, cards[1], cards[0]), np.where(is_fewer, uneven[1], uneven[0])


def _best(chains: Array) -> Array:
    """For each step, the chain with the greatest gain."""
    best: Array = chains[chains[:, 0].argmax(axis=0), :, np.arange(len(STEPS))].T
    return best
