"""Whether a position of either game can be won, with or without unknown cards."""

import random
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import Any

from kabal_engine.answers import Outcome, Tally, Verdict
from kabal_engine.budget import LEAST_MEMORY, Budget
from kabal_engine.games import Game, game_of
from kabal_engine.search.portfolio import side_by_side

MOST_ARRANGEMENTS = 720  # up to this many are all tried
FIRST_SAMPLES = 12
SAMPLE_SHARE, PROOF_SHARE = 0.02, 0.5  # of the whole time


def verdict(position: Any, budget: Budget, *, shorten: bool = True) -> Verdict:
    game = game_of(position)
    brain = game.brain()
    if game.is_won(position):
        return Verdict(Outcome.WINNABLE)
    every = brain.every_arrangement(position, MOST_ARRANGEMENTS)
    if every and len(every) == 1:
        return brain.solve(every[0], budget, shorten=shorten)
    if win := brain.won_whatever(position, budget.part(SAMPLE_SHARE)):
        return win
    shuffler = random.Random(0)
    if every:
        shuffler.shuffle(every)
    samples = iter(every or (brain.arrangement(position, shuffler) for _ in count()))
    share = max(SAMPLE_SHARE, 1 / len(every)) if every else SAMPLE_SHARE
    outcomes = _tried(game, samples, budget, share, FIRST_SAMPLES)
    if not outcomes[Outcome.WINNABLE] and (
        proof := brain.lost_whatever(position, budget.part(PROOF_SHARE))
    ):
        return proof
    outcomes += _tried(game, samples, budget, share)
    won, lost = outcomes[Outcome.WINNABLE], outcomes[Outcome.UNWINNABLE]
    is_complete = every is not None and outcomes.total() == len(every)
    if is_complete and lost == outcomes.total():
        return Verdict(Outcome.UNWINNABLE)
    if not won + lost:
        return Verdict(Outcome.UNDECIDED)
    return Verdict(
        Outcome.DEPENDS, tally=Tally(won, lost, outcomes[Outcome.UNDECIDED], is_complete)
    )


def _tried(
    game: Game, samples: Iterator[Any], budget: Budget, share: float, most: int | None = None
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
            each = replace(budget.part(share), threads=1, memory=memory)
            outcomes.append(game.brain().solve(sample, each, write=False).outcome)

    memory = max(LEAST_MEMORY, budget.memory // budget.threads)
    side_by_side(solve_some, solve_some if budget.threads > 1 else lambda: None, stop)
    return Counter(outcomes)
