"""How good a state is just before a card turns or the stock is dealt.

A small net, fitted by self-play. It is given traits of the cards that show, so it cannot peek.
"""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kabal_engine.cards import KING
from kabal_engine.search.compiled import count, inner
from kabal_engine.spider.search.piles import BASE, CARD, HIDDEN, RANK, RUN, SUIT, is_shown
from kabal_engine.spider.search.tree import COLUMNS, DRAWS_LEFT, GAPS, SHOWS_NEWS, Tree

Floats: TypeAlias = NDArray[np.float32]

# Where each group of traits starts. A sequence is cards in falling order, whatever their suits, and
# a break is a card that lies on one that it does not follow.
(
    ONE,
    SUITS,  # one, two or four
    DRAWS,  # how many are left
    IS_DRAW,
    GAPS_OVER,  # more than none, one, two and three
    SHAPES,  # columns by hidden cards (0 to 5) and breaks (0 to 3)
    LAST_RANKS,  # uncovered cards, by rank
    BREAK_RANKS,
    OFF_SUIT_RANKS,  # in thirds of the ranks
    RUN_LENGTHS,
    CLEAN,  # columns of one sequence, by whether it is one run, hides cards, and is led by a king
    MOVABLE,  # end sequences that have a place, by what they lie on (table, hidden, a break)
    OUTS,  # chances that an unseen card is a place for one of those three kinds, or has a place
    TURNED,  # the hidden cards of the column in which one turns: one, two, and how many
    TOTALS,
    TRAITS,
) = np.cumsum([0, 1, 3, 6, 1, 4, 24, 13, 13, 3, 12, 8, 3, 4, 3, 14]).tolist()
(
    ALL_HIDDEN,
    SHOWN,
    OFF_SUIT,
    BREAKS,
    ON_LOWER,
    UNDER_KINGS,
    RANKS_LAST,
    OFF_SUIT_LAST,
    JOINS,
    BEST_SUIT,
    BEST_SUIT_LAST,
    SHORTAGE,
    EASIEST,
    NEXT_EASIEST,
) = range(TOTALS, TRAITS)
UNITS = 32


class Net(NamedTuple):
    weights: Floats  # from each trait to each unit. The first unit is linear, the rest rectified.
    outputs: Floats
    traits: Floats  # room to work in, as is the next
    units: Floats


@cache
def _fitted() -> tuple[Floats, Floats]:
    """`python -m training.spider` fits them."""
    *weights, outputs = json.loads(files(__package__).joinpath("value.json").read_text())
    return np.array(weights, np.float32), np.array(outputs, np.float32)


def new_net(weights: tuple[Floats, Floats] | None = None) -> Net:
    return Net(*(weights or _fitted()), np.zeros(TRAITS, np.float32), np.zeros(UNITS, np.float32))


