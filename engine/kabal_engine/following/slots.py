"""An address for each card of a table, by which it can be named or renamed where it lies."""

from dataclasses import replace

from kabal_engine.following.looks import WASTE, Site
from kabal_engine.rules.cards import Card
from kabal_engine.rules.moves import CELL, FOUNDATION
from kabal_engine.rules.rows import is_free
from kabal_engine.rules.table import Column, Table

Slot = tuple[str, int, int]  # a table's field, the column or row in it, and the card's index

_SIDE_PILES = {"talon": WASTE, "cells": CELL, "foundations": FOUNDATION}


def site_of(slot: Slot) -> Site:
    kind, number, index = slot
    return _SIDE_PILES.get(kind) or (number + 1 if kind == "columns" else (number, index))


def slots(table: Table) -> dict[Slot, Card | None]:
    """Each card in the game. The waste and stock are one pile, as turns keep its order."""
    piles = {("columns", n): one.down + one.up for n, one in enumerate(table.columns)}
    piles["talon", 0] = table.waste + table.stock
    piles["cells", 0], piles["foundations", 0] = table.cells, table.foundations
    in_rows = {("rows", r, n): table.rows[r][n] for r, n in filter(table.holds, table.game.places)}
    return {(*key, n): card for key, pile in piles.items() for n, card in enumerate(pile)} | in_rows


def with_card(table: Table, slot: Slot, card: Card | None) -> Table:
    kind, number, index = slot

    def put(pile: tuple[Card | None, ...]) -> tuple[Card | None, ...]:
        return (*pile[:index], card, *pile[index + 1 :])

    if kind == "columns":
        column = table.columns[number]
        cards, cut = put(column.down + column.up), len(column.down)
        return table.with_column(number + 1, Column(cards[:cut], cards[cut:]))
    if kind == "talon":
        cards, cut = put(table.waste + table.stock), len(table.waste)
        return replace(table, waste=cards[:cut], stock=cards[cut:])
    if kind == "rows":
        return table.with_places({(number, index): card})
    if kind == "cells":
        return replace(table, cells=tuple(filter(None, put(table.cells))))
    return replace(table, foundations=tuple(filter(None, put(table.foundations))))


def is_covered(table: Table, slot: Slot) -> bool:
    """Face down, or buried in the waste."""
    kind, number, index = slot
    if kind == "columns":
        return index < len(table.columns[number].down)
    if kind == "rows":
        return table.game.hides and not is_free(table, (number, index))
    return kind == "talon" and not len(table.waste) - 1 <= index < len(
        table.waste + table.open_card
    )
