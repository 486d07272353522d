"""Simple reasons why a pyramid cannot be cleared, whatever order the stock is in."""

from functools import partial
from itertools import combinations

from kabal_engine.rules.cards import KING, SUITS, Card
from kabal_engine.rules.description import Place
from kabal_engine.rules.pairs import SUM, unnamed_cards
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Obstacle
from kabal_engine.solvers.pyramid import GAME


def may_be_in_talon(table: Table) -> list[Card]:
    talon = table.stock + table.waste
    return [*filter(None, talon), *(unnamed_cards(table) if None in talon else ())]


def never_pair(one: Place, other: Place, covering_pair: bool) -> bool:
    """A card never pairs with one that it lies over, except by the `covering_pair` rule."""
    is_in_line = GAME.lies_under(one, other) or GAME.lies_under(other, one)
    return is_in_line and not (covering_pair and abs(one[0] - other[0]) == 1)


def obstacle(table: Table) -> Obstacle | None:
    """The fewest cards of one rank that have too few partners between them."""
    places, elsewhere = table.places, may_be_in_talon(table)
    apart = partial(never_pair, covering_pair=table.rules.covering_pair)
    for size in range(1, len(SUITS) + 1):
        for rank in range(1, KING):
            others = [card for card in places if card.rank == SUM - rank]
            spare = sum(card.rank == SUM - rank for card in elsewhere)
            for cards in combinations([card for card in places if card.rank == rank], size):
                spots = [places[card] for card in cards]
                blocked = [c for c in others if all(apart(places[c], spot) for spot in spots)]
                partners = spare + len(others) - len(blocked)
                if partners < size:
                    under = [card for card in blocked if GAME.lies_under(places[card], spots[0])]
                    over = [card for card in blocked if card not in under]
                    return Obstacle(cards, tuple(under), tuple(over), partners)
    return None
