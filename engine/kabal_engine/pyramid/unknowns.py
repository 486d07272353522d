"""The cards that nobody has seen, and the ways in which they could lie."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from kabal_engine.cards import KING, Card, filled_in
from kabal_engine.pyramid.position import (
    SUM,
    Table,
    broken_rules,
    owed_ranks,
    unknown_count,
    unnamed_cards,
    ways_to_have_gone,
)


def unknown_cards(table: Table, shuffler: random.Random) -> list[Card]:
    """Cards for the unknown places, such that those which are left over pair to 13."""
    cards = unnamed_cards(table)
    shuffler.shuffle(cards)
    gone = owed_ranks(table)
    spare = Counter(card.rank for card in cards) - gone
    pairs = [rank for rank in range(1, 7) for _ in range(min(spare[rank], spare[SUM - rank]))]
    ways = ways_to_have_gone(table)
    counts = [math.comb(len(pairs), n) * math.comb(spare[KING], kings) for n, kings in ways]
    ((pairs_gone, gone[KING]),) = shuffler.choices(ways, counts)
    for rank in shuffler.sample(pairs, pairs_gone):
        gone.update([rank, SUM - rank])
    left = []
    for card in cards:
        gone[card.rank] -= 1
        left += [card] * (gone[card.rank] < 0)
    shuffler.shuffle(left)
    return left


def arrangement(table: Table, shuffler: random.Random | None = None) -> Table:
    """One way for the unknown cards to lie: always the same one, unless there is a `shuffler`."""
    return filled(table, unknown_cards(table, shuffler or random.Random(0)))


def every_arrangement(table: Table, most: int) -> list[Table] | None:
    """None if there are more than `most`."""
    cards, count = unnamed_cards(table), unknown_count(table)
    if math.perm(len(cards), count) > most:
        return None
    tables = (filled(table, order) for order in permutations(cards, count))
    return [one for one in tables if len(cards) == count or not broken_rules(one)]


def filled(table: Table, cards: Sequence[Card]) -> Table:
    supply = iter(cards)
    waste, stock = filled_in(table.waste, supply), filled_in(table.stock, supply)
    return replace(Table(**vars(table)), waste=waste, stock=stock)
