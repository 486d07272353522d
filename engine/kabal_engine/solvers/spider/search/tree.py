"""A best-first search among the steps between two draws. The state with least work left is next."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kabal_engine.search.compiled import Ints, Struct, hashed, inner, kernel
from kabal_engine.search.heap import INDEX, INDEX_BITS, pop, push
from kabal_engine.search.portfolio import SLICE
from kabal_engine.solvers.spider.search.piles import (
    PER_MOVE,
    PILE_BYTES,
    UNKNOWN,
    USUAL_WORK,
    ColumnStore,
    below,
    ending_in,
    new_piles,
    with_card,
)
from kabal_engine.solvers.spider.search.steps import (
    COLUMNS,
    DRAW,
    EVERY,
    MOST_STEPS,
    USEFUL,
    list_steps,
    moves_in,
)

STATE = np.dtype(
    [
        ("columns", "u4", COLUMNS),  # see `piles`
        ("parent", "u4"),
        ("slot", "u4"),  # in the table
        ("work", "i4"),
        ("value", "f4"),  # as a plan
        ("step", "i2"),
        ("moves", "i2"),  # from the first state
        ("draws_left", "i1"),
        ("gaps", "i1"),
        ("shows_news", "?"),  # an unknown card is uncovered
        ("may_draw", "?"),
    ],
    align=True,
)
# The counters: all states, those in the heap, the one that has won, and those that show a new card.
STATES, WAITING, WINNER, NEWS = range(4)
TAG_SHIFT = 14
MOST_NEW_PILES = 2 * MOST_STEPS
STATE_BYTES = STATE.itemsize + PILE_BYTES + 8 + 24 + 16  # in each array, and to sort the draws


class Tree(NamedTuple):
    states: Struct  # 0 stands for none, and 1 is the first
    piles: ColumnStore
    heap: Ints  # the work left, above the state's index
    table: Ints  # a hash, above the state's index
    counters: Ints
    steps: Ints  # scratch space
    on_gaps: bool  # whether a draw is allowed while a column is empty


def most_states(memory: int, state_bytes: int = STATE_BYTES) -> int:
    return min(memory // state_bytes, INDEX) - MOST_STEPS - MOST_NEW_PILES


def new_tree(states: int, on_gaps: bool, work: Ints = USUAL_WORK) -> Tree:
    return tree_on(new_piles(states + 2 * MOST_NEW_PILES, work), states, on_gaps)


def tree_on(piles: ColumnStore, states: int, on_gaps: bool) -> Tree:
    states += MOST_STEPS + 2
    table = np.zeros(1 << (3 * states // 2).bit_length(), np.int64)
    heap, steps = np.empty(states, np.int64), np.empty(MOST_STEPS, np.int64)
    return Tree(np.empty(states, STATE), piles, heap, table, np.zeros(4, np.int64), steps, on_gaps)


@inner
def has_room(tree: Tree) -> bool:
    has_piles = tree.piles.used[0] + MOST_NEW_PILES <= len(tree.piles.rows)
    return bool(has_piles and tree.counters[STATES] + MOST_STEPS <= len(tree.states))


@inner
def _push(tree: Tree, index: int, per_gap: int) -> None:
    state = tree.states[index]
    push(tree.heap, tree.counters[WAITING], state.work + state.gaps * per_gap, index)
    tree.counters[WAITING] += 1


@inner
def _is_same(one: Struct, other: Struct) -> bool:
    is_same = one.draws_left == other.draws_left
    for column in range(COLUMNS):
        is_same &= one.columns[column] == other.columns[column]
    return bool(is_same)


@inner
def _term(pile: int, column: int, kind: int) -> int:
    """A state's key is the sum of its columns' terms, and the draws that are left.

    A proof tries EVERY move and compares whole states. Any other search goes by the key alone, and
    leaves out the order of the columns.
    """
    return hashed(16 * pile + (column if kind == EVERY else 0) + 1)


@inner
def _key(state: Struct, kind: int) -> int:
    key: int = state.draws_left * 0x1E3779B97F4B
    for column in range(COLUMNS):
        key += _term(state.columns[column], column, kind)
    return key


@inner
def _keep_if_new(tree: Tree, key: int, kind: int, per_gap: int) -> None:
    """Keeps the state in the first unused row, unless it was met before."""
    table, index = tree.table, tree.counters[STATES]
    state, at = tree.states[index], key & len(table) - 1
    while table[at]:
        is_alike = table[at] >> INDEX_BITS == key >> TAG_SHIFT
        if is_alike and (kind != EVERY or _is_same(state, tree.states[table[at] & INDEX])):
            return
        at = at + 1 & len(table) - 1
    table[at], state.slot = key >> TAG_SHIFT << INDEX_BITS | index, at
    work, gaps, cards, ends = state.moves * tree.piles.work[PER_MOVE], 0, 0, 0
    for column in range(COLUMNS):
        row = tree.piles.rows[state.columns[column]]
        work, gaps = work + row.work, gaps + (not row.size)
        cards, ends = cards + row.size, ends | row.cards
    state.work, state.gaps, state.shows_news = work, gaps, ends & UNKNOWN != 0
    is_filled = tree.on_gaps or not gaps or cards < COLUMNS
    state.may_draw = is_filled and state.draws_left > 0 and not state.shows_news
    tree.counters[STATES] += 1
    tree.counters[NEWS] += state.shows_news
    if not (cards or state.draws_left):
        tree.counters[WINNER] = index
    elif not state.shows_news:
        _push(tree, index, per_gap)


@inner
def _new_child(tree: Tree, parent: int, step: int, moves: int) -> Struct:
    tree.states[tree.counters[STATES]] = tree.states[parent]
    child = tree.states[tree.counters[STATES]]
    child.parent, child.step, child.moves = parent, step, child.moves + moves
    return child


@inner
def _take(tree: Tree, parent: int, step: int, key: int, kind: int, per_gap: int) -> None:
    """Adds the child that `step` leads to. `key` is the parent's."""
    state, rank, target, source = tree.states[parent], step >> 8, step >> 4 & 15, step & 15
    one, other = tree.piles.rows[state.columns[source]], tree.piles.rows[state.columns[target]]
    child = _new_child(tree, parent, step, moves_in(one, other, rank, state.gaps))
    exchanged = below(one.cards ^ other.cards, rank)
    left = child.columns[source] = ending_in(tree.piles, one.under, one.cards ^ exchanged)
    grown = child.columns[target] = ending_in(tree.piles, other.under, other.cards ^ exchanged)
    key -= _term(state.columns[source], source, kind) + _term(state.columns[target], target, kind)
    _keep_if_new(tree, key + _term(left, source, kind) + _term(grown, target, kind), kind, per_gap)


