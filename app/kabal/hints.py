"""Hints."""

from dataclasses import dataclass

from kabal.position_types import AnyPosition, table_of
from kabal.wording.hints import advice_text, reason_text, steps_text
from kabal.wording.phrases import sentence
from kabal.wording.problems import assumed_game_text
from kabal_engine.answers import Advice, Reason
from kabal_engine.budget import Budget
from kabal_engine.machine import minding_memory
from kabal_engine.solvers import solver_for
from kabal_engine.table import Table


@dataclass(frozen=True)
class RunnerUp:
    moves: tuple[str, ...]
    text: str
    win_chance: float


@dataclass(frozen=True)
class Hint:
    moves: tuple[str, ...]  # such as "7S>3"; none when won, lost or waiting for `turn_up`
    reason: str
    text: str  # what to do and why, as one sentence
    win_chance: float  # by following the hints
    proved: bool  # the chance is 0 or 1 by proof, and no estimate
    turn_up: tuple[int, ...] = ()  # columns whose card must be turned up first
    runners_up: tuple[RunnerUp, ...] = ()


@minding_memory()
def hint(position: AnyPosition, seconds: float = 1.0) -> Hint:
    """What to do next, using only the cards that `position` names."""
    table = table_of(position)
    return hint_of(table, solver_for(table.game).advise(table, Budget(seconds)))


def hint_of(position: Table, advice: Advice, *, is_followed: bool = False) -> Hint:
    proved = advice.is_certain and (advice.reason is Reason.WON or not position.assumed)
    runners_up = tuple(
        RunnerUp(
            tuple(map(str, other.moves)),
            f"{sentence(steps_text(position, other.moves))}.",
            other.win_chance,
        )
        for other in advice.runners_up
    )
    return Hint(
        moves=tuple(map(str, advice.moves)),
        reason=reason_text(position, advice),
        text=advice_text(position, advice, is_followed=is_followed) + assumed_game_text(position),
        win_chance=float(advice.win_chance),
        proved=proved,
        turn_up=advice.turn_up,
        runners_up=runners_up,
    )
