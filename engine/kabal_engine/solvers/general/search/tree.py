"""The states of a best-first search. Whole states are compared, so a loss is a proof."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kabal_engine.rules.cards import KING
from kabal_engine.search.compiled import Ints, Struct, hashed, inner
from kabal_engine.search.heap import INDEX_BITS, push
from kabal_engine.solvers.general.search.packed import (
    CELL,
    CUT,
    DOWN,
    EASED,
    ENDLESS,
    GONE,
    HOME,
    MOST_CARDS,
    NONE,
    PASS,
    PLACE,
    ROW,
    TABLE,
    TALON,
    TURNED,
    Work,
)
from kabal_engine.solvers.general.search.view import MOST_STEPS, Bytes, new_view, rank_of

NODE = np.dtype(
    [
        *((name, "i4") for name in ("parent", "slot", "work")),
        *((name, "i2") for name in ("clock", "moves")),
        *((name, "u1") for name in ("card", "other")),  # the step that led here: see `steps`
        ("is_stale", "?"),  # the same state was since reached with an earlier clock
    ],
    align=True,
)
# The counters: all states, those in the heap, and those that show an unknown card. Then the state
# with the fewest cards left, how many those are, and whether the search keeps to what can be won.
STATES, WAITING, NEWS, BEST, LEFT, PRUNES = range(6)
FIRST_WORK = 2**20  # so that the work never falls below 0


class Tree(NamedTuple):
    layout: Struct
    scratch: Struct  # a view
    words: Ints  # a row for each state. 0 stands for none, and 1 is the first.
    on: Bytes  # the same rows
    nodes: Struct
    heap: Ints
    table: NDArray[np.uint32]
    news: NDArray[np.uint32]  # the states that show an unknown card, which are not gone on from
    counters: Ints


def state_bytes(layout: Struct) -> int:
    return 8 * int(layout["words"]) + NODE.itemsize + 8 + 16 + 4


def new_tree(layout: Struct, states: int, work: Work, *, prunes: bool = True) -> Tree:
    layout, counters = layout.copy(), np.zeros(PRUNES + 1, np.int64)
    for name, weight in work._asdict().items():
        layout[name] = weight
    counters[PRUNES], states = prunes, min(states + MOST_STEPS, 2**INDEX_BITS - 1)
    words = np.empty((states, layout["words"]), np.int64)
    table = np.zeros(1 << (3 * states // 2).bit_length(), np.uint32)
    nodes, heap, news = (np.empty(states, kind) for kind in (NODE, np.int64, np.uint32))
    return Tree(layout, new_view(), words, words.view(np.uint8), nodes, heap, table, news, counters)


@inner
def has_room(tree: Tree) -> bool:
    return bool(tree.counters[STATES] + MOST_STEPS <= len(tree.nodes))


@inner
def _work(layout: Struct, on: Bytes, card: int, under: int) -> int:
    if under >= HOME:
        return 0
    if under == CELL:
        return int(layout.card + layout.cell * (layout.kind != EASED))
    if under >= ROW:
        return int(layout.card)
    if layout.is_unknown[card] or layout.is_unknown[under] or (under < TABLE and on[under] & DOWN):
        return int(layout.card + layout.loose)
    if under >= TABLE:
        return int(layout.card + layout.loose * (rank_of(layout, card) != KING))
    if layout.joins[layout.face[card]] >> layout.face[under] & 1:
        return int(layout.card)
    is_blocking = rank_of(layout, under) < rank_of(layout, card)
    return int(layout.card + layout.loose + layout.blocking * is_blocking)


@inner
def new_child(tree: Tree, parent: int, card: int, other: int, clock: int) -> int:
    """A copy of the parent, in the first unused row. It counts once it is kept."""
    child = tree.counters[STATES]
    for n in range(tree.layout.words):
        tree.words[child, n] = tree.words[parent, n]
    node, before = tree.nodes[child], tree.nodes[parent]
    node.parent, node.work, node.moves = parent, before.work, before.moves + 1
    node.card, node.other, node.clock, node.is_stale = card, other, clock, False
    return int(child)


@inner
def put(tree: Tree, child: int, card: int, place: int) -> None:
    layout, on, node = tree.layout, tree.on[child], tree.nodes[child]
    under = on[card] & PLACE
    node.work += _work(layout, on, card, place) - _work(layout, on, card, under)
    on[card] = place
    if under < TABLE and on[under] & DOWN:
        on[under] ^= DOWN
        node.work -= layout.hidden


@inner
def _is_same(tree: Tree, one: int, other: int) -> bool:
    differences = 0
    for n in range(tree.layout.words):
        differences |= tree.words[one, n] ^ tree.words[other, n]
    return not differences


@inner
def keep_if_new(tree: Tree) -> None:
    """The newest child. Of two with the same bytes, the earlier can do all that the later can."""
    layout, table, child = tree.layout, tree.table, tree.counters[STATES]
    on, node = tree.on[child], tree.nodes[child]
    while node.clock % PASS > layout.first_talon and on[node.clock % PASS - 1] != TALON:
        node.clock -= 1
    on[layout.cards + CUT] = 0 if layout.turns_freely else node.clock % PASS
    key = 0
    for n in range(layout.words):
        key = (key ^ key >> 32 ^ tree.words[child, n]) * 0x2545F4914F6CDD1D
    at = hashed(key) & len(table) - 1
    while table[at] and not _is_same(tree, table[at], child):
        at = at + 1 & len(table) - 1
    if table[at]:
        if layout.last_pass == ENDLESS or tree.nodes[table[at]].clock <= node.clock:
            return
        tree.nodes[table[at]].is_stale = True
    table[at], node.slot = child, at
    turns = node.clock % PASS + node.clock // PASS * (layout.cards - layout.first_talon)
    push(tree.heap, tree.counters[WAITING], priority(tree, child) + turns * layout.clock, child)
    tree.counters[STATES] += 1
    tree.counters[WAITING] += 1


@inner
def priority(tree: Tree, index: int) -> int:
    return int(tree.nodes[index].work + tree.nodes[index].moves * tree.layout.move)


@inner
def restart(tree: Tree, words: Ints, clock: int) -> None:
    """From that state, which may be one of the tree's own."""
    layout, counters, on, root = tree.layout, tree.counters, tree.on[1], tree.nodes[1]
    for old in range(1, counters[STATES]):
        tree.table[tree.nodes[old].slot] = 0
    for n in range(layout.words):
        tree.words[1, n] = words[n]
    on[layout.cards + TURNED] = 0
    # A king of the talon goes as soon as it shows, at no cost, so it need not be searched.
    for card in range(layout.first_talon, layout.cards if layout.drops_kings else 0):
        if rank_of(layout, card) == KING and not layout.is_unknown[card]:
            on[card] = GONE
    root.parent, root.work, root.moves, root.clock, root.is_stale = 0, FIRST_WORK, 0, clock, False
    root.card = root.other = NONE
    counters[STATES], counters[WAITING], counters[NEWS] = 1, 0, 0
    counters[BEST], counters[LEFT] = 1, MOST_CARDS + 1
    keep_if_new(tree)
