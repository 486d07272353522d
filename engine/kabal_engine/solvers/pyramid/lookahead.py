"""Chooses among moves by expectimax: the mean over each rank that may be turned, of the best reply.

Rollouts are too seldom won to tell Pyramid's moves apart. A net judges the states at which this
stops, and nothing is chosen with a card in view that a player would not have seen by then. The tree
grows a whole level at a time.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabal_engine.rules.cards import KING
from kabal_engine.search.bandit import Standing
from kabal_engine.search.budget import STATES_PER_SECOND, Budget
from kabal_engine.search.compiled import Ints, Reals, Struct
from kabal_engine.search.net import fitted
from kabal_engine.search.simd import Floats
from kabal_engine.solvers.pyramid.search.expectimax import (
    BEST,
    CARDS,
    NET,
    NODE,
    OUTCOME,
    PARENT,
    SHARE,
    expand,
    new_workspace,
)

FIRST_NODES, NODES_PER_SLICE, MOST_NODES = 8, 128, 40_000
# All in log-odds. MARGINS is how far behind the best a move may be and still be expanded, by level.
# REPLY_MARGIN is the same for a reply. A gap under CLOSE is within the net's error.
MARGINS, REPLY_MARGIN, CLOSE = (2.0, 1.0, 0.6, 0.4, 0.3), 0.3, 0.1
FLOOR = 0.00002  # differences between chances much smaller than this do not count


class Level(NamedTuple):
    outcomes: Reals
    replies: Ints


class Expander:
    def __init__(self, layout: Struct, weights: Floats) -> None:
        self._layout, self._workspace, self.work = layout.copy(), new_workspace(weights), 0
        self._outcomes = np.empty((NODES_PER_SLICE * KING, OUTCOME))
        self._replies = np.empty((len(self._outcomes), 2, NODE), np.int64)

    def level(self, nodes: Ints, *, names_cards: bool, first: int = 0) -> Level:
        """Expands the nodes. Their outcomes refer to them by number, counting from `first`."""
        parts = []
        for start in range(0, len(nodes), NODES_PER_SLICE):
            some, filled = nodes[start : start + NODES_PER_SLICE], (self._outcomes, self._replies)
            total, work = expand(self._layout, self._workspace, some, names_cards, *filled)
            self._outcomes[:total, PARENT] += first + start
            parts.append(Level(self._outcomes[:total].copy(), self._replies[:total].copy()))
            self.work += work
        return _joined(parts)

    def level_in_time(self, nodes: Ints, goes_on: Callable[[float], bool]) -> Level | None:
        """Expands in slices. Gives up when `goes_on` refuses the projected total of work."""
        before, parts = self.work, [self.level(nodes[:FIRST_NODES], names_cards=True)]
        for start in range(FIRST_NODES, len(nodes), NODES_PER_SLICE):
            if not goes_on(before + (self.work - before) * len(nodes) / start):
                return None
            some = nodes[start : start + NODES_PER_SLICE]
            parts.append(self.level(some, names_cards=True, first=start))
        return _joined(parts)


def _joined(parts: list[Level]) -> Level:
    return Level(*map(np.concatenate, zip(*parts, strict=True)))


def look_ahead(
    layout: Struct, starts: Ints, budget: Budget, *, to_the_end: bool = False
) -> list[Standing]:
    """Ranks the starts, the best first. With `to_the_end`, none is dropped on the way."""
    expander, effort = Expander(layout, fitted(NET)), STATES_PER_SECOND * budget.seconds

    def goes_on(work: float) -> bool:
        """Effort is counted in states, so that the same question gets the same answer."""
        return work <= effort and not budget.is_spent

    levels: list[tuple[Reals, Ints]] = []  # the outcomes, and the replies that were looked into
    alive, roots = np.arange(len(starts)), np.arange(len(starts))
    gaps, best = np.zeros(len(starts)), 0.0  # in log-odds
    level: Level | None = expander.level(starts, names_cards=False)
    while level:
        odds = _log_odds(_backed_up(levels, level.outcomes)[alive])
        best = odds.max()
        gaps[alive] = best - odds
        if not to_the_end:
            alive = alive[gaps[alive] <= MARGINS[min(len(levels), len(MARGINS) - 1)]]
        roots = roots[level.outcomes[:, PARENT].astype(int)]
        opened = _worth_opening(level, np.isin(roots, alive))
        levels.append((level.outcomes, opened))
        is_settled = len(alive) == 1 and len(levels) > 1
        if is_settled or not 0 < len(opened) <= MOST_NODES or not goes_on(expander.work):
            break
        nodes, roots = level.replies.reshape(-1, NODE)[opened], roots[opened // 2]
        level = expander.level_in_time(nodes, goes_on)
    budget.spend(expander.work)
    scores = np.clip((1 + 2 * FLOOR) / (1 + np.exp(gaps - best)) - FLOOR, 0, 1)
    order = np.argsort(gaps, kind="stable").tolist()
    return [Standing(n, float(scores[n]), bool(gaps[n] <= CLOSE)) for n in order]


def expected(outcomes: Reals) -> Reals:
    """The expected value of each parent node, over its outcomes."""
    values = outcomes[:, SHARE] * outcomes[:, BEST:].max(axis=1)
    return np.minimum(np.bincount(outcomes[:, PARENT].astype(int), values), 1.0)


def _log_odds(chances: Reals) -> Reals:
    return np.log((chances + FLOOR) / (1 - chances + FLOOR))


def _worth_opening(level: Level, is_wanted: NDArray[np.bool_]) -> Ints:
    """The indices of the replies to expand. One that is too far behind gets the value 0."""
    odds = _log_odds(level.outcomes[:, BEST:])
    is_near = odds[:, :1] - odds <= REPLY_MARGIN
    level.outcomes[:, BEST:] *= is_near
    return np.flatnonzero(is_near & is_wanted[:, None] & (level.replies[:, :, CARDS] != 0))


def _backed_up(levels: list[tuple[Reals, Ints]], last: Reals) -> Reals:
    values = expected(last)
    for outcomes, opened in reversed(levels):
        outcomes[opened // 2, BEST + opened % 2] = values
        values = expected(outcomes)
    return values
