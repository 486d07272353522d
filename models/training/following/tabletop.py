"""Where a player lays the cards of any game. Lengths are card widths, and y runs towards them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from kabal_engine.following.looks import REMOVED, STOCK, WASTE, Site
from kabal_engine.rules.cards import DECK, Card, Pile
from kabal_engine.rules.description import Place
from kabal_engine.rules.moves import CELL, FOUNDATION
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Table
from training.vision.render.deck import BACK
from training.vision.render.layouts import Habits, Placement

Spot = tuple[float, float]

SQUARED = 0.01  # the step in a pile that is squared up
SHOWN = 3  # cards at the end of a stock or waste


class Laid(NamedTuple):
    site: Site
    card: Card | None  # None lies face down
    at: Placement


@dataclass(frozen=True)
class Tabletop:
    """A table, which may be in the middle of a move, and how it has been handled."""

    table: Table
    habits: Habits
    cells: tuple[Card | None, ...] = ()  # from the left, with the gaps between them
    tidyings: tuple[int, ...] = ()  # the columns that have been straightened, in turn
    squared: frozenset[int] = frozenset()  # and those that show only their last card
    unturned: frozenset[Place] = frozenset()  # cards of the rows that have only just come free

    def spot(self, site: Site) -> Spot:
        """Where a pile starts."""
        habits, game = self.habits, self.table.game
        if isinstance(site, int):
            return (site - 1) * habits.pitch, 0
        if isinstance(site, tuple):
            across = (game.rows[site[0]][site[1]] - game.rows[-1][-1] / 2) / 2
            return across * min(habits.pitch, 1.2), site[0] * habits.row_step
        if game.dealt_waste and (game.rows or not habits.stock_on_left):  # in front of the player
            x = {STOCK: -0.7, WASTE: 0.7}[site] + (3 * habits.pitch if game.columns else 0)
            return x, 2.1 + (3 * habits.row_step if game.rows else 4 * habits.up_step)
        if game.rows:
            return {STOCK: -4.3, WASTE: -3.0, REMOVED: 3.6}[site], 0
        foundation = self.table.rules.cells if game.has_cells else 2 if game.decks > 1 else 3
        slot = {STOCK: 0, CELL: 0, WASTE: 1, REMOVED: 3, FOUNDATION: foundation}[site]
        return slot * habits.pitch, habits.row_offset

    def lying(self, card: Card, site: Site) -> Spot:
        """Where that card lies in that pile, or else where the pile ends."""
        pile = [one for one in self.cards if one.site == site]
        found = [one for one in pile if one.card == card] or pile
        return (found[-1].at.x, found[-1].at.y) if found else self.spot(site)

    @cached_property
    def cards(self) -> tuple[Laid, ...]:
        """In the order in which they cover each other."""
        return _cards(self)


def _cards(top: Tabletop) -> tuple[Laid, ...]:
    table, habits, laid = top.table, top.habits, list[Laid]()

    def lay(
        site: Site, cards: Sequence[Card | None], steps: Sequence[Spot], first: int = 0
    ) -> None:
        x, y = top.spot(site) if cards else (0, 0)
        for n, (card, (across, along)) in enumerate(zip(cards, steps, strict=False), first):
            chance = Random(f"{site} {n} {card} {top.tidyings.count(site)}")
            dx, dy, turn = (chance.gauss(0, habits.untidiness) for _ in range(3))
            face = DECK.index(card) if card else BACK
            laid.append(Laid(site, card, Placement(face, x + dx, y + dy, turn)))
            x, y = x + across, y + along

    for number, column in enumerate(table.columns, 1):
        step = SQUARED if number in top.squared else habits.up_step
        steps = [(0.0, habits.down_step)] * len(column.down) + [(0.0, step)] * len(column.up)
        lay(number, (None,) * len(column.down) + column.up, steps)
    shown = face_up_places(table)
    for card, place in table.places.items():
        lay(place, [card if card in shown and place not in top.unturned else None], [(0, 0)])
    stock: Pile = (None,) * min(len(table.stock), SHOWN) * (not habits.holds_stock)
    stock = table.open_card or stock
    lay(STOCK, stock, [(0, 0)] * SHOWN)
    waste = table.waste[-SHOWN:]
    lay(WASTE, waste, [(habits.waste_fan, 0)] * SHOWN, len(table.waste) - len(waste))
    lay(REMOVED, table.removed[-1:] if habits.heaps_face_up else (), [(0, 0)])
    for site, cards in ((FOUNDATION, table.foundations), (CELL, top.cells)):
        lay(site, cards, [(habits.pitch, 0)] * len(cards))
    return tuple(one for one in laid if one.card or one.site != CELL)
