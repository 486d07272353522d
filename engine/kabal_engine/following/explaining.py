"""Finds the likeliest short run of events from the remembered game to what a look shows."""

import heapq
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from kabal_engine.following import talon
from kabal_engine.following.matching import MOVE, Fit, Matcher, Way
from kabal_engine.problems import Problem

MOST_TABLES = 150  # from each start


@dataclass(frozen=True)
class Explanation:
    table: Any = None
    cost: float = math.inf
    undone: int = 0  # how many steps were taken back first
    start: Any = None  # the table after that
    way: Way = ()
    fit: Fit = field(default_factory=Fit)

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(move for step in self.way for move in step.moves)

    @property
    def troubles(self) -> list[Problem]:
        return [step.trouble for step in self.way if step.trouble]

    @property
    def is_clean(self) -> bool:
        return not self.fit.odd and not self.troubles


def explain(
    matcher: Matcher, starts: Iterable[tuple[Any, float]], is_valid: Callable[[Any], bool]
) -> Explanation:
    """`starts` are the present table and those before it, each with the cost of going back."""
    best = Explanation()
    for undone, (table, cost) in enumerate(starts):
        if cost >= best.cost:
            break
        best = _search(matcher, Explanation(table, cost, undone, table), best, is_valid)
    return best


def _search(
    matcher: Matcher, root: Explanation, best: Explanation, is_valid: Callable[[Any], bool]
) -> Explanation:
    order, cheapest = count(), {root.table: root.cost}
    waiting = [(0.0, next(order), root.cost, root.table, root.way, matcher.fit(root.table))]
    # Taking back and playing on unseen is rare, and to look for it everywhere would be slow.
    for _ in range(MOST_TABLES // (1 + 20 * bool(root.undone))):
        if not waiting:
            break
        _, _, cost, table, way, fit = heapq.heappop(waiting)
        if cost + fit.cost < best.cost:
            most = best.cost - cost - fit.cost
            for last, rest in talon.endings(matcher, table, most, is_obstructed=fit.is_obstructed):
                total = cost + fit.cost + sum(step.cost for step in last) + rest.cost
                end = last[-1].table if last else table
                found = Explanation(end, total, root.undone, root.table, way + last, fit + rest)
                if total < best.cost and (found.troubles or is_valid(end)):
                    best = found
        if cost + MOVE / 2 >= best.cost:
            continue
        for more in matcher.ways_on(table, fit):
            then, dearer = more[-1].table, cost + sum(step.cost for step in more)
            if dearer < min(best.cost, cheapest.get(then, math.inf)):
                cheapest[then], fits = dearer, matcher.fit(then)
                rank = dearer + fits.cost + fits.pull
                heapq.heappush(waiting, (rank, next(order), dearer, then, way + more, fits))
    return best
