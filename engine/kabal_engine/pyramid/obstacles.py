"""Simple reasons why a pyramid cannot be cleared, whatever order the stock is in."""

from itertools import combinations

from kabal_engine.answers import Obstacle
from kabal_engine.cards import KING, SUITS
from kabal_engine.pairing import SUM, lies_under, unnamed_cards
from kabal_engine.table import Table


def obstacle(table: Table) -> Obstacle | None:
    """The fewest cards of one rank that have too few partners between them.

    A card never pairs with one that it covers, or that covers it, however many rows apart.
    """
    places = table.places
    talon = table.stock + table.waste
    elsewhere = [card for card in talon if card] + unnamed_cards(table) * (None in talon)
    for size in range(1, len(SUITS) + 1):
        for rank in range(1, KING):
            others = [card for card in places if card.rank == SUM - rank]
            spare = sum(card.rank == SUM - rank for card in elsewhere)
            for cards in combinations([card for card in places if card.rank == rank], size):
                spots = [places[card] for card in cards]
                blocked = [
                    other
                    for other in others
                    if all(
                        lies_under(places[other], spot) or lies_under(spot, places[other])
                        for spot in spots
                    )
                ]
                partners = spare + len(others) - len(blocked)
                if partners < size:
                    under = [card for card in blocked if lies_under(places[card], spots[0])]
                    over = [card for card in blocked if card not in under]
                    return Obstacle(cards, tuple(under), tuple(over), partners)
    return None
