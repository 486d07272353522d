"""What the general nets are told. It follows from the description, so a new game adds nothing.

Each card in play is a part, and one more part tells of the whole table. A card's partners are those
that let it move or go: its parents, its neighbours in rank, or whichever the goal names. It serves
the cards whose partner it is. Its depth is the number of cards that must go before it is free.
"""

import numpy as np

from kabal_engine.rules.cards import KING
from kabal_engine.search.compiled import Struct, count, inner, lowest, struct
from kabal_engine.search.net import END, STAGES, Features, append, feature_offsets
from kabal_engine.solvers.general.search.packed import (
    BUILD_UP,
    CELL,
    DOWN,
    FACES,
    NONE,
    PASS,
    PLACE,
    PLAY_OFF,
    PLAYED,
    ROW,
    TABLE,
    TALON,
)
from kabal_engine.solvers.general.search.view import Bytes

DEPTHS, NEAR = 7, 3  # steps of depth. The last of DEPTHS is the talon, and NEAR is coarser.
EACH_SUIT = sum(1 << KING * suit for suit in range(4))
ON_NOTHING, ON_UNKNOWN, ON_PARTNER, ON_SERVED, ON_OWN_LOWER, ON_LOWER, ON_HIGHER = range(7)

(
    # Of any card
    IN_ROW,  # its place, and whether it is unknown
    IN_COLUMN,  # the cards under it, its depth, and whether it is unknown
    IN_TALON,  # how far it lies behind or ahead of the cut, and the passes left
    # Of a known one
    RANK,  # and its depth
    LIES_ON,  # what, its depth, and the unknown cards under it
    REACH,  # its partners that are free, next to come free, and on the table; and its depth
    OUTS,  # its partners that are unknown, and in the talon; and the table's cards of its rank
    BLOCKS,  # its partners under and over it, lower cards of its suit under it; and its depth
    SERVES,  # free cards, cards under it, and all on the table; and whether the waste takes it
    SEQUEL,  # for the card under it: the partners that are free, and unknown; and its depth
    DUE,  # how many cards must go home first, how many of those are unknown, and its depth
    # Of the table
    SUPPLY,  # a rank, and its cards that are unknown and on the table
    LEFT,
    HIDDEN,  # unknown cards on the table
    NEWS,  # how many of those are free, and whether the talon shows one; and the gaps
    LUCK,  # the unknown cards that the waste takes, or that a free card has as partners
    RULES,
    FEATURES,
) = feature_offsets(
    (FACES, 2),
    (10, DEPTHS, 2),
    (16, 3),
    (KING, DEPTHS),
    (7, NEAR, 7),
    (3, 3, 5, NEAR),
    (9, 3, 5),
    (3, 3, 3, NEAR),
    (3, 2, 5, 2),
    (3, 9, NEAR),
    (8, 3, DEPTHS),
    (KING, 5, 5),
    (FACES + 1,),
    (STAGES,),
    (3, 2, 4),
    (2, FACES + 1),
    (16, 3),
)


def new_census() -> Struct:
    """For each card its depth, the cards under it, how many are unknown, and two sets of faces."""
    by_card = dict.fromkeys(("depth", "height", "hidden", "under", "over"), (np.int64, FACES))
    return struct(**by_card, **dict.fromkeys(("free", "next", "table", "talon"), np.int64))


@inner
def _known(layout: Struct, card: int) -> int:
    """Its face as a set, or no face if it is unknown."""
    return 0 if layout.is_unknown[card] else int(1 << layout.face[card])


@inner
def _note(layout: Struct, census: Struct, under: int, over: int) -> None:
    census.depth[under] += 1
    census.height[over] += 1
    census.hidden[over] += layout.is_unknown[under]
    census.under[over] |= _known(layout, under)
    census.over[under] |= _known(layout, over)


@inner
def _is_in_play(layout: Struct, on: Bytes, clock: int, card: int) -> bool:
    """A card of the waste that can never be played again is not."""
    is_spent = layout.goal == PLAY_OFF and layout.first_talon <= card < clock % PASS
    return bool(on[card] & PLACE <= TALON and not is_spent)


@inner
def _take_census(layout: Struct, on: Bytes, clock: int, census: Struct) -> None:
    for card in range(layout.cards):
        census.depth[card] = census.height[card] = census.hidden[card] = 0
        census.under[card] = census.over[card] = 0
    for card in range(layout.cards):
        under, cone = on[card] & PLACE, layout.cone[card] if on[card] == ROW else 0
        while under < TABLE:
            _note(layout, census, under, card)
            under = on[under] & PLACE
        while cone:
            over, cone = lowest(cone), cone & cone - 1
            if on[over] == ROW:
                _note(layout, census, card, over)
    census.free = census.next = census.table = census.talon = 0
    for card in range(layout.cards):
        face, depth = _known(layout, card), census.depth[card]
        if on[card] & PLACE <= CELL:
            census.table |= face
            census.free |= face * (depth == 0)
            census.next |= face * (0 < depth <= 1 + (on[card] == ROW))
        elif _is_in_play(layout, on, clock, card):
            census.talon |= face


@inner
def _few(faces: int, most: int) -> int:
    return min(count(faces), most)


