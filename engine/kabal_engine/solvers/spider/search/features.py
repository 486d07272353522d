"""What Spider's net is told: the cards that show, and how many of each rank do not.

Each column is a part, with features of its own cards and of how they fit the other columns. One
more part tells of the ranks, and one of the suits. A place for a card is an uncovered card of the
next rank.
"""

from kabal_engine.rules.cards import KING
from kabal_engine.search.compiled import Ints, Struct, count, inner, lowest
from kabal_engine.search.net import END, Features, append, feature_offsets
from kabal_engine.solvers.spider.search.piles import (
    RANK,
    SUIT,
    below,
    run_ends,
    run_from,
    run_heads,
)
from kabal_engine.solvers.spider.search.steps import COLUMNS

MOST_DRAWS = 5
STAGES = 2 * (MOST_DRAWS + 1)  # by the draws that are left, for a card that turns and for a draw
RANKS = KING + 1  # with 0 for none
SHARES, FULL_SHARE = 10, 4  # steps of a rank's share of the unseen cards, and an average rank's
DEPTHS = 3  # of a sequence: the uncovered one, the next, and any further down
ON_TABLE, ON_HIDDEN, ON_LOWER, ON_HIGHER = range(4)

(
    # Of a column alone.
    SHAPE,  # its hidden cards and its breaks
    TURNING,  # its hidden cards, if one of them turns
    SEQUENCE,  # depth, highest rank and lowest
    RUNS,  # depth, what the sequence lies on, and the runs in it
    BASE,  # what a sequence lies on, and its highest rank
    RUN,  # whether it is uncovered, in the last sequence or further down, and its length
    OFF_SUIT,  # the rank of a card that carries the next rank in another suit
    # Of a column among the others.
    STAGE,  # and whether the column is empty, turns a card, or shows one
    CARRY,  # the gaps, the last sequence's runs, and the places for it
    JOINS,  # whether its last run has a place in its suit, and its runs' own suits in reach
    NEXT,  # the breaks, the sequences that lack a place, and whether the second and third have one
    WANTED,  # the sequences that would go on it, or on the card under its last sequence
    OUTS,  # the unseen cards that would carry its last sequence, and whether it covers a place
    # Of the table.
    GAPS,
    PLACES,  # a rank, its uncovered cards, and the last sequences that would go on it
    SUPPLY,  # the unseen cards of a rank and of the one below, and whether it is wanted
    HIDDEN,
    SHOWN_SUIT,  # the ranks of one suit that show
    LAST_SUIT,  # the same in the last sequences, and the gaps
    FEATURES,
) = feature_offsets(
    (6, 8),
    (7,),
    (DEPTHS, RANKS, RANKS),
    (DEPTHS, 4, 7),
    (4, RANKS),
    (3, RANKS),
    (RANKS,),
    (STAGES, 3),
    (4, 6, 3),
    (2, 4, 3),
    (4, 4, 2, 2),
    (3, 3),
    (SHARES, 2, 2),
    (6,),
    (RANKS, 3, 3),
    (SHARES, SHARES, 2),
    (48,),
    (RANKS,),
    (RANKS, 3),
)


