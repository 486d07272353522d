"""What moves do to the columns, and what is left of a line that is being played."""

from dataclasses import replace
from itertools import accumulate, pairwise

from kabal_engine.rules.cards import KING, Card
from kabal_engine.rules.description import Goal
from kabal_engine.rules.moves import FOUNDATION, TO_WASTE, Move, Transfer
from kabal_engine.rules.play import applied
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice


def gaps(table: Table) -> set[int]:
    return {n for n, column in enumerate(table.columns, 1) if column.is_empty}


def links(table: Table) -> list[tuple[Card, Card]]:
    """Each card that moves as one with the card beneath it, and that card."""
    fit = table.rules.moves_together.fit
    pairs = (pair for column in table.columns for pair in pairwise(column.up))
    return [(card, parent) for parent, card in pairs if card and parent and fit(card, parent)]


def link_count(table: Table) -> int:
    """With those of finished runs."""
    finished = len(table.foundations) if table.game.goal is Goal.FINISH_RUNS else 0
    return len(links(table)) + KING * finished


def lifted_from(table: Table, move: Transfer) -> tuple[int, int] | None:
    """The column that the move takes from, and how many of its face-up cards stay."""
    if not (source := move.source or table.column_of(move.card)):
        return None
    up = table.columns[source - 1].up
    return source, len(up) - 1 - up[::-1].index(move.card)  # its double may lie further in


def is_lasting(table: Table, move: Move) -> bool:
    """Whether no move can undo it, unless cards may leave the foundations."""
    if not isinstance(move, Transfer) or move.target in (FOUNDATION, TO_WASTE):
        return True
    if not (lifted := lifted_from(table, move)):
        return move.card in table.waste
    column, left = table.columns[lifted[0] - 1], lifted[1]
    if left:
        beneath = column.up[left - 1]
        can_return = bool(beneath and table.game.builds.fit(move.card, beneath))
    else:
        can_return = not column.down
    return not can_return or applied(table, move).foundations != table.foundations


def after_moves(advice: Advice, made: int) -> Advice:
    if not made:
        return advice
    moves, purposes = advice.moves[made:], advice.purposes[made:]
    return replace(advice, moves=moves, purposes=purposes, runners_up=())


def rest_of(start: Table, advice: Advice, table: Table) -> Advice | None:
    """None unless the advice for `start` leads through `table`, and on from it."""
    way = accumulate(advice.moves[:-1], applied, initial=start)
    made = max((n for n, one in enumerate(way) if one == table), default=None)
    return None if made is None or not advice.moves else after_moves(advice, made)
