"""Clearing the rows by removing cards that make 13."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, product

from kabal_engine.rules.cards import DECK, KING, Card
from kabal_engine.rules.moves import Removal, removal
from kabal_engine.rules.rows import covers, free_cards
from kabal_engine.rules.table import Table

SUM = 13


def removals(table: Table) -> tuple[list[Removal], list[Removal]]:
    """Those within the rows, and those that take a card of the waste or stock."""
    free = free_cards(table)
    pairs = list(combinations(free, 2))
    if table.rules.covering_pair:
        covered = ((card, covers(table, place)) for card, place in table.places.items())
        pairs += [(card, over[0]) for card, over in covered if len(over) == 1 and over[0] in free]
    shown = list(filter(None, (*table.waste[-1:], *table.open_card)))
    matches = [*product(shown, free), *combinations(shown, 2)]
    return _making_13(free, pairs), _making_13(shown, matches)


def _making_13(cards: list[Card], pairs: Iterable[tuple[Card, Card]]) -> list[Removal]:
    kings = [removal(card) for card in cards if card.rank == SUM]
    return kings + [removal(one, other) for one, other in pairs if one.rank + other.rank == SUM]


def unnamed_cards(table: Table) -> list[Card]:
    """Each is either unknown in the stock or waste, or went unseen."""
    named = {*table.in_play, *table.removed}
    return [card for card in DECK if card not in named]


def owed_ranks(table: Table) -> Counter[int]:
    """The partners of removed cards that must have gone too, though unnamed."""
    gone = Counter(card.rank for card in table.removed)
    return +Counter({rank: gone[SUM - rank] - gone[rank] for rank in range(1, KING)})


def ways_to_have_gone(table: Table) -> list[tuple[int, int]]:
    """How many more pairs and kings could have gone unseen, besides the partners that are owed."""
    unnamed, owed = Counter(card.rank for card in unnamed_cards(table)), owed_ranks(table)
    if owed - unnamed:
        return []
    spare = unnamed - owed
    gone = spare.total() - table.unknown_count
    pairs = len(pairs_among(spare))
    return [(n, gone - 2 * n) for n in range(pairs + 1) if 0 <= gone - 2 * n <= spare[KING]]


def pairs_among(ranks: Counter[int]) -> list[int]:
    """The lower rank of each pair that can be made at once."""
    lower = range(1, SUM // 2 + 1)
    return [rank for rank in lower for _ in range(min(ranks[rank], ranks[SUM - rank]))]
