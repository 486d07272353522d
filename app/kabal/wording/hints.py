"""Hints in words."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from kabal.wording.moves import instructions
from kabal.wording.phrases import numbered, sentence
from kabal.wording.verdicts import IF_RIGHT, obstacle_text
from kabal_engine.answers import Advice, Reason
from kabal_engine.games import AnyTable
from kabal_engine.observing import ASSUMED_IN_HAND
from kabal_engine.turns import Turn, is_remembered

MOST_STEPS = 3  # in one sentence
GIVE_UP = " If a whole pass brings no move, the game has stopped."

REASONS = {
    Reason.WON: "the game has come out",
    Reason.TURN_UP: "the next move depends on it",
    Reason.SHOW_WASTE: "the next move depends on it",
    Reason.STUCK: "no move can help",
    Reason.LOST: "no way of playing wins from here",
    Reason.WINS: "it leads to a certain win",
    Reason.LOOK_THROUGH: "seeing the whole stock first costs nothing, and improves every choice",
    Reason.NEW_CARD: "no move on the table is better",
    Reason.KNOWN_CARD: "that card can be played",
    Reason.BEST_GUESS: "it did best in the games that I tried",
    Reason.FAN_OUT: "I need to see every card in it",
    Reason.SAFE: "no other card needs it",
    Reason.UNCOVERS: "it uncovers a card",
    Reason.UNCOVERS_MOST: "it uncovers a card in the column that hides most",
    Reason.FROM_WASTE: "it brings a card from the waste into play",
    Reason.ONLY_MOVE: "the rules leave no other move",
    Reason.LONE_KING: "a king needs no partner",
    Reason.FREES_CARDS: "it frees another card",
    Reason.BEST_PAIR: "it leaves the best partners for the other cards",
    Reason.SAVES_PARTNER: "the cards that could go now are worth more later",
}


def reason_text(table: AnyTable, advice: Advice) -> str:
    text = obstacle_text(advice.obstacle) if advice.obstacle else REASONS[advice.reason]
    rests_on_guess = advice.is_certain and table.assumed and advice.reason is not Reason.WON
    return text + f", {IF_RIGHT}" * bool(rests_on_guess)


def steps_text(table: AnyTable, moves: Sequence[Any]) -> str:
    steps = list(islice(instructions(table, moves), MOST_STEPS + 1))
    return ", then ".join(steps[:MOST_STEPS]) + ", and so on" * (len(steps) > MOST_STEPS)


def advice_text(table: AnyTable, advice: Advice, *, is_followed: bool = False) -> str:
    if advice.reason is Reason.WON:
        action = "you have won"
    elif advice.reason is Reason.SHOW_WASTE:
        action = "let me see the uncovered card of the waste"
    elif advice.reason is Reason.FAN_OUT:
        action = f"fan out the run in {numbered('column', advice.turn_up)}"
    elif advice.turn_up:
        action = f"turn up the last card in {numbered('column', advice.turn_up)}"
    elif not advice.moves:
        action = "the game has stopped" if advice.reason is Reason.STUCK else "no move can help"
    else:
        action = steps_text(table, advice.moves)
        may_be_used_up = ASSUMED_IN_HAND in table.assumed and advice.moves[0] is Turn.DRAW
        if may_be_used_up and table.waste and table.rules.passes != table.pass_number:
            action += " (if it is used up, turn the waste over first)"
    is_blind = table.rules.passes is None and not (is_followed or is_remembered(table))
    warning = GIVE_UP * (is_blind and advice.reason is Reason.NEW_CARD)
    return f"{sentence(action)}: {reason_text(table, advice)}.{warning}"
