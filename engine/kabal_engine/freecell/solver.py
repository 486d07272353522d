"""FreeCell's hints and verdicts. Every card shows, so a hint is the start of a plan that wins."""

from random import Random

from kabal_engine.answers import Advice, Outcome, Reason, Verdict
from kabal_engine.budget import Budget
from kabal_engine.dealing import deal
from kabal_engine.freecell.plans import completed, recalled, remember
from kabal_engine.freecell.search.solving import furthest_line, solve
from kabal_engine.games import FreeCellRules
from kabal_engine.play import is_won, legal_moves
from kabal_engine.table import Table
from kabal_engine.unknowns import arrangement

__all__ = ["advise", "lost_whatever", "solve", "warm_up", "won_whatever"]

UNDECIDED_CHANCE = 0.5  # nothing is known either way
SAMPLES = 20  # of the unknown cards


def advise(table: Table, budget: Budget) -> Advice:
    if is_won(table):
        return Advice(Reason.WON, 1)
    if table.unknown_count > 1:
        hiding = (n for n, column in enumerate(table.columns, 1) if None in column.up)
        return Advice(Reason.FAN_OUT, _sampled_chance(table, budget), turn_up=tuple(hiding))
    table = completed(table)
    if plan := recalled(table):
        return Advice(Reason.WINS, 1, plan)
    if not any(legal_moves(table)):
        return Advice(Reason.STUCK, 0)
    verdict = solve(table, budget, shorten=True)
    if verdict.outcome is Outcome.UNWINNABLE:
        return Advice(Reason.LOST, 0)
    if verdict.outcome is Outcome.UNDECIDED:
        moves = furthest_line(table)
        return Advice(Reason.BEST_GUESS if moves else Reason.NO_PLAN, UNDECIDED_CHANCE, moves)
    remember(table, verdict.moves)
    return Advice(Reason.WINS, 1, verdict.moves)


def _sampled_chance(table: Table, budget: Budget) -> float:
    """Once the cards show, the hints win whatever can be won. Samples never make that certain."""
    samples = (arrangement(table, Random(seed)) for seed in range(SAMPLES))
    outcomes = [solve(one, budget.part(1 / SAMPLES), write=False).outcome for one in samples]
    won, lost = outcomes.count(Outcome.WINNABLE), outcomes.count(Outcome.UNWINNABLE)
    return (won + 1) / (won + lost + 2)


def lost_whatever(_table: Table, _budget: Budget) -> Verdict | None:
    """Few cards are ever unknown, so the proof is to try each way that they can lie."""
    return None


def won_whatever(_table: Table, _budget: Budget) -> Verdict | None:
    """A winning line names every card."""
    return None


def warm_up() -> None:
    """Compile or load every kernel, so that no search spends its own time on that."""
    solve(deal(1, FreeCellRules()), Budget(0))
