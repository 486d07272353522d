"""Every column that the search has met, stored once as a card on a shorter column.

So a column is a number, equal columns have equal numbers, and 0 is the empty one. A card is its
rank, plus SUIT for each step of suit, plus DOWN if it lies face down. Rank 0 is an unknown card.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kabal_engine.cards import KING
from kabal_engine.search.compiled import Ints, inner

Piles: TypeAlias = NDArray[np.int32]

RANK, SUIT, DOWN = 15, 16, 64
# A row is the last card, the column under it, the length of the run that it ends, the column under
# that run, the work that the column holds, its unknown and face-down cards, and two links that list
# the columns which are one card longer. Row 0 keeps the number of rows in USED.
CARD, UNDER, RUN, BASE, WORK, HIDDEN, CHILD, SIBLING, PILE = range(9)
USED = SIBLING

# The work that a card means, by what it lies on. The last is what each move costs.
OFF_SUIT, ON_HIGHER, ON_LOWER, ON_HIDDEN, ON_TABLE, KING_ON_TABLE, PER_MOVE = range(7)
USUAL_WORK = np.array([50, 120, 130, 120, 130, 70, 4])


@inner
def is_shown(card: int) -> bool:
    return card < DOWN and card & RANK > 0


@inner
def with_card(piles: Piles, work: Ints, under: int, card: int) -> int:
    pile: int = piles[under, CHILD]
    while pile and piles[pile, CARD] != card:
        pile = piles[pile, SIBLING]
    if pile:
        return pile
    pile, parent = piles[0, USED], piles[under, CARD]
    piles[0, USED] += 1
    run, base, step = 1, under, (parent & RANK) - (card & RANK)
    if not under:
        added = work[KING_ON_TABLE if card & RANK == KING else ON_TABLE]
    elif not (is_shown(parent) and is_shown(card)):
        added = work[ON_HIDDEN]
    elif parent == card + 1:
        added, run, base = 0, piles[under, RUN] + 1, piles[under, BASE]
    else:
        added = work[OFF_SUIT if step == 1 else ON_HIGHER if step > 1 else ON_LOWER]
    row = piles[pile]
    row[CARD], row[UNDER], row[RUN], row[BASE] = card, under, run, base
    row[WORK], row[HIDDEN] = piles[under, WORK] + added, piles[under, HIDDEN] + (not is_shown(card))
    row[CHILD], row[SIBLING], piles[under, CHILD] = 0, piles[under, CHILD], pile
    return int(pile)


@inner
def settled(piles: Piles, work: Ints, pile: int) -> int:
    """With a finished run taken away, and an uncovered card turned up."""
    if piles[pile, RUN] == KING:
        pile = piles[pile, BASE]
    if piles[pile, CARD] >= DOWN:
        return with_card(piles, work, piles[pile, UNDER], piles[pile, CARD] - DOWN)
    return pile
