"""What the first move of a plan is for, told by what the plan does with it later."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from kabal_engine.cards import Card
from kabal_engine.freecell.plans import safe_moves
from kabal_engine.moves import FOUNDATION, Transfer
from kabal_engine.table import Table


class Aim(Enum):
    FINISHES = auto()
    SAFE = auto()
    FREES_CELL = auto()
    EMPTIES_COLUMN = auto()
    FREES_CARD = auto()  # which then goes home
    DIGS = auto()  # towards a card that then goes home
    CLEARS_COLUMN = auto()  # as one of several moves
    MAKES_PLACE = auto()  # for a card, on a parent


@dataclass(frozen=True)
class Purpose:
    aim: Aim
    card: Card | None = None
    parent: Card | None = None


def going_home(plan: Sequence[Transfer]) -> list[Card]:
    """The cards that the plan starts by taking home."""
    return [move.card for move in takewhile(lambda move: move.target == FOUNDATION, plan)]


def purpose(table: Table, plan: Sequence[Transfer]) -> Purpose:
    first, source = plan[0], table.column_of(plan[0].card)
    if len(going_home(plan)) == len(table.in_play):
        return Purpose(Aim.FINISHES)
    if first in safe_moves(table):
        return Purpose(Aim.SAFE)
    if not source:
        return Purpose(Aim.FREES_CELL)
    column = table.columns[source - 1].up
    beneath = left = column[: column.index(first.card)]
    for move in plan[1:]:
        if not left:
            break
        if move.column == source:
            return Purpose(Aim.MAKES_PLACE, move.card, left[-1])
        if move.card in left and move.target == FOUNDATION:
            return Purpose(Aim.FREES_CARD if move.card == beneath[-1] else Aim.DIGS, move.card)
        if move.card in left:
            left = left[: left.index(move.card)]
    return Purpose(Aim.CLEARS_COLUMN if beneath else Aim.EMPTIES_COLUMN)