def explore(tree: Tree, kind: int, per_gap: int, states: int) -> Iterator[int]:
    """Add that many states, if there are any more and room for them. Yields each slice's size."""
    while states > 0 and (added := _explore(tree, kind, per_gap, min(states, SLICE))):
        yield added
        states = states - added if added >= SLICE else 0


@kernel
def _explore(tree: Tree, kind: int, per_gap: int, states: int) -> int:
    counters, before = tree.counters, tree.counters[STATES]
    while counters[STATES] < before + states and has_room(tree):
        if counters[WINNER] or not counters[WAITING]:
            break
        counters[WAITING] -= 1
        parent = pop(tree.heap, counters[WAITING])
        key = _key(tree.states[parent], kind)
        for n in range(list_steps(tree.piles.rows, tree.states[parent], kind, tree.steps)):
            _take(tree, parent, tree.steps[n], key, kind, per_gap)
    return int(counters[STATES] - before)


@kernel
def reopen(tree: Tree, first: int, per_gap: int) -> None:
    """Queues the states with gaps again, from `first` on. Each gap adds `per_gap` to the work."""
    tree.counters[WAITING] = 0
    for index in range(first, tree.counters[STATES]):
        if tree.states[index].gaps and not tree.states[index].shows_news:
            _push(tree, index, per_gap)


@kernel
def start_after(tree: Tree, states: Struct, index: int, cards: Ints) -> int:
    """Restarts from a state, turning up or dealing from `cards`. Returns how many it used."""
    for old in range(1, tree.counters[STATES]):
        tree.table[tree.states[old].slot] = 0
    tree.states[1] = states[index]
    root, rows, taken = tree.states[1], tree.piles.rows, 0
    is_draw = root.may_draw
    for column in range(COLUMNS):
        pile, is_dealt = root.columns[column], is_draw
        while taken < len(cards) and (is_dealt or rows[pile].cards == UNKNOWN):
            pile = with_card(tree.piles, pile if is_dealt else rows[pile].under, cards[taken])
            taken, is_dealt = taken + 1, False
        root.columns[column] = pile
    root.parent, root.moves, root.draws_left = 0, 0, root.draws_left - is_draw
    tree.counters[:] = 0
    tree.counters[STATES] = 1
    _keep_if_new(tree, _key(root, USEFUL), USEFUL, 0)
    return taken


@kernel
def _stacked(piles: ColumnStore, cards: Ints) -> int:
    pile = 0
    for card in cards:
        pile = with_card(piles, pile, card)
    return pile


def start(tree: Tree, columns: list[list[int]], draws_left: int) -> None:
    """Start afresh from these cards. The piles are kept."""
    root = np.zeros(1, STATE)
    root["columns"] = [_stacked(tree.piles, np.array(cards, np.int64)) for cards in columns]
    root["draws_left"] = draws_left
    start_after(tree, root, 0, np.empty(0, np.int64))


@kernel
def draw(tree: Tree, parents: Ints, cards: Ints, kind: int) -> bool:
    """Deals `cards` in each of `parents`, and queues only the results. False if the tree fills."""
    tree.counters[WAITING] = 0
    for parent in parents:
        if not has_room(tree):
            return False
        child = _new_child(tree, parent, DRAW, 1)
        child.draws_left -= 1
        for column in range(COLUMNS):
            child.columns[column] = with_card(tree.piles, child.columns[column], cards[column])
        _keep_if_new(tree, _key(child, kind), kind, 0)
    return True


def found(tree: Tree, first: int = 0) -> Struct:
    return tree.states[first : tree.counters[STATES]]


def path(tree: Tree, index: int) -> list[int]:
    steps, parents = [], tree.states["parent"]
    while parents[index]:
        steps.append(int(tree.states[index]["step"]))
        index = parents[index]
    return steps[::-1]
