"""Chooses among moves by playing each out in the same samples of the unseen cards.

A play-out chooses as a player could, without looking at unseen cards. When it is stuck it may take
back a move that showed one, which is a peek. A win counts for less with each peek, since a solver
that sees everything overrates its chances and sees no gain in finding things out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabal_engine.budget import STATES_PER_SECOND, Budget
from kabal_engine.search.compiled import Ints, Record
from kabal_engine.search.portfolio import side_by_side
from kabal_engine.search.visited import new_table
from kabal_engine.search.walks import FRAME, new_walk

STATES_PER_ROUND = 40_000
STATES_WORTH_A_THREAD = 5_000
FIRST_SAMPLES = 8
DEVIATIONS = 2.0
HOPELESS = 0.0001  # a score below this means that next to no sample was won
HALVINGS = 6  # of the field, over the whole effort


@dataclass(frozen=True)
class Style:
    """How one game is played out."""

    most_states: int  # in one play-out
    most_peeks: int
    peek_cost: float  # a win after n peeks is worth 1 / (1 + n * peek_cost)
    fewest_samples: int
    tolerance: float  # a difference in score that is not worth settling


class Standing(NamedTuple):
    start: int  # its number
    score: float
    is_close: bool  # to the best: the gap is within the noise, or not worth settling


class Player:
    """Plays samples out on one thread, with its own copy of the layout to shuffle."""

    def __init__(self, play_out: Callable[..., int], layout: Record, style: Style) -> None:
        self._play_out, self._style = partial(play_out, layout.copy()), style
        self._walk = new_walk()
        self._walk["most_peeks"] = style.most_peeks
        self._frames = np.empty((style.most_states + 1, FRAME), np.int64)
        self._table = new_table(2 << (2 * style.most_states).bit_length())
        self.states = 0

    def play(self, given: tuple[object, ...], starts: Ints, first: int, peeks: Ints) -> None:
        room = self._walk, self._frames, self._table
        self.states += self._play_out(*given, starts, first, self._style.most_states, *room, peeks)


def worth(peeks: Ints, style: Style) -> NDArray[np.float64]:
    return np.asarray((peeks >= 0) / (1 + style.peek_cost * np.maximum(peeks, 0)))


def race(
    play_out: Callable[..., int],
    layout: Record,
    given: tuple[object, ...],
    starts: Ints,
    style: Style,
    budget: Budget,
    *,
    to_the_end: bool = False,
) -> list[Standing]:
    """The best first. Of equals, the earlier start wins.

    `play_out` takes the layout, then `given`, then what `Player` supplies. With `to_the_end`, the
    last two use all the time, which tells how large their gap is and not only who leads.
    """
    one, other = Player(play_out, layout, style), Player(play_out, layout, style)
    alive = np.arange(len(starts))
    scores = np.zeros((0, len(starts)))
    behind: dict[int, tuple[int, float, float]] = {}  # whom each lost to, the gap and its noise
    tolerance = -np.inf if to_the_end else style.tolerance
    # Effort is counted in states, so that the same question gets the same answer. On a slow machine
    # the clock still ends it.
    count, states, effort = FIRST_SAMPLES, 0, STATES_PER_SECOND * budget.seconds
    while True:
        peeks, first, half = np.empty((count, len(alive)), np.int64), len(scores), count // 2
        if budget.threads > 1 and states > STATES_WORTH_A_THREAD:
            side_by_side(
                partial(one.play, given, starts[alive], first, peeks[:half]),
                partial(other.play, given, starts[alive], first + half, peeks[half:]),
            )
        else:
            one.play(given, starts[alive], first, peeks)
        scores = np.vstack([scores, worth(peeks, style)])
        round_states, states = one.states + other.states - states, one.states + other.states
        budget.spend(round_states)
        is_over = states >= effort or budget.is_spent
        field = 1 if is_over else max(2, int(len(starts) * 0.5 ** (HALVINGS * states / effort)) + 1)
        leader, gaps, noise, stays = _standings(scores, field, tolerance)
        for n in np.flatnonzero(~stays):
            behind[int(alive[n])] = int(alive[leader]), float(gaps[n]), float(noise[n])
        each = max(1, round_states // peeks.size)
        alive, scores = alive[stays], scores[:, stays]
        if is_over or (len(alive) == 1 and len(scores) >= style.fewest_samples):
            break
        count = max(2, min(len(scores), STATES_PER_ROUND // (each * len(alive))))
    best = Standing(int(alive[0]), float(scores.mean()), True)
    results = {best.start: best}
    for loser, (winner, gap, doubt) in reversed(behind.items()):
        score = max(0.0, results[winner].score - gap)
        results[loser] = Standing(loser, score, best.score - score <= max(doubt, style.tolerance))
    return sorted(results.values(), key=lambda result: -result.score)


def _standings(
    scores: NDArray[np.float64], field: int, tolerance: float
) -> tuple[int, NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
    """The leader, how far each is behind it, the noise in that, and who could still beat it."""
    leader = int(scores.mean(axis=0).argmax())
    differences = scores[:, [leader]] - scores
    gaps = differences.mean(axis=0)
    # One imagined difference keeps a few equal samples from passing for certainty.
    error = np.sqrt(differences.var(axis=0) * len(scores) + 0.5) / len(scores)
    hope = DEVIATIONS * error - gaps
    hope[leader] = np.inf
    stays = hope > tolerance
    stays[np.argsort(-hope, kind="stable")[field:]] = False
    return leader, np.maximum(gaps, 0), DEVIATIONS * error, stays
