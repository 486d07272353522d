"""A table with a count that the player gives. Unknown cards elsewhere make up the difference."""

from contextlib import suppress
from dataclasses import replace

from kabal_engine.errors import KabalError, quoted
from kabal_engine.observation.observations import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_PASS,
    ASSUMED_STOCK,
)
from kabal_engine.rules.cards import Pile
from kabal_engine.rules.description import Goal, Stock
from kabal_engine.rules.table import Column, Table

MOST_PASSES_OFFERED = 12


def with_count(table: Table, place: str, count: int) -> Table:
    """At "stock", "pass" or "down:N". The result may break the rules."""
    told = (place, ASSUMED_IN_HAND) if place == ASSUMED_STOCK else (place,)
    known = replace(table, assumed=tuple(name for name in table.assumed if name not in told))
    if count not in _count_ranges(table).get(place, ()):
        found = None
    elif place == ASSUMED_PASS:
        found = replace(known, pass_number=count)
    elif place != ASSUMED_STOCK:
        number = int(place.removeprefix(ASSUMED_DOWN))
        column = table.columns[number - 1]
        down = ((None,) * count + column.down)[len(column.down) :]
        found = balanced(known.with_column(number, Column(down, column.up)), but=number)
    elif table.game.stock is Stock.TO_WASTE:
        found = _recut(known, count)
    else:
        found = balanced(replace(known, stock=(table.stock + (None,) * count)[:count]))
    if not found:
        raise KabalError("It cannot be {count}, by the cards on the table.", count=quoted(count))
    return found


def possible_counts(table: Table, place: str) -> list[int]:
    """Those that `with_count` takes."""
    counts, found = _count_ranges(table).get(place, ()), []
    for count in counts[:MOST_PASSES_OFFERED] if place == ASSUMED_PASS else counts:
        with suppress(KabalError):
            with_count(table, place, count)
            found.append(count)
    return found


def _count_ranges(table: Table) -> dict[str, range]:
    game, ranges = table.game, {}
    if game.stock is not Stock.NONE:
        step = len(game.columns) if game.stock is Stock.TO_COLUMNS else 1
        ranges[ASSUMED_STOCK] = range(0, max(game.dealt_stock, len(table.stock)) + 1, step)
    if table.rules.has("passes"):
        ranges[ASSUMED_PASS] = range(1, (table.rules.passes or MOST_PASSES_OFFERED) + 1)
    for n, column in enumerate(table.columns if game.hides else ()):
        ranges[f"{ASSUMED_DOWN}{n + 1}"] = range(max(game.columns[n], len(column.down) + 1))
    return ranges


def _recut(table: Table, count: int) -> Table | None:
    """Unknown cards go between the stock and the waste, whose uncovered card stays so."""
    waste, stock = list(table.waste), list(table.stock)
    while len(stock) > count and None in stock and waste:
        stock.remove(None)
        waste.insert(len(waste) - 1, None)
    while len(stock) < count and None in waste[:-1]:
        waste.remove(None)
        stock.append(None)
    return replace(table, waste=tuple(waste), stock=tuple(stock)) if len(stock) == count else None


def balanced(table: Table, but: int | None = None) -> Table:
    """With unknown cards added or taken away, as far as they can be, to make a whole pack."""
    game = table.game
    lacking = len(game.pack) - len(table.in_play) - sum(card.rank for card in table.foundations)
    if game.goal is Goal.PLAY_OFF:  # a card that has left the table is in the waste
        waste = resized(table.waste[-2::-1], lacking)[::-1] + table.waste[-1:]
        lacking -= len(waste) - len(table.waste)
        table = replace(table, waste=waste)
    if game.stock is Stock.TO_WASTE:
        stock = resized(table.stock, lacking)
        lacking -= len(stock) - len(table.stock)
        waste = resized(table.waste[:-1], lacking) + table.waste[-1:]
        lacking -= len(waste) - len(table.waste)
        table = replace(table, stock=stock, waste=waste)
    for number, column in enumerate(table.columns, 1):
        if number != but and f"{ASSUMED_DOWN}{number}" in table.assumed:
            room = max(game.columns[number - 1] - 1 - len(column.down), 0)
            down = resized(column.down[::-1], min(lacking, room))[::-1]
            lacking -= len(down) - len(column.down)
            table = table.with_column(number, Column(down, column.up))
    return table


def resized(pile: Pile, change: int) -> Pile:
    """With that many more unknown cards at its end, or that many fewer if it has them."""
    dropped = [n for n, card in enumerate(pile) if not card][::-1][: max(-change, 0)]
    return tuple(card for n, card in enumerate(pile) if n not in dropped) + (None,) * change
