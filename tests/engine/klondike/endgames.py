"""Small, tight games, and two searches with no shortcut to hold the real one against."""

import random

import numba

from kabal_engine.cards import DECK, SUITS, Card
from kabal_engine.description import Suits
from kabal_engine.games import KlondikeRules
from kabal_engine.klondike.search.cardsets import ALL
from kabal_engine.klondike.search.options import legal
from kabal_engine.klondike.search.packed import TO_COLUMN, after, in_reach
from kabal_engine.play import is_won, legal_moves, play
from kabal_engine.table import Column, Table

EVERY_RULE_SET = [
    KlondikeRules(d, p, t) for d in (1, 3) for p in (1, 2, None) for t in (False, True)
]


def endgame(seed, rules, lowest_height=3):
    """Uneven foundations make take-back matter, and few columns bury cards deep."""
    rng = random.Random(seed)
    heights = {suit: rng.randint(lowest_height, 12) for suit in SUITS}
    cards = [card for card in DECK if card.rank > heights[card.suit]]
    rng.shuffle(cards)
    talon = [cards.pop() for _ in range(rng.randint(0, len(cards) // 2))]
    piles = [[] for _ in range(7)]
    used = rng.randint(2, 7)
    for card in cards:
        piles[rng.randrange(used)].append(card)
    columns = []
    for pile in piles:
        run = pile[-1:]
        while run and rng.random() < 0.5:
            child = next((card for card in talon if Suits.ALTERNATE.fit(card, run[-1])), None)
            if child:
                talon.remove(child)
                run.append(child)
        columns.append(Column(tuple(pile[:-1]), tuple(run)))
    turned = rng.randint(0, len(talon))
    foundations = tuple(Card(height, suit) for suit, height in heights.items() if height)
    stock, waste = tuple(talon[turned:]), tuple(talon[:turned])
    return Table(rules, tuple(columns), foundations=foundations, stock=stock, waste=waste)


def wins_by_the_plain_rules(table, most):
    """None if there are more than `most` states."""
    stack, met = [table], set()
    while stack and len(met) < most:
        table = stack.pop()
        passes = table.rules.passes and table.pass_number
        key = frozenset(table.columns), table.stock, table.waste, passes
        if is_won(table):
            return True
        if key not in met:
            met.add(key)
            moves = sorted(legal_moves(table), key=lambda move: str(move).endswith("F"))
            stack += [play(table, move) for move in moves]
    return None if stack else False


@numba.njit
def wins_unpruned(layout, start, most):
    """1 or 0, or -1 if there are more than `most` states."""
    stack, met = [start], {start}
    while stack and len(met) < most:
        state = stack.pop()
        if state[2] == ALL:
            return 1
        rising, landing = legal(layout, state, in_reach(layout, state))
        for cards, target in ((landing, TO_COLUMN), (rising, 0)):
            for card in range(52):
                if cards >> card & 1:
                    child = after(layout, state, card + target)
                    if child not in met:
                        met.add(child)
                        stack.append(child)
    return -1 if stack else 0
