"""Hints."""

from dataclasses import dataclass

from kabal import wording
from kabal_engine.errors import KabalError
from kabal_engine.klondike.advice import advise
from kabal_engine.klondike.position import Position


@dataclass(frozen=True)
class Hint:
    moves: tuple[str, ...]  # such as "7S>3"; none when won, stuck or waiting for `turn_up`
    reason: str
    text: str  # what to do and why, as one sentence
    turn_up: tuple[int, ...] = ()  # columns whose card must be turned up first
    win_chance: float | None = None  # None when it has not been estimated


def hint(position: Position) -> Hint:
    """What to do next, using only the cards that `position` names."""
    if not isinstance(position, Position):
        raise KabalError(f"A hint needs a Position, not {type(position).__name__}.")
    advice = advise(position)
    moves = tuple(map(str, advice.moves))
    text = wording.advice_text(position, advice)
    return Hint(moves, wording.reason_text(advice), text, advice.turn_up)
