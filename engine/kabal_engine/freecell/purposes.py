"""What the first move of a plan is for, told by what the plan does with it later."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from kabal_engine.cards import Card
from kabal_engine.freecell.plans import safe_moves
from kabal_engine.moves import FOUNDATION, Transfer
from kabal_engine.table import Table

SOON = 4  # moves


class Aim(Enum):
    FINISHES = auto()
    SAFE = auto()
    SPARE = auto()  # this plan puts nothing on the card, though another might
    FREES_CELL = auto()
    EMPTIES_COLUMN = auto()
    FREES_CARD = auto()  # which soon goes home
    UNCOVERS = auto()  # a card that goes home later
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


def purpose(table: Table, plan: Sequence[Transfer], count: int) -> Purpose:
    """That of the first `count` moves. Only moves that take cards home are told together."""
    if len(going_home(plan)) == len(table.in_play):
        return Purpose(Aim.FINISHES)
    if set(plan[:count]) <= set(safe_moves(table)):
        return Purpose(Aim.SAFE)
    if count > 1:
        return Purpose(Aim.SPARE)
    source = table.column_of(plan[0].card)
    if not source:
        return Purpose(Aim.FREES_CELL)
    why, moves = _in_column(table, plan, source)
    if moves > SOON and plan[0].target == FOUNDATION:
        return Purpose(Aim.SPARE)
    if moves > SOON and why.aim is Aim.FREES_CARD:
        return Purpose(Aim.UNCOVERS, why.card)
    return why


def _in_column(table: Table, plan: Sequence[Transfer], source: int) -> tuple[Purpose, int]:
    """What comes of the first move in the column that it leaves, and after how many moves."""
    column = table.columns[source - 1].up
    beneath = left = column[: column.index(plan[0].card)]
    if not beneath:
        return Purpose(Aim.EMPTIES_COLUMN), 0
    for made, move in enumerate(plan[1:], 1):
        if move.column == source:
            return Purpose(Aim.MAKES_PLACE, move.card, left[-1]), made
        if move.card in left and move.target == FOUNDATION:
            aim = Aim.FREES_CARD if move.card == beneath[-1] else Aim.DIGS
            return Purpose(aim, move.card), made
        if move.card in left:
            left = left[: left.index(move.card)]
        if not left:
            break
    return Purpose(Aim.CLEARS_COLUMN), made
