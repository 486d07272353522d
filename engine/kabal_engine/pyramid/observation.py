"""From what one picture shows of a pyramid to a whole table."""

from dataclasses import dataclass, replace

from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.observing import ASSUMED_STOCK, SeenTalon, Told, divided
from kabal_engine.pyramid.position import (
    DEALT_STOCK,
    PLACES,
    Rules,
    Table,
    laid_out,
    ways_to_have_gone,
)


@dataclass(frozen=True)
class Observation(SeenTalon):
    rows: tuple[tuple[Card | None, ...], ...]  # None where no card was seen
    aside: tuple[Card, ...] = ()  # face up beside the game, as removed cards are


def complete(seen: Observation, rules: Rules, told: Told) -> Table:
    """As few stock cards are taken to have gone as the gaps in the pyramid allow."""
    table = Table(seen.rows, waste=seen.waste, rules=rules, pass_number=told.pass_number or 1)
    most = DEALT_STOCK - len(seen.waste)
    if told.stock is not None and not seen.waste:
        most = told.stock
    possible = (
        one
        for removed in (seen.aside, ())
        for unseen in range(most, (told.stock or 0) - 1, -1)
        if ways_to_have_gone(one := replace(table, stock=(None,) * unseen, removed=removed))
    )
    table = next(possible, replace(table, stock=(None,) * most))
    stock, waste, assumed = divided(seen, len(table.stock), 1, rules.passes, told)
    is_begun = len(table.places) < PLACES or bool(seen.waste)
    is_told = told.stock is not None and not seen.waste
    if is_begun and not is_told and ASSUMED_STOCK not in assumed:
        assumed.insert(0, ASSUMED_STOCK)
    return replace(table, stock=stock, waste=waste, assumed=tuple(assumed), is_one_look=True)


def showing(cards: list[Card], rules: Rules) -> Table:
    if len(cards) != PLACES:
        raise KabalError(f"A pyramid has {PLACES} cards, not {len(cards)}.")
    return replace(laid_out(cards, rules), stock=(None,) * DEALT_STOCK)
