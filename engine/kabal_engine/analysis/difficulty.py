"""Winnable deals that are easy, medium or hard, by how often the plain player wins them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from random import Random

from kabal_engine.analysis import plain_player
from kabal_engine.rules.deals import deal
from kabal_engine.rules.description import Rules
from kabal_engine.search.answers import Outcome
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for

TRIES = 10  # of the plain player, on each deal
SEARCH_TIME = 20  # times that of a verdict


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


WINS = {
    Difficulty.HARD: range(1),
    Difficulty.MEDIUM: range(1, 7),
    Difficulty.EASY: range(7, TRIES + 1),
}


@dataclass(frozen=True)
class RatedDeal:
    number: int
    wins: int  # of the plain player's tries


def difficulty_of(wins: int) -> Difficulty:
    return next(name for name, band in WINS.items() if wins <= band[-1])


def rated(number: int, rules: Rules) -> RatedDeal:
    return RatedDeal(number, sum(_tries(number, rules)))


def _tries(number: int, rules: Rules) -> Iterator[bool]:
    table = deal(number, rules)
    return (plain_player.wins(table, Random(seed)) for seed in range(TRIES))


def winnable(start: int, rules: Rules, wanted: Difficulty | None, budget: Budget) -> RatedDeal:
    """The first deal from `start` on that is proved winnable within `budget`, and is as wanted.

    Some rules give no easy deals, and others no hard ones. When the time for the search is up,
    the answer is the winnable deal that came nearest.
    """
    solver = solver_for(rules)  # loaded before the clock starts
    search, band = budget.anew(SEARCH_TIME), WINS[wanted] if wanted else range(TRIES + 1)
    misses: dict[int, float] = {}  # by how many wins
    for number in count(start):
        if misses and search.is_spent:
            break
        # In too little time no deal of Spider is ever proved, and the search would not end.
        each = replace(budget, seconds=max(budget.seconds, 1)) if search.is_spent else budget
        verdict = solver.solve(deal(number, rules), each.anew(), write=False)
        if verdict.outcome is not Outcome.WINNABLE:
            continue
        won = 0
        for tried, is_win in enumerate(_tries(number, rules), 1):
            won += is_win
            if won > band[-1] or won + TRIES - tried < band[0]:
                misses[number] = min(abs(won * TRIES / tried - wins) for wins in band)
                break
        else:
            return RatedDeal(number, won)
    return rated(min(misses, key=misses.__getitem__), rules)
