"""What a record needs to know about a table of any game."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from kabal_engine.cards import Card, Pile
from kabal_engine.description import Goal
from kabal_engine.observing import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PASS,
    ASSUMED_READING,
    ASSUMED_STOCK,
)
from kabal_engine.play import is_won
from kabal_engine.table import Table


def piles(table: Table) -> list[Pile]:
    """Each column, each row, and the waste and stock as one, since turning keeps their order."""
    columns = [column.down + column.up for column in table.columns]
    return [*columns, *table.rows, table.waste + table.stock]


def face_up(table: Table) -> list[Card]:
    """The cards in play that show."""
    in_columns = (card for column in table.columns for card in column.up)
    return list(filter(None, (*in_columns, *table.places, *table.cells, *table.waste[-1:])))


def renamed(table: Table, name: Callable[[Card | None], Card | None]) -> Table:
    """With each card as `name` gives it, but for the foundations. Only some can be unknown."""
    return replace(
        table.with_each(name),
        rows=tuple(tuple(card and (name(card) or card) for card in row) for row in table.rows),
        cells=tuple(name(card) or card for card in table.cells),
        removed=tuple(name(card) or card for card in table.removed),
    )


def with_talon(table: Table, cards: Pile, cut: int) -> Table:
    return replace(table, waste=cards[:cut], stock=cards[cut:])


def is_fresh(table: Table) -> bool:
    """As dealt, but for turns onto the waste. A count that was guessed says nothing against it."""
    game = table.game
    showing = [1 if game.hides else size for size in game.columns]
    is_as_dealt = [len(column.up) for column in table.columns] == showing
    return is_as_dealt and all(map(all, table.rows)) and not (table.foundations or table.cells)


def is_as_good_as_won(table: Table) -> bool:
    """The lowest card left can always go up, if none is face down, out of reach or covered."""
    if table.game.goal is not Goal.BUILD_UP:
        return is_won(table)
    is_open = table.rules.draw == 1 and table.rules.passes is None
    is_out_of_reach = not is_open and bool(table.stock or table.waste[1:])
    pairs = (pair for column in table.columns for pair in pairwise(column.up))
    is_ordered = table.game.shows_only_runs or all(a and b and a.rank >= b.rank for a, b in pairs)
    return is_ordered and not is_out_of_reach and not any(column.down for column in table.columns)


def tidied(table: Table) -> Table:
    """Without the assumptions that no longer make a difference."""
    talon = table.waste + table.stock

    def matters(name: str) -> bool:
        if name.startswith(ASSUMED_DOWN):
            return any(column.down for column in table.columns)
        if name == ASSUMED_ORDER:
            return None in talon
        if name in (ASSUMED_STOCK, ASSUMED_IN_HAND, ASSUMED_PASS):
            return bool(talon)
        return name != ASSUMED_READING

    assumed = tuple(filter(matters, table.assumed))
    return replace(table, assumed=assumed, is_one_look=False, is_game_assumed=False)
