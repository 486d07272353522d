"""What carries over between two Pyramid tables of one game."""

from dataclasses import replace

from kabal_engine.cards import Card
from kabal_engine.following import talon
from kabal_engine.observing import ASSUMED_ORDER
from kabal_engine.pairing import SUM, owed_ranks
from kabal_engine.play import is_won
from kabal_engine.pyramid import PLACES
from kabal_engine.table import Table
from kabal_engine.validity import broken_rules

is_as_good_as_won = is_won
in_hindsight = talon.in_hindsight


def is_fresh(table: Table) -> bool:
    return len(table.places) == PLACES


def corrected(table: Table, place: str, value: Card | int) -> Table | None:
    """A card that was taken to have gone is put back, at "row:R:N", both counted from 1."""
    for r, row in enumerate(table.rows):
        for n, card in enumerate(row):
            if place == f"row:{r + 1}:{n + 1}" and not card and isinstance(value, Card):
                rows = (*table.rows[:r], (*row[:n], value, *row[n + 1 :]), *table.rows[r + 1 :])
                # If it was taken to have gone with an unseen stock card, that comes back too.
                removed = tuple(gone for gone in table.removed if gone != value)
                if owed_ranks(table)[SUM - value.rank] and value in table.removed:
                    return replace(table, rows=rows, removed=removed, stock=(*table.stock, None))
                return merged(table, replace(table, rows=rows))
    return None


def merged(memory: Table, seen: Table) -> Table:
    """The table of one look, with as much of `memory` as still fits it."""
    showing = {*seen.places, *seen.waste[-1:]}
    gone = [card for card in (*memory.removed, *memory.places) if card not in showing]
    cards = [card for card in memory.waste + memory.stock if card not in seen.places]
    cut = sum(card not in seen.places for card in memory.waste)
    if seen.waste:
        if seen.waste[-1] not in cards:
            cards.insert(cut, seen.waste[-1])
            if None in cards[cut:]:
                del cards[cards.index(None, cut)]
        cut = cards.index(seen.waste[-1]) + 1
    # Partners may have gone from the stock unseen. Failing that, forget which cards have gone.
    for removed in (tuple(gone), ()):
        left = cards[: len(memory.waste + memory.stock)]
        while True:
            emptier = replace(memory, rows=seen.rows, removed=removed)
            table: Table = talon.with_talon(emptier, left, cut, *[ASSUMED_ORDER] * (None in left))
            if not broken_rules(table):
                return table
            if not left[cut:] or left.pop() is not None:
                break
    return seen
