"""The cards that nobody has seen, and the ways in which they could lie."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from kabal_engine.cards import DECK, Card, filled_in
from kabal_engine.klondike.position import Column, Table, broken_rules, builds_on


def unknown_cards(table: Table) -> list[Card]:
    named = {*table.stock, *table.waste, *(card for c in table.columns for card in c.down + c.up)}
    return [c for c in DECK if c not in named and c.rank > table.foundation_height(c.suit)]


def arrangement(table: Table, shuffler: random.Random | None = None) -> Table:
    """One way for the unknown cards to lie: always the same one, unless there is a `shuffler`."""
    cards = unknown_cards(table)
    if shuffler:
        shuffler.shuffle(cards)
    named = next(_with_runs_named(table, cards))
    rest = unknown_cards(named) if named is not table else cards
    if shuffler:
        shuffler.shuffle(rest)
    return filled(named, rest)


def every_run(table: Table) -> Iterator[Table]:
    """Each way to name the unknown cards that lie face up, with the others left unknown."""
    return _with_runs_named(Table(**vars(table)), unknown_cards(table))


def every_arrangement(table: Table, most: int) -> list[Table] | None:
    """None if there are more than `most`."""
    cards = unknown_cards(table)
    if math.factorial(len(cards)) > most:
        return None
    tables = [filled(table, order) for order in permutations(cards)]
    if any(None in column.up for column in table.columns):
        return [one for one in tables if not broken_rules(one)]
    return tables


def filled(table: Table, cards: Sequence[Card]) -> Table:
    """As a plain Table, since checking every sample would cost more than solving it."""
    supply = iter(cards)
    columns = [Column(filled_in(c.down, supply), filled_in(c.up, supply)) for c in table.columns]
    waste, stock = filled_in(table.waste, supply), filled_in(table.stock, supply)
    # A card that waits to be turned up is turned, now that it is known.
    turned = tuple(c if c.up else Column(c.down[:-1], c.down[-1:]) for c in columns)
    return Table(turned, table.foundations, stock, waste, table.rules, table.pass_number)


def _with_runs_named(table: Table, cards: list[Card]) -> Iterator[Table]:
    runs = [column.up for column in table.columns]
    gaps = [n for n, run in enumerate(runs) if None in run]
    if not gaps:
        yield table
        return
    n = max(gaps, key=lambda n: len(runs[n]))  # a lone card can be any, so it comes last
    run, place = runs[n], runs[n].index(None)
    for card in cards:
        if all(builds_on(card, c, place - at) for at, c in enumerate(run) if c):
            column = Column(table.columns[n].down, (*run[:place], card, *run[place + 1 :]))
            columns = (*table.columns[:n], column, *table.columns[n + 1 :])
            left = [other for other in cards if other != card]
            yield from _with_runs_named(replace(table, columns=columns), left)