@inner
def _lies_on(layout: Struct, on: Bytes, card: int) -> int:
    under = on[card] & PLACE
    if under >= TABLE:
        return ON_NOTHING
    if layout.is_unknown[under]:
        return ON_UNKNOWN
    face, other = layout.face[card], layout.face[under]
    if layout.partners[face] >> other & 1 and not on[under] & DOWN:
        return ON_PARTNER
    if layout.serves[face] >> other & 1:
        return ON_SERVED
    if other % KING < face % KING:
        return ON_OWN_LOWER if other // KING == face // KING else ON_LOWER
    return ON_HIGHER


@inner
def _encode_known(
    layout: Struct,
    view: Struct,
    on: Bytes,
    census: Struct,
    card: int,
    facts: tuple[int, int, int],
    features: Features,
    at: int,
) -> int:
    unknown, playable, depth = facts
    face, under, near = layout.face[card], on[card] & PLACE, min(depth, NEAR - 1)
    partners, served, below = layout.partners[face], layout.serves[face], census.under[card]
    lower = (1 << face) - (1 << face - face % KING)
    reach = (_few(partners & census.free, 2) * 3 + _few(partners & census.next, 2)) * 5
    outs = (_few(partners & unknown, 8) * 3 + _few(partners & census.talon, 2)) * 5
    blocks = (_few(partners & below, 2) * 3 + _few(partners & census.over[card], 2)) * 3
    serves = (_few(served & census.free, 2) * 2 + _few(served & below, 1)) * 5
    told = (
        RANK + face % KING * DEPTHS + depth,
        LIES_ON + (_lies_on(layout, on, card) * NEAR + near) * 7 + min(census.hidden[card], 6),
        REACH + (reach + _few(partners & census.table, 4)) * NEAR + near,
        OUTS + outs + count(EACH_SUIT << face % KING & census.table),
        BLOCKS + (blocks + _few(lower & below, 2)) * NEAR + near,
        SERVES + (serves + _few(served & census.table, 4)) * 2 + (playable >> face & 1),
    )
    at = append(features, at, told)
    if under < TABLE and not layout.is_unknown[under]:
        needs = layout.partners[layout.face[under]]
        sequel = _few(needs & census.free, 2) * 9 + _few(needs & unknown, 8)
        at = append(features, at, (SEQUEL + sequel * NEAR + near,))
    if layout.goal == BUILD_UP:
        due = _few(lower & ~view.home_faces, 7) * 3 + _few(lower & unknown, 2)
        at = append(features, at, (DUE + due * DEPTHS + depth,))
    return at


@inner
def encode_features(
    layout: Struct, view: Struct, on: Bytes, clock: int, census: Struct, features: Features
) -> None:
    """For a game of one deck. The view must be that of this state."""
    _take_census(layout, on, clock, census)
    unknown = hidden = stock = behind = 0
    for card in range(layout.cards):
        unknown |= layout.is_unknown[card] << layout.face[card]
        hidden += layout.is_unknown[card] and on[card] & PLACE < TALON
        stock += on[card] == TALON and card >= clock % PASS
        behind += on[card] == TALON and card < clock % PASS
    passes, played = min(layout.last_pass - clock // PASS, 2), on[layout.cards + PLAYED] & PLACE
    playable = layout.serves[played - 1] if played else 0
    if view.waste != NONE and not layout.is_unknown[view.waste]:
        playable = layout.serves[layout.face[view.waste]]
    stage = stock // layout.columns if layout.deals else stock if layout.has_stock else hidden
    at, offset, fresh, wanted = append(features, 0, (min(stage, STAGES - 1),)), -behind, 0, 0
    for card in range(layout.cards):
        is_unknown, depth = layout.is_unknown[card] & 1, min(census.depth[card], DEPTHS - 2)
        if on[card] == TALON:
            offset, depth = offset + 1, DEPTHS - 1
            if is_unknown or not _is_in_play(layout, on, clock, card):
                continue
            place = IN_TALON + (min(max(offset, -8), 7) + 8) * 3 + passes
        elif on[card] == ROW:
            place = IN_ROW + 2 * layout.place[card] + is_unknown
        elif on[card] & PLACE < TALON:
            place = IN_COLUMN + (min(census.height[card], 9) * DEPTHS + depth) * 2 + is_unknown
        else:
            continue
        at, fresh = append(features, at, (place,)), fresh + (is_unknown and not depth)
        if not is_unknown:
            facts = unknown, playable, depth
            at = _encode_known(layout, view, on, census, card, facts, features, at)
            wanted |= 0 if depth else layout.partners[layout.face[card]]
        at = append(features, at, (END,))
    for rank in range(KING):
        cards = EACH_SUIT << rank
        supply = (rank * 5 + count(cards & unknown)) * 5 + count(cards & census.table)
        at = append(features, at, (SUPPLY + supply,))
    is_turned = layout.is_unknown[view.waste] + layout.is_unknown[view.open] > 0
    rules = layout.wrap + 2 * layout.table_first + 4 * layout.must_match + 8 * layout.covering_pair
    whole = (
        LEFT + view.left,
        HIDDEN + min(hidden, STAGES - 1),
        NEWS + (min(fresh, 2) * 2 + is_turned) * 4 + min(view.gaps, 3),
        LUCK + count(playable & unknown),
        LUCK + FACES + 1 + count(wanted & unknown),
        RULES + rules * 3 + passes,
    )
    append(features, append(features, at, whole), (END, END))
