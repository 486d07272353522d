"""A best-first search among the moves between two draws. The state with least work left is next.

A state is a row of ten columns (see `piles`), and how it was reached. A move is its source, plus
16 times its target, plus 256 times the number of cards. A draw is 0.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabal_engine.search.compiled import Ints, inner, kernel, scrambled
from kabal_engine.search.portfolio import SLICE
from kabal_engine.spider.search.piles import (
    BASE,
    CARD,
    PER_MOVE,
    PILE,
    RANK,
    RUN,
    UNDER,
    USED,
    USUAL_WORK,
    WORK,
    Piles,
    settled,
    with_card,
)

COLUMNS = 10
PARENT, MOVE, DEPTH, DRAWS_LEFT, GAPS, SHOWS_NEWS, ROW = range(COLUMNS, COLUMNS + 7)
# The counters: states, those that wait in the heap, the one that has won, and those that show news.
STATES, WAITING, WINNER, NEWS = range(4)
USEFUL, FILLING, EVERY = range(3)  # which moves are tried
DRAW = 0
INDEX_BITS, TAG_SHIFT = 26, 14
INDEX = 2**INDEX_BITS - 1
MOST_CHILDREN = 1024  # ten runs of twelve cards, with fewer than nine places each
MOST_NEW_PILES = 16 * MOST_CHILDREN
STATE_BYTES = 4 * ROW + 4 * PILE + 8 + 24 + 16  # in each array of a tree, and to sort the draws


class Tree(NamedTuple):
    states: NDArray[np.int32]
    piles: Piles
    heap: Ints  # the work left, above the state's index
    table: Ints  # a hash, above the state's index
    counters: Ints
    work: Ints


def most_states(memory: int) -> int:
    return min((memory - 4 * PILE * MOST_NEW_PILES) // STATE_BYTES, INDEX) - MOST_CHILDREN


def new_tree(states: int) -> Tree:
    states += MOST_CHILDREN + 2
    return Tree(
        np.empty((states, ROW), np.int32),
        np.empty((states + MOST_NEW_PILES, PILE), np.int32),
        np.empty(states, np.int64),
        np.empty(1 << (3 * states // 2).bit_length(), np.int64),
        np.zeros(4, np.int64),
        USUAL_WORK.copy(),
    )


@kernel
def set_root(tree: Tree, cards: Ints, sizes: Ints, draws_left: int) -> None:
    """Start afresh from columns of these sizes, as state 1. State 0 stands for none."""
    tree.table[:] = 0
    tree.piles[0, :] = 0
    tree.piles[0, USED] = 1
    tree.counters[:] = 0
    root = tree.states[1]
    root[:] = 0
    for column in range(COLUMNS):
        for place in range(sizes[column]):
            root[column] = with_card(tree.piles, tree.work, root[column], cards[column, place])
    root[DRAWS_LEFT], tree.counters[STATES] = draws_left, 1
    _keep_if_new(tree, _key(tree, 1, USEFUL), USEFUL, 0)


@inner
def has_room(tree: Tree) -> bool:
    has_piles = tree.piles[0, USED] + MOST_NEW_PILES <= len(tree.piles)
    return bool(has_piles and tree.counters[STATES] + MOST_CHILDREN <= len(tree.states))


@inner
def work_left(tree: Tree, index: int, per_gap: int) -> int:
    state = tree.states[index]
    work: int = state[DEPTH] * tree.work[PER_MOVE] + state[GAPS] * per_gap
    for column in range(COLUMNS):
        work += tree.piles[state[column], WORK]
    return work


@inner
def _push(tree: Tree, entry: int) -> None:
    heap, at = tree.heap, tree.counters[WAITING]
    tree.counters[WAITING] += 1
    while at and heap[at - 1 >> 1] > entry:
        heap[at], at = heap[at - 1 >> 1], at - 1 >> 1
    heap[at] = entry


@inner
def _pop(tree: Tree) -> int:
    tree.counters[WAITING] -= 1
    heap, size, at = tree.heap, tree.counters[WAITING], 0
    first, last = heap[0], heap[size]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and heap[child + 1] < heap[child]
        if last <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return int(first & INDEX)


@inner
def _is_same(tree: Tree, one: int, other: int) -> bool:
    differences = tree.states[one, DRAWS_LEFT] ^ tree.states[other, DRAWS_LEFT]
    for column in range(COLUMNS):
        differences |= tree.states[one, column] ^ tree.states[other, column]
    return not differences


@inner
def _term(pile: int, column: int, moves: int) -> int:
    """A state's key is the sum of its columns' terms, and the draws that are left.

    A proof tries EVERY move and compares whole states. Any other search goes by the key alone, and
    leaves out the order of the columns.
    """
    return scrambled(16 * pile + (column if moves == EVERY else 0) + 1)


@inner
def _key(tree: Tree, index: int, moves: int) -> int:
    key: int = tree.states[index, DRAWS_LEFT] * 0x1E3779B97F4B
    for column in range(COLUMNS):
        key += _term(tree.states[index, column], column, moves)
    return key


@inner
def _free_entry(tree: Tree, key: int, moves: int) -> int:
    """Where in the table the row after the last state belongs, or -1 if it is there."""
    at = key & len(tree.table) - 1
    while tree.table[at]:
        entry = tree.table[at]
        is_alike = entry >> INDEX_BITS == key >> TAG_SHIFT
        if is_alike and (moves != EVERY or _is_same(tree, entry & INDEX, tree.counters[STATES])):
            return -1
        at = at + 1 & len(tree.table) - 1
    return at


@inner
def _keep_if_new(tree: Tree, key: int, moves: int, per_gap: int) -> None:
    """Keep the row after the last state."""
    index, at = tree.counters[STATES], _free_entry(tree, key, moves)
    if at < 0:
        return
    tree.table[at] = key >> TAG_SHIFT << INDEX_BITS | index
    state, gaps, news = tree.states[index], 0, 0
    for column in range(COLUMNS):
        gaps += state[column] == 0
        news |= (state[column] != 0) & (tree.piles[state[column], CARD] == 0)
    state[GAPS], state[SHOWS_NEWS] = gaps, news
    tree.counters[STATES] += 1
    tree.counters[NEWS] += news
    if gaps == COLUMNS and not state[DRAWS_LEFT]:
        tree.counters[WINNER] = index
    elif not news:
        _push(tree, work_left(tree, index, per_gap) << INDEX_BITS | index)


@inner
def _begin_child(tree: Tree, parent: int, move: int) -> None:
    child = tree.states[tree.counters[STATES]]
    for n in range(ROW):
        child[n] = tree.states[parent, n]
    child[PARENT], child[MOVE], child[DEPTH] = parent, move, child[DEPTH] + 1


@inner
def _transfer(tree: Tree, parent: int, move: int, key: int, moves: int, per_gap: int) -> None:
    """`key` is the parent's. Most children were met before, which is found out before copying."""
    piles, length, target, source = tree.piles, move >> 8, move >> 4 & 15, move & 15
    left, grown = tree.states[parent, source], tree.states[parent, target]
    key -= _term(left, source, moves) + _term(grown, target, moves)
    last = piles[left, CARD]
    for n in range(length):
        left, grown = piles[left, UNDER], with_card(piles, tree.work, grown, last + length - 1 - n)
    left, grown = settled(piles, tree.work, left), settled(piles, tree.work, grown)
    key += _term(left, source, moves) + _term(grown, target, moves)
    if moves == EVERY or _free_entry(tree, key, moves) >= 0:
        _begin_child(tree, parent, move)
        child = tree.states[tree.counters[STATES]]
        child[source], child[target] = left, grown
        _keep_if_new(tree, key, moves, per_gap)


