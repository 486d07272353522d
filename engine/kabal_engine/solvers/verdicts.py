"""Whether a position of any game can be won, with or without unknown cards."""

import random
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

from kabal_engine.rules.play import is_won
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import arrangement, deduced, every_arrangement
from kabal_engine.search.answers import Advice, Outcome, SearchResult, Tally
from kabal_engine.search.budget import LEAST_MEMORY, Budget
from kabal_engine.search.portfolio import side_by_side
from kabal_engine.solvers.registry import Solver, advisor_for, solver_for

MOST_ARRANGEMENTS = 720  # up to this many are all tried
FIRST_SAMPLES = 12
SAMPLE_SHARE, HARD_SAMPLE_SHARE, PROOF_SHARE, HINT_SHARE = 0.02, 0.3, 0.5, 0.05  # of the whole time


def verdict(
    position: Table, budget: Budget, *, shorten: bool = True, hint: Advice | None = None
) -> SearchResult:
    """The budget's clock starts once the search is loaded. `hint` is the position's, if at hand."""
    try:
        found = _verdict(solver_for(position.rules), position, budget.anew(), shorten)
        if position.unknown_count and found.outcome in (Outcome.DEPENDS, Outcome.UNDECIDED):
            found = replace(found, win_chance=_own_chance(position, found, budget, hint))
    except MemoryError:
        found = SearchResult(Outcome.UNDECIDED, is_machine_full=True)
    return replace(found, assumed=position.assumed)


def _own_chance(
    position: Table, found: SearchResult, budget: Budget, hint: Advice | None
) -> float | None:
    """An estimate, which a count of every arrangement overrules."""
    if None in (*position.waste[-1:], *position.open_card):
        return None
    hint = hint or advisor_for(position.rules).advise(position, budget.anew(HINT_SHARE))
    if hint.is_certain or not hint.is_weighed:
        return None
    if found.tally and found.tally.is_complete:
        return min(hint.win_chance, found.tally.bounds()[1])
    return hint.win_chance


def _verdict(solver: Solver, position: Table, budget: Budget, shorten: bool) -> SearchResult:
    if is_won(position):
        return SearchResult(Outcome.WINNABLE)
    every = every_arrangement(position, MOST_ARRANGEMENTS)
    if every and len(every) == 1:
        whole = deduced(position) if position.unknown_count else every[0]
        return solver.solve(whole, budget, shorten=shorten)
    if win := solver.won_whatever(position, budget.part(SAMPLE_SHARE)):
        return win
    shuffler, budget = random.Random(0), budget.part(1 - HINT_SHARE)
    if every:
        shuffler.shuffle(every)
    samples = iter(every or (arrangement(position, shuffler) for _ in count()))
    share = max(SAMPLE_SHARE, 1 / len(every)) if every else SAMPLE_SHARE
    outcomes = _tried(solver, samples, budget, share, FIRST_SAMPLES)
    if not outcomes[Outcome.WINNABLE] and (
        proof := solver.lost_whatever(position, budget.part(PROOF_SHARE))
    ):
        return proof
    if not every and 2 * outcomes[Outcome.UNDECIDED] > FIRST_SAMPLES:
        outcomes, share = Counter(), HARD_SAMPLE_SHARE  # a few answers are worth more than none
    outcomes += _tried(solver, samples, budget, share)
    won, lost = outcomes[Outcome.WINNABLE], outcomes[Outcome.UNWINNABLE]
    is_complete = every is not None and outcomes.total() == len(every)
    if is_complete and lost == outcomes.total():
        return SearchResult(Outcome.UNWINNABLE)
    if not won + lost:
        return SearchResult(Outcome.UNDECIDED)
    tally = Tally(won, lost, outcomes[Outcome.UNDECIDED], is_complete)
    return SearchResult(Outcome.DEPENDS, tally=tally)


def _tried(
    solver: Solver, samples: Iterator[Table], budget: Budget, share: float, most: int | None = None
) -> Counter[Outcome]:
    """Each thread solves one sample at a time, in that share of the whole time."""
    outcomes: list[Outcome] = []
    remaining, taking, stop = islice(samples, most), threading.Lock(), threading.Event()

    def solve_some() -> None:
        while not (budget.is_spent or stop.is_set()):
            with taking:
                sample = next(remaining, None)
            if sample is None:
                return
            each = replace(budget.part(share, threads=1), memory=memory)
            outcomes.append(solver.solve(sample, each, write=False).outcome)

    memory = max(LEAST_MEMORY, budget.memory // budget.threads)
    side_by_side(solve_some, solve_some if budget.threads > 1 else lambda: None, stop)
    return Counter(outcomes)