@inner
def count_unseen(outs: Ints, cards: Ints) -> None:
    """Each rank's share of the cards that do not show, in SHARES steps."""
    outs[:] = 0
    for card in cards:
        outs[card & RANK] += FULL_SHARE * KING
    for rank in range(len(outs)):
        outs[rank] = min((outs[rank] + len(cards) // 2) // max(len(cards), 1), SHARES - 1)


@inner
def _lies_on(rows: Struct, row: Struct) -> int:
    if row.breaks:
        return ON_HIGHER if rows[row.under].low > row.high else ON_LOWER
    return ON_HIDDEN if row.under else ON_TABLE


@inner
def encode_column(rows: Struct, pile: int, features: Features, at: int) -> int:
    """The features that depend on the pile alone, so that their sum can be cached."""
    row, depth = rows[pile], 0
    if not row.low:
        return append(features, at, (TURNING + min(row.hidden, 6),)) if pile else at
    at = append(features, at, (SHAPE + 8 * min(row.hidden, 5) + min(row.breaks, 7),))
    while row.low:
        base, ends = _lies_on(rows, row), run_ends(row.cards)
        sequence = SEQUENCE + (depth * RANKS + row.high) * RANKS + row.low
        runs = RUNS + (depth * 4 + base) * 7 + min(row.runs, 7) - 1
        at = append(features, at, (sequence, runs, BASE + base * RANKS + row.high))
        while ends:
            card, ends = lowest(ends), ends & ends - 1
            is_covered = card & RANK > row.low
            reach = 2 if depth else int(is_covered)
            at = append(features, at, (RUN + reach * RANKS + run_from(row.cards, card),))
            if is_covered:
                at = append(features, at, (OFF_SUIT + (card & RANK),))
        row, depth = rows[row.under], min(depth + 1, DEPTHS - 1)
    return at


@inner
def _few(counts: int, rank: int) -> int:
    """None, one or more. `counts` has four bits for each rank."""
    return min(counts >> 4 * rank & 15, 2)


@inner
def encode_features(
    rows: Struct, state: Struct, outs: Ints, features: Features, with_own: bool
) -> None:
    """Without `with_own`, what `encode_column` gives is left out."""
    places = seekers = ranks = next_ranks = heads = hidden = 0
    uncovered = last = shown = loose = 0
    for column in range(COLUMNS):
        row = rows[state.columns[column]]
        hidden += row.hidden
        if row.low:
            places, seekers = places + (1 << 4 * row.low), seekers + (1 << 4 * row.high + 4)
            ranks, next_ranks = ranks | 1 << row.low, next_ranks | 1 << rows[row.under].low
            heads |= row.heads if row.under else 0
            uncovered, last = uncovered | below(row.cards, row.low + 1), last | row.cards
            shown, loose = shown | row.shown, loose | run_ends(row.cards)
    gaps, stage = min(state.gaps, 3), min(state.draws_left, MOST_DRAWS) * 2 + state.may_draw
    at = append(features, 0, (stage,))
    for column in range(COLUMNS):
        row = rows[state.columns[column]]
        if with_own:
            at = encode_column(rows, state.columns[column], features, at)
        at = append(features, at, (STAGE + 3 * stage + (row.size > 0) + (row.low > 0),))
        if row.low:
            second, place = rows[row.under], row.high + 1
            parents = run_heads(row.cards) << 1
            joins = below(parents, row.low + row.run + 1) & uncovered != 0
            lacking = min(count(row.heads << 1 & ~ranks), 3)
            has_second = ranks >> second.high + 1 & (second.low > 0)
            has_third = ranks >> rows[second.under].high + 1 & (row.breaks > 1)
            fitting = (
                CARRY + (gaps * 6 + min(row.runs, 6) - 1) * 3 + _few(places, place),
                JOINS + (joins * 4 + min(count(parents & loose), 3)) * 3 + min(gaps, 2),
                NEXT + ((min(row.breaks, 3) * 4 + lacking) * 2 + has_second) * 2 + has_third,
                WANTED + _few(seekers, row.low) * 3 + _few(seekers, second.low),
                OUTS + (outs[place] * 2 + (next_ranks >> place & 1)) * 2 + (ranks >> place & 1),
            )
            at = append(features, at, fitting)
        at = append(features, at, (END,))
    at = append(features, at, (GAPS + min(state.gaps, 5),))
    for rank in range(1, RANKS):
        wanted = PLACES + (rank * 3 + _few(places, rank)) * 3 + _few(seekers, rank)
        supply = SUPPLY + (outs[rank] * SHARES + outs[rank - 1]) * 2 + (heads >> rank - 1 & 1)
        at = append(features, at, (wanted, supply))
    at = append(features, at, (END, HIDDEN + min(hidden, 47)))
    for suit in range(4):
        in_all, in_last = count(shown >> SUIT * suit & 0xFFFF), count(last >> SUIT * suit & 0xFFFF)
        at = append(features, at, (SHOWN_SUIT + in_all, LAST_SUIT + in_last * 3 + min(gaps, 2)))
    append(features, at, (END, END))