@inner
def _lengths(tree: Tree, pile: int, onto: int, moves: int) -> tuple[int, int]:
    """The fewest and most cards to move. A run is split to make a longer one, or to fill a gap."""
    piles = tree.piles
    card, run = piles[pile, CARD], piles[pile, RUN]
    if not onto:
        is_pointless = moves != EVERY and not piles[pile, BASE]
        return run if moves == USEFUL else 1, run - is_pointless
    length = (piles[onto, CARD] & RANK) - (card & RANK)
    if not 0 < length <= run:
        return 1, 0
    is_longer = piles[onto, CARD] == card + length and piles[onto, RUN] + length > run
    return length, length if length == run or is_longer or moves == EVERY else 0


def explore(tree: Tree, moves: int, per_gap: int, states: int) -> Iterator[int]:
    """Add that many states, if there are any more and room for them. Yields each slice's size."""
    is_paused = True
    while is_paused and states > 0:
        before = int(tree.counters[STATES])
        is_paused = _explore(tree, moves, per_gap, before + min(states, SLICE))
        added = int(tree.counters[STATES]) - before
        states -= added
        yield added


@kernel
def _explore(tree: Tree, moves: int, per_gap: int, until: int) -> bool:
    counters = tree.counters
    while counters[WAITING] and not counters[WINNER] and has_room(tree):
        if counters[STATES] >= until:
            return True
        parent = _pop(tree)
        state, key, has_tried_gap = tree.states[parent], _key(tree, parent, moves), False
        for target in range(COLUMNS):
            if not state[target]:
                # Gaps differ only in the card that a draw puts there.
                if has_tried_gap and not (moves == EVERY and state[DRAWS_LEFT]):
                    continue
                has_tried_gap = True
            for source in range(COLUMNS):
                if state[source]:
                    fewest, most = _lengths(tree, state[source], state[target], moves)
                    for length in range(fewest, most + 1):
                        move = source + 16 * target + 256 * length
                        _transfer(tree, parent, move, key, moves, per_gap)
    return False


