"""Spider's `Solver`."""

from functools import reduce

from kabal_engine.answers import Advice, Choice, HintStyle, Line, Verdict
from kabal_engine.budget import Budget
from kabal_engine.dealing import as_seen, deal
from kabal_engine.games import SpiderRules
from kabal_engine.play import applied
from kabal_engine.search.portfolio import first_answer
from kabal_engine.spider import advice
from kabal_engine.spider.search.solving import exhaustive, solve
from kabal_engine.table import Table

__all__ = ["advise", "compare", "lost_whatever", "play_on", "solve", "warm_up", "won_whatever"]


def advise(table: Table, budget: Budget, _style: HintStyle = HintStyle.STRONGEST) -> Advice:
    return advice.advise(table, budget)


def compare(table: Table, one: Line, other: Line, budget: Budget) -> tuple[Choice, Choice]:
    first, second = (
        Choice(line, advise(reduce(applied, line, table), budget.part(0.5)).win_chance)
        for line in (one, other)
    )
    return first, second


def play_on(_table: Table, _budget: Budget) -> Line:
    return ()


def lost_whatever(table: Table, budget: Budget) -> Verdict | None:
    """When no unknown card can be got at. One that lies face up might be part of a run."""
    if any(None in column.up or (column.down and not column.up) for column in table.columns):
        return None
    ending = first_answer([exhaustive(table, budget.memory)], [], budget)
    return ending if isinstance(ending, Verdict) else None


def won_whatever(_table: Table, _budget: Budget) -> None:
    """There is none, as every card must show before it can go."""


def warm_up() -> None:
    table = deal(0, SpiderRules(suits=1))
    advise(as_seen(table), Budget.of_states(10_000))
    solve(table, Budget.of_states(50_000), write=False)
