"""From what one picture shows of a pyramid to a whole table."""

from dataclasses import dataclass, replace

from kabal_engine.cards import Card
from kabal_engine.games import PyramidRules
from kabal_engine.klondike.observation import SeenTalon, divided
from kabal_engine.observing import ASSUMED_STOCK, Told
from kabal_engine.pairing import ways_to_have_gone
from kabal_engine.pyramid import DEALT_STOCK, PLACES
from kabal_engine.table import Table


@dataclass(frozen=True)
class Observation(SeenTalon):
    rows: tuple[tuple[Card | None, ...], ...]  # None where no card was seen
    aside: tuple[Card, ...] = ()  # face up beside the game, as removed cards are


def complete(seen: Observation, rules: PyramidRules, told: Told) -> Table:
    """As few stock cards are taken to have gone as the gaps in the pyramid allow."""
    table = Table(rules, rows=seen.rows, waste=seen.waste, pass_number=told.pass_number or 1)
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
