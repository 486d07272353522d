"""Hints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from typing import TypeVar

from kabal.api.position_types import AnyPosition, table_of
from kabal.wording.hints import worded_hint
from kabal.wording.other_moves import consideration_text, runner_up_texts, told_apart
from kabal.wording.phrases import sentence
from kabal.wording.problems import assumed_game_text
from kabal.wording.reviews import take_back_text
from kabal_engine.advice.advisor import advice_for, vegas_score
from kabal_engine.advice.consideration import Consideration, weigh
from kabal_engine.advice.drawbacks import why_worse
from kabal_engine.advice.progress import Progress
from kabal_engine.errors import KabalError, quoted
from kabal_engine.formats.typed_moves import move_in
from kabal_engine.machine import minding_memory
from kabal_engine.rules.play import applied
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import completed
from kabal_engine.search.answers import Advice, Choice, HintAim, HintStyle
from kabal_engine.search.budget import Budget

Wish = TypeVar("Wish", bound=StrEnum)


@dataclass(frozen=True)
class RunnerUp:
    moves: tuple[str, ...]
    text: str  # what to do, and how that compares
    win_chance: float
    reason: str = ""  # why it is worse, or that it is about as good
    about_as_good: bool = False


@dataclass(frozen=True)
class Considered:
    move: str
    legal: bool
    text: str  # why it is not legal, or its chance beside the hint's, and what it gives up
    win_chance: float | None = None  # by making it, and then following the hints
    proved: bool = False
    about_as_good: bool = False
    undecided: bool = False  # the search ran out of time, so it is neither worse nor as good


@dataclass(frozen=True)
class Hint:
    moves: tuple[str, ...]  # such as "7S>3"; none when won, lost or waiting for `turn_up`
    reason: str
    text: str  # the aim, the reason, and the moves that reach the aim
    win_chance: float  # by following the hints
    proved: bool  # the chance is 0 or 1 by proof, and no estimate
    turn_up: tuple[int, ...] = ()  # columns whose card must be turned up first
    runners_up: tuple[RunnerUp, ...] = ()
    aim: str = ""  # empty where the one move is its own point
    steps: tuple[str, ...] = ()  # the moves that reach the aim, in words
    lines: tuple[str, ...] = ()  # the text, with each numbered move on a line of its own
    can_play_on: bool = False  # it cannot be won, but `aim="cards"` gets more cards out
    vegas_score: int | None = None  # as the table lies, where the stock is turned as in Vegas
    considered: Considered | None = None
    undecided: bool = False  # the search could not tell, so `win_chance` is not for this table
    notes: tuple[str, ...] = ()  # the sentences that end `text`, besides the moves
    details: tuple[str, ...] = ()  # how the runs in `steps` are carried over


@minding_memory()
def hint(
    position: AnyPosition,
    seconds: float = 1.0,
    *,
    style: str = "strongest",
    aim: str = "win",
    consider: str | None = None,
) -> Hint:
    """What to do next, using only the cards that `position` names.

    The `style` "natural" turns the stock less. With the `aim` "cards", a game that cannot be won is
    played on. A move to `consider`, such as "7S>3", is weighed against the hint in as long again.
    """
    table, wishes = (
        table_of(position),
        (wish(HintStyle, "style", style), wish(HintAim, "aim", aim)),
    )
    if not isinstance(consider, str | None):
        raise KabalError(
            "Write the move as text, such as 7S>3, not {value}.", value=quoted(consider)
        )
    move = None if consider is None else move_in(consider, table)
    advice = advice_for(table, Budget(seconds), *wishes)
    considered = move and considered_of(table, weigh(table, move, Budget(seconds), advice))
    return replace(hint_of(table, advice), considered=considered or None)


def hint_of(
    position: Table, advice: Advice, *, is_followed: bool = False, made: int = 0, note: str = ""
) -> Hint:
    """With `made`, what is left of the advice once that many of its moves have been made."""
    words = worded_hint(position, advice, is_followed=is_followed)
    notes = tuple(filter(None, (*words.notes, note, assumed_game_text(position).strip())))
    lines = replace(words, notes=notes).lines(made)
    others = () if made else advice.runners_up
    steps = words.steps[words.place(made)[0] :]
    return Hint(
        moves=tuple(map(str, advice.moves[made:])),
        reason=words.reason,
        text=" ".join(lines),
        win_chance=float(advice.win_chance),
        proved=advice.is_proved,
        turn_up=advice.turn_up,
        runners_up=runners_up_of(position, advice, others),
        aim=words.aim,
        steps=tuple(step.text for step in steps if step.moves),
        details=tuple(f"{sentence(how)}." for step in steps for how in step.carrying),
        lines=tuple(lines),
        notes=notes,
        can_play_on=advice.can_play_on,
        undecided=not advice.is_weighed,
        vegas_score=vegas_score(reduce(applied, advice.moves[:made], completed(position))),
    )


def remaining_hint(progress: Progress, take_back: int | None) -> Hint:
    """In a followed game. `take_back` is how many moves ago a lost game could be won."""
    note = take_back_text(take_back) if take_back else ""
    return hint_of(progress.start, progress.advice, is_followed=True, made=progress.made, note=note)


def runners_up_of(
    position: Table, advice: Advice, others: Sequence[Choice]
) -> tuple[RunnerUp, ...]:
    return tuple(_runner_up(position, advice, other) for other in told_apart(position, others))


def _runner_up(position: Table, advice: Advice, other: Choice) -> RunnerUp:
    drawback = why_worse(completed(position), advice, other)
    action, reason = runner_up_texts(position, other, drawback)
    text = f"{sentence(action)}. {sentence(reason)}."
    return RunnerUp(tuple(map(str, other.moves)), text, other.win_chance, reason, not drawback)


def considered_of(position: Table, weighing: Consideration) -> Considered:
    return Considered(
        move=str(weighing.move),
        legal=not weighing.refusal,
        text=consideration_text(position, weighing),
        win_chance=weighing.win_chance,
        proved=weighing.is_proved,
        about_as_good=weighing.is_about_as_good,
        undecided=weighing.is_undecided,
    )


def wish(kind: type[Wish], name: str, value: object) -> Wish:
    try:
        return kind(str(value).strip().lower())
    except ValueError:
        named = {"name": name, "choices": ", ".join(kind), "value": quoted(value)}
        raise KabalError("{name} must be one of {choices}, not {value}.", **named) from None
