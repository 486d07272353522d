"""The `Solver` of any game that has no search of its own."""

from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import GolfRules
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Outcome, SearchResult
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.general.advice import advise, compare, play_on, resume, warm_up_hints
from kabal_engine.solvers.general.search.exact import solve

__all__ = [
    "advise",
    "compare",
    "lost_whatever",
    "play_on",
    "resume",
    "solve",
    "warm_up",
    "warm_up_hints",
    "won_whatever",
]


def lost_whatever(table: Table, budget: Budget) -> SearchResult | None:
    verdict = solve(table, budget, write=False)
    return verdict if verdict.outcome is Outcome.UNWINNABLE else None


def won_whatever(table: Table, budget: Budget) -> SearchResult | None:
    verdict = solve(table, budget)
    return verdict if verdict.outcome is Outcome.WINNABLE else None


def warm_up() -> None:
    solve(deal(0, GolfRules()), Budget(0))
