"""Quick proofs that a state is lost, whatever its unknown cards are."""

from kabal_engine.rules.cards import ACE, KING
from kabal_engine.search.compiled import Struct, inner
from kabal_engine.solvers.general.search.packed import (
    BUILD_UP,
    DOWN,
    PAIR_OFF,
    PASS,
    PLACE,
    PLAY_OFF,
    PLAYED,
    ROW,
    TABLE,
    TALON,
)
from kabal_engine.solvers.general.search.view import Bytes, rank_of

EVERY_FACE = 2**52 - 1
ACES = sum(1 << KING * suit for suit in range(4))


@inner
def is_dead(layout: Struct, view: Struct, on: Bytes, clock: int) -> bool:
    if layout.goal == PAIR_OFF:
        return _lacks_partner(layout, on)
    if layout.goal == PLAY_OFF:
        return _lacks_neighbours(layout, on, clock, view.waste)
    has_way_out = layout.cells or layout.any_in_gap or layout.take_back or layout.pool
    return layout.goal == BUILD_UP and not has_way_out and _is_locked(layout, view, on)


@inner
def _lacks_partner(layout: Struct, on: Bytes) -> bool:
    alive, lacks = layout.pool, False
    for card in range(layout.cards):
        alive |= (on[card] <= TALON) << layout.face[card]
    for card in range(layout.first_talon):
        lacks |= on[card] == ROW and not layout.mates[card] & alive
    return lacks


@inner
def _lacks_neighbours(layout: Struct, on: Bytes, clock: int, waste: int) -> bool:
    """Each card of the table must follow a neighbour of its own. An unknown card may be any."""
    played = on[layout.cards + PLAYED] & PLACE
    needed, spare, wild = 0, (played > 0) << 4 * played, 0  # four bits to count each rank
    for card in range(layout.cards):
        under = on[card] & PLACE
        if under < TALON or (under == TALON and (card >= clock % PASS or card == waste)):
            one = 0 if layout.is_unknown[card] else 1 << 4 * rank_of(layout, card)
            needed, spare, wild = needed + one * (under < TALON), spare + one, wild + (not one)
    if layout.wrap:  # kings and aces count twice, which can only let too many states pass
        spare |= (spare >> 4 * KING & 15) | (spare >> 4 * ACE & 15) << 4 * (KING + 1)
    for rank in range(ACE, KING + 1):
        # The lower neighbours are of no use to any later rank, so they are taken first.
        short = max((needed >> 4 * rank & 15) - (spare >> 4 * (rank - 1) & 15), 0)
        taken = min(short, spare >> 4 * (rank + 1) & 15)
        spare, wild = spare - (taken << 4 * (rank + 1)), wild - (short - taken)
    return bool(wild < 0)


@inner
def _is_locked(layout: Struct, view: Struct, on: Bytes) -> bool:
    """Whether some card could not go home even if no move used anything up."""
    free, home, known, has_gap = view.free_faces, view.home_faces, -1, view.gaps > 0
    for card in range(layout.first_talon, layout.cards):
        free |= (on[card] == TALON) << layout.face[card]
    while known != free + home + has_gap:
        known = free + home + has_gap
        for card in view.free[: view.free_count]:
            attached = 0  # the cards on it that it cannot be rid of, and so cannot go onto
            while card < TABLE:
                face, under = layout.face[card], on[card] & PLACE
                can_lift = free >> face & 1 or not on[card] & DOWN
                has_place = layout.parents[face] & free & ~attached
                has_place |= has_gap and face % KING + 1 == KING
                attached |= 1 << face
                if home >> face & 1 or (can_lift and has_place):
                    attached, has_gap = 0, has_gap or TABLE <= under < ROW
                    free |= 1 << layout.face[under] if under < TABLE else 0
                card = under
        home |= (home << 1 | ACES) & free
    return bool(home != EVERY_FACE)
