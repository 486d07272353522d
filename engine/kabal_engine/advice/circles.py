"""Keeps hints out of circles, with no memory.

A search from the middle of a plan may prefer another plan, which undoes the first one's moves. So
the hints are played ahead, one move at a time, up to a move that cannot be undone. If they come
round to a table instead, the best plan of that circle holds for every table on its way. Each of
those tables finds the same circle, so all agree.
"""

from collections.abc import Callable
from functools import cache, partial, reduce

from kabal_engine.rules.play import applied
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.lines import is_lasting

Search = Callable[[Table], Advice]  # gives the same advice whenever it is asked about a table
Resume = Callable[[Table, Advice, Table], Advice | None]
Circle = Callable[[Table, Search], list[Table]]

MOST_ROUNDS = 4  # the plans of two circles can form a wider one, which the next round settles
SHORT = 4  # tables. Nearly every circle has no more, and so these are searched even in overtime.


def without_circles(table: Table, search: Search, resume: Resume, budget: Budget) -> Advice:
    """It plays ahead while there is time. A search that ran out of it would not repeat itself."""
    search, before = cache(search), budget.left
    advice = search(table)
    needed = before - budget.left

    def circle(start: Table, search: Search) -> list[Table]:
        return _circle(start, search, lambda: budget.left > needed)

    for _ in range(0 if advice.is_undecided and budget.is_spent else MOST_ROUNDS):
        if not circle(table, search):
            break
        search = cache(partial(_agreed, search, resume, circle))
        advice = search(table)
    return advice


def _circle(table: Table, search: Search, has_time: Callable[[], bool]) -> list[Table]:
    """The tables that the hints from here would go round in. None if they get out."""
    way: list[Table] = []
    while table not in way:
        moves = search(table).moves if len(way) < SHORT or has_time() else ()
        if not moves or is_lasting(table, moves[0]):
            return []
        way.append(table)
        table = applied(table, moves[0])
    return way[way.index(table) :]


def _agreed(search: Search, resume: Resume, circle: Circle, table: Table) -> Advice:
    def rank(start: Table) -> tuple[float, int, int, str]:
        advice = search(start)
        left = len(reduce(applied, advice.moves, start).in_play)
        return -advice.win_chance, left, len(advice.moves), str(advice.moves)

    best = min(circle(table, search), key=rank, default=table)
    rest = None if best == table else resume(best, search(best), table)
    return rest or search(table)