@inner
def _note_column(tree: Tree, pile: int, traits: Floats) -> tuple[int, int, int, int, int, float]:
    """Of its end sequence: the first rank, the runs, and what it lies on (as in MOVABLE).

    Then the cards of that sequence and of the column, as 16 bits a suit, and its difficulty.
    """
    piles, hidden = tree.piles, tree.piles[pile, HIDDEN]
    breaks = off_suit = first = runs = last_cards = cards = 0
    while is_shown(piles[pile, CARD]):
        card, run = piles[pile, CARD], piles[pile, RUN]
        head, pile = (card & RANK) + run - 1, piles[pile, BASE]
        cards |= (1 << run) - 1 << card
        traits[RUN_LENGTHS + run - 1] += 1
        traits[SHOWN] += run
        if not breaks:
            first, runs, last_cards = head, runs + 1, cards
        if head == KING:
            traits[UNDER_KINGS] += hidden
        if is_shown(piles[pile, CARD]):
            step = (piles[pile, CARD] & RANK) - head
            off_suit += step == 1
            breaks += step != 1
            traits[OFF_SUIT_RANKS + (head - 1) // 4 if step == 1 else BREAK_RANKS + head - 1] += 1
            traits[ON_LOWER] += step < 1
    traits[SHAPES + 4 * min(hidden, 5) + min(breaks, 3)] += 1
    traits[ALL_HIDDEN] += hidden
    traits[OFF_SUIT] += off_suit
    traits[BREAKS] += breaks
    if runs and not breaks:
        traits[CLEAN + (runs == 1) + 2 * (hidden > 0) + 4 * (first == KING)] += 1
    difficulty = hidden + breaks + off_suit / 2 + 2 * (first == KING)
    return first, runs, 2 if breaks else min(hidden, 1), last_cards, cards, difficulty


@inner
def _most_of_a_suit(cards: int) -> int:
    most = 0
    for suit in range(4):
        most = max(most, count(cards >> SUIT * suit & 0xFFFF))
    return most


@inner
def note_traits(tree: Tree, index: int, suits: int, unseen: Floats, traits: Floats) -> None:
    """`unseen` is each rank's share of the unknown cards."""
    state, piles = tree.states[index], tree.piles
    traits[:] = 0
    traits[ONE] = traits[SUITS + suits // 2] = traits[DRAWS + min(state[DRAWS_LEFT], 5)] = 1
    traits[IS_DRAW] = not state[SHOWS_NEWS]
    for n in range(min(state[GAPS], 4)):
        traits[GAPS_OVER + n] = 1
    places = uncovered = 0  # four bits to count each rank, and one bit for each card
    for column in range(COLUMNS):
        pile = state[column]
        card = piles[pile, CARD]
        if is_shown(card):
            places, uncovered = places + (1 << 4 * (card & RANK)), uncovered | 1 << card
            traits[LAST_RANKS + (card & RANK) - 1] += 1
        elif pile:
            hidden = traits[TURNED + 2] = piles[pile, HIDDEN]
            traits[TURNED], traits[TURNED + 1] = hidden == 1, hidden == 2
    ranks = (uncovered | uncovered >> 16 | uncovered >> 32 | uncovered >> 48) & 0xFFFF
    wanted = last_cards = cards = 0  # the first has 16 bits of ranks for each kind in MOVABLE
    easiest = next_easiest = 12.0
    for column in range(COLUMNS):
        pile = state[column]
        if pile:
            first, runs, kind, last, whole, difficulty = _note_column(tree, pile, traits)
            last_cards, cards = last_cards | last, cards | whole
            next_easiest = min(next_easiest, max(easiest, difficulty))
            easiest = min(easiest, difficulty)
            if runs:
                traits[OFF_SUIT_LAST] += runs - 1
                traits[JOINS] += uncovered >> piles[pile, CARD] + piles[pile, RUN] & 1
            if 0 < runs <= 1 << state[GAPS]:
                if places >> 4 * (first + 1) & 15:
                    places -= 1 << 4 * (first + 1)
                    traits[MOVABLE + kind] += 1
                else:
                    wanted |= 1 << 16 * kind + first + 1
    for rank in range(1, KING + 1):
        for kind in range(3):
            traits[OUTS + kind] += unseen[rank] * (wanted >> 16 * kind + rank & 1)
        traits[OUTS + 3] += unseen[rank] * (ranks >> rank + 1 & 1)
        traits[SHORTAGE] += max(unseen[rank] - unseen[rank - 1], 0) * (rank > 1)
    traits[RANKS_LAST], traits[EASIEST], traits[NEXT_EASIEST] = count(ranks), easiest, next_easiest
    traits[BEST_SUIT], traits[BEST_SUIT_LAST] = _most_of_a_suit(cards), _most_of_a_suit(last_cards)


@inner
def score(net: Net) -> float:
    """From 0 to 1, for the traits that were noted last."""
    units = net.units
    units[:] = 0
    for trait in range(TRAITS):
        amount = net.traits[trait]
        if amount:
            for unit in range(UNITS):
                units[unit] += amount * net.weights[trait, unit]
    odds: float = units[0] * net.outputs[0]
    for unit in range(1, UNITS):
        odds += max(units[unit], np.float32(0)) * net.outputs[unit]
    return 1 / (1 + math.exp(-odds))
