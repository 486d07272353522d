"""A Pyramid position packed for the search. Only ranks matter.

Places 0 to 27 are the pyramid, row by row from its tip. Those after them are the talon: the waste
and then the stock. A state is the places that still hold a card, as bits, and a clock: the size of
the waste, plus 64 for each time that it may still be turned over.

A move is two places, the second times 64, with NOWHERE for a king's partner. Turning is implied,
unless turning stops at a match: then each turn is a move.
"""

import numpy as np

from kabal_engine.rules.cards import KING, Card
from kabal_engine.rules.pairs import SUM
from kabal_engine.rules.table import Table
from kabal_engine.search.compiled import Struct, count, inner, kernel, lowest, struct
from kabal_engine.solvers.pyramid import GAME, PLACES, ROWS
from kabal_engine.solvers.pyramid.obstacles import never_pair

State = tuple[int, int]

PYRAMID = (1 << PLACES) - 1
NOWHERE, SECOND, MOVE_BITS = 63, 64, 12
TURN = NOWHERE + NOWHERE * SECOND
PASS, WASTE = 64, 63

_SPOTS = [(row, n) for row in range(ROWS) for n in range(row + 1)]
UNDER = np.array([sum(GAME.lies_under(a, b) << n for n, a in enumerate(_SPOTS)) for b in _SPOTS])
# Without `covering_pair` and with it, the places that each one cannot pair with.
APART = np.array(
    [
        [sum(never_pair(a, b, rule) << n for n, a in enumerate(_SPOTS)) for b in _SPOTS]
        for rule in (False, True)
    ]
)


def by_place(table: Table) -> list[Card | None]:
    return [card for pile in (*table.rows, table.waste, table.stock) for card in pile]


def pack(table: Table, talon: list[Card] | None = None) -> tuple[Struct, State]:
    """`table` names every card. A given `talon` replaces its own, and is all in reach."""
    cards, rules = by_place(table), table.rules
    if talon is not None:
        cards[PLACES:] = talon
    layout = struct(
        ranks=(np.int64, 2 * PLACES),
        of_rank=(np.int64, KING + 1),
        size=np.int64,
        unseen=np.int64,
        table_first=np.bool_,
        must_match=np.bool_,
        covering_pair=np.int64,
        endless=np.bool_,
        open_talon=np.bool_,  # every talon card is always in reach
    )
    layout["ranks"][: len(cards)] = [card.rank if card else 0 for card in cards]
    layout["size"], layout["table_first"] = len(cards), rules.table_first
    layout["covering_pair"] = rules.covering_pair
    layout["must_match"] = rules.must_match and talon is None
    # A pass that removes nothing is wasted, so one for each card is as good as unlimited.
    recycles = 52 if rules.passes is None or talon is not None else rules.passes - table.pass_number
    layout["endless"] = recycles >= 52
    layout["open_talon"] = layout["endless"] and not layout["must_match"]
    lay_out(layout)
    clock = len(table.waste) * (talon is None) + PASS * (1 if layout["endless"] else recycles)
    return layout, (sum(bool(card) << place for place, card in enumerate(cards)), clock)


@kernel
def lay_out(layout: Struct) -> None:
    for rank in range(KING + 1):
        layout.of_rank[rank] = 0
    for place in range(layout.size):
        layout.of_rank[layout.ranks[place]] |= 1 << place


@inner
def free_places(cards: int) -> int:
    covered = 0
    for row in range(ROWS - 1):
        start, places = row * (row + 1) // 2, (2 << row) - 1
        below = cards >> start + row + 1
        covered |= ((below | below >> 1) & places) << start
    return cards & PYRAMID & ~covered


@inner
def cards_under(place: int, cards: int) -> int:
    return count(UNDER[place] & cards) if place < PLACES else 0


@inner
def lacks_partners(layout: Struct, cards: int, rank: int) -> bool:
    """Whether some pyramid cards of `rank` have fewer possible partners than they number."""
    mine, partners = cards & layout.of_rank[rank] & PYRAMID, cards & layout.of_rank[SUM - rank]
    group = mine if rank < KING and count(mine) > count(partners & ~PYRAMID) else 0
    while group:
        rest, blocked = group, PYRAMID
        while rest:
            blocked &= APART[layout.covering_pair, lowest(rest)]
            rest &= rest - 1
        if count(partners & ~blocked) < count(group):
            return True
        group = group - 1 & mine
    return False


@inner
def waste_size_at(cards: int, place: int) -> int:
    return count((cards & (2 << place) - 1) >> PLACES)


@inner
def after(layout: Struct, state: State, move: int) -> State:
    cards, clock = state
    recycled = (clock & ~WASTE) - (0 if layout.endless else PASS)
    if move == TURN:
        return cards, clock + 1 if clock & WASTE < count(cards >> PLACES) else recycled
    first, second = move % SECOND, move // SECOND
    if first >= PLACES:
        waste = waste_size_at(cards, first)
        clock = (recycled if waste < clock & WASTE else clock & ~WASTE) + waste - 1
    return cards & ~(1 << first) & ~(0 if second == NOWHERE else 1 << second), clock
