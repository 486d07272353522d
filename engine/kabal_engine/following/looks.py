"""What the follower is given of a frame, and the names of the piles in it."""

from dataclasses import dataclass

from kabal_engine.observation.observations import Observation, ObservedCard
from kabal_engine.rules.cards import Pile
from kabal_engine.rules.description import Place
from kabal_engine.rules.moves import CELL, FOUNDATION
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Table

STOCK, WASTE, REMOVED = "stock", "waste", "removed"

# A column's number, a place in the rows, one of the three above, or all the cells or foundations.
Site = int | Place | str


@dataclass(frozen=True, eq=False)
class Look:
    """One way to take a frame. Cards that were moving are left out of it."""

    seen: Observation
    cost: float = 0.0  # of taking it this way
    stands_alone: bool = True  # it was fitted with no help from earlier looks
    hidden: frozenset[Site] = frozenset()  # a hand is at these, so they may hold more than shows
    is_handled: bool = False  # a hand is over the game, and may hold a card

    @property
    def names(self) -> object:
        """Equal for two ways that put each card in the same pile."""
        return [[read and read.card for read in pile] for pile in self._piles]

    @property
    def reads(self) -> list[ObservedCard]:
        return [read for pile in self._piles for read in pile if read]

    @property
    def _piles(self) -> list[tuple[ObservedCard | None, ...]]:
        seen = self.seen
        columns = (one.up for one in seen.columns)
        return [*columns, *seen.rows, seen.cells, seen.foundations, seen.waste, (seen.opened,)]


def face_up_by_site(table: Table) -> dict[Site, Pile]:
    """The cards that a look could show, the buried one first."""
    piles: dict[Site, Pile] = {n: column.up for n, column in enumerate(table.columns, 1)}
    shown = {at: card for card, at in face_up_places(table).items()}
    piles |= {at: (shown.get(at),) * table.holds(at) for at in table.game.places}
    piles[CELL] = tuple(sorted(table.cells, key=str))
    piles[FOUNDATION] = tuple(sorted(table.foundations, key=str))
    piles[WASTE], piles[STOCK] = table.waste[-1:], table.open_card
    return piles


def differing_sites(one: Table, other: Table) -> set[Site]:
    piles = face_up_by_site(other)
    return {site for site, pile in face_up_by_site(one).items() if pile != piles[site]}