@kernel
def reopen(tree: Tree, first: int, per_gap: int) -> None:
    """Let every state from `first` on wait again, with gaps counted as that much work."""
    tree.counters[WAITING] = 0
    for index in range(first, tree.counters[STATES]):
        if not tree.states[index, SHOWS_NEWS]:
            _push(tree, work_left(tree, index, per_gap) << INDEX_BITS | index)


@inner
def may_draw(tree: Tree, index: int, on_gaps: bool) -> bool:
    state, cards = tree.states[index], 0
    if state[SHOWS_NEWS] or not state[DRAWS_LEFT]:
        return False
    if on_gaps or not state[GAPS]:
        return True
    for column in range(COLUMNS):
        pile = state[column]
        while pile and cards < COLUMNS:
            pile, cards = tree.piles[pile, UNDER], cards + 1
    return cards < COLUMNS


@kernel
def list_draws(tree: Tree, first: int, on_gaps: bool, found: Ints) -> int:
    """The states from `first` on that allow a draw, as the heap has them. Gives their number."""
    total = 0
    for index in range(first, tree.counters[STATES]):
        if may_draw(tree, index, on_gaps):
            found[total], total = work_left(tree, index, 0) << INDEX_BITS | index, total + 1
    return total


@kernel
def draw(tree: Tree, parents: Ints, cards: Ints, moves: int) -> bool:
    """Deal `cards` in each of `parents`, and let only the results wait. Gives if all had room."""
    tree.counters[WAITING] = 0
    for parent in parents:
        if not has_room(tree):
            return False
        _begin_child(tree, parent & INDEX, DRAW)
        child = tree.states[tree.counters[STATES]]
        child[DRAWS_LEFT] -= 1
        for column in range(COLUMNS):
            grown = with_card(tree.piles, tree.work, child[column], cards[column])
            child[column] = settled(tree.piles, tree.work, grown)
        _keep_if_new(tree, _key(tree, tree.counters[STATES], moves), moves, 0)
    return True


def path(tree: Tree, index: int) -> list[int]:
    moves = []
    while tree.states[index, PARENT]:
        moves.append(int(tree.states[index, MOVE]))
        index = tree.states[index, PARENT]
    return moves[::-1]
