"""The best way to the next card that turns or, if there is none, to the next draw."""

from collections.abc import Iterator

import numpy as np

from kabal_engine.search.compiled import kernel
from kabal_engine.spider.search.piles import ON_TABLE
from kabal_engine.spider.search.tree import (
    DEPTH,
    DRAWS_LEFT,
    FILLING,
    GAPS,
    NEWS,
    SHOWS_NEWS,
    STATES,
    USEFUL,
    WINNER,
    Tree,
    explore,
    may_draw,
    reopen,
)
from kabal_engine.spider.search.value import Floats, Net, note_traits, score

COST_PER_MOVE = 0.0006  # of the score, so that no move is made for next to nothing
ROOM = 4  # times the states of one plan
FILLING_TRIES = 4


def find_plans(tree: Tree, on_gaps: bool, states: int) -> Iterator[int]:
    """Grow the tree until a card turns in it, or it is ready for a draw. Yields as `explore`."""
    yield from explore(tree, USEFUL, 0, states)
    if tree.counters[NEWS] or tree.counters[WINNER]:
        return
    if on_gaps or not tree.states[1, DRAWS_LEFT]:
        yield from explore(tree, USEFUL, 0, (ROOM - 1) * states)
        return
    yield from fill_gaps(tree, 1, states // 2)


def fill_gaps(tree: Tree, first: int, states: int) -> Iterator[int]:
    """Search on from the states from `first` on, with more to gain by a filled gap each time."""
    for attempt in range(FILLING_TRIES):
        per_gap = int(tree.work[ON_TABLE]) * 5 // 4 << attempt
        reopen(tree, first, per_gap)
        yield from explore(tree, FILLING, per_gap, states)
        if not tree.states[first : tree.counters[STATES], GAPS].all():
            return


@kernel
def best_plan(tree: Tree, net: Net, suits: int, on_gaps: bool, unseen: Floats) -> tuple[int, float]:
    """The state to play to, or 0, and its score. `net.traits` are then that state's."""
    best, most = 0, -np.inf
    for index in range(1, tree.counters[STATES]):
        state = tree.states[index]
        if state[SHOWS_NEWS] if tree.counters[NEWS] else may_draw(tree, index, on_gaps):
            note_traits(tree, index, suits, unseen, net.traits)
            worth = score(net) - COST_PER_MOVE * state[DEPTH]
            if worth > most:
                best, most = index, worth
    note_traits(tree, best or 1, suits, unseen, net.traits)
    return best, score(net)
