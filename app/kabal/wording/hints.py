"""Hints in words."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice

from kabal.wording.language import words
from kabal.wording.moves import instructions, joined
from kabal.wording.phrases import numbered, sentence
from kabal.wording.verdicts import obstacle_text
from kabal_engine.answers import Advice, Reason
from kabal_engine.moves import Move, Turn
from kabal_engine.observing import ASSUMED_IN_HAND
from kabal_engine.table import Table
from kabal_engine.turns import is_remembered

MOST_STEPS = 3  # in one sentence
_ENDS = (Reason.WON, Reason.STUCK, Reason.SHOW_WASTE, Reason.NO_PLAN)
_PURPOSES = (
    Reason.FINISHES_RUN,
    Reason.EMPTIES_COLUMN,
    Reason.JOINS_SUIT,
    Reason.TURNS_CARD,
    Reason.FILLS_GAPS,
    Reason.TIDIES,
    Reason.DEALS,
)


def _is_plan_with_cells(table: Table, advice: Advice) -> bool:
    return table.game.has_cells and advice.reason is Reason.WINS


def _purpose(advice: Advice) -> str:
    return words(f"purposes.{advice.reason.name.lower()}")


def reason_text(table: Table, advice: Advice) -> str:
    if advice.reason in _PURPOSES:
        return words("hints.aim", purpose=_purpose(advice))
    reason = advice.reason.name.lower()
    text = obstacle_text(advice.obstacle) if advice.obstacle else words(f"reasons.{reason}")
    if _is_plan_with_cells(table, advice):
        from kabal.wording import freecell  # not before, as it loads Numba

        text = freecell.reason_text(table, advice.moves)
    rests_on_guess = advice.is_certain and table.assumed and advice.reason is not Reason.WON
    return words("hints.if_right", text=text) if rests_on_guess else text


def steps_text(table: Table, moves: Sequence[Move], most: int = MOST_STEPS) -> str:
    steps = list(islice(instructions(table, moves), most + 1))
    text = reduce(joined, steps[:most])
    return words("hints.and_so_on", text=text) if len(steps) > most > 1 else text


def action_text(table: Table, advice: Advice, most_steps: int = MOST_STEPS) -> str:
    if advice.turn_up:
        key = "hints.fan_out" if advice.reason is Reason.FAN_OUT else "hints.turn_up"
        return words(key, columns=numbered("column", advice.turn_up))
    if not advice.moves:
        return (
            words(f"hints.{advice.reason.name.lower()}")
            if advice.reason in _ENDS
            else words("hints.lost")
        )
    if _is_plan_with_cells(table, advice):
        from kabal.wording import freecell

        return freecell.action_text(table, advice.moves)
    action = steps_text(table, advice.moves, most_steps)
    may_be_used_up = ASSUMED_IN_HAND in table.assumed and advice.moves[0] is Turn.DRAW
    if may_be_used_up and table.waste and table.rules.passes != table.pass_number:
        return words("hints.if_used_up", text=action)
    return action


def advice_text(table: Table, advice: Advice, *, is_followed: bool = False) -> str:
    if advice.reason in _PURPOSES:
        return words(
            "hints.in_order_to", purpose=_purpose(advice), action=action_text(table, advice)
        )
    is_blind = table.rules.passes is None and not (is_followed or is_remembered(table))
    text = f"{sentence(action_text(table, advice))}: {reason_text(table, advice)}."
    may_never_end = is_blind and advice.reason is Reason.NEW_CARD
    return f"{text} {words('hints.give_up')}" if may_never_end else text
