"""One level of expectimax: each rank that may be turned, its replies, and their values.

It plays one pass, with the table first and no duty to match. A reply is the removals that are made
before the next turn. A node is a row of words: the places that hold a card, whether a turn comes
next, the places yet to be turned, and the talon's ranks. A node with no cards is unused.
"""

from typing import NamedTuple

import numpy as np

from kabal_engine.rules.cards import KING
from kabal_engine.rules.games import PyramidRules
from kabal_engine.rules.pairs import SUM
from kabal_engine.search.compiled import Ints, Reals, Struct, count, highest, inner, kernel, lowest
from kabal_engine.search.net import ACTIVATIONS, ESTIMATE_WORK, estimate
from kabal_engine.search.simd import Floats, aligned_rows
from kabal_engine.solvers.pyramid.search.features import (
    PyramidScratch,
    encode_features,
    new_scratch,
)
from kabal_engine.solvers.pyramid.search.packed import PYRAMID, free_places, lacks_partners, lay_out
from kabal_models import FOLDER

RULES = PyramidRules(passes=1, table_first=True, must_match=False)
NET = FOLDER / "pyramid-value.npz"
MOST_STATES = 256  # between two turns
CARDS, TURNS, STOCK, RANKS, NODE = 0, 1, 2, 3, 7
RANK_BITS, RANKS_PER_WORD = 4, 13
# An outcome: the node that it came from, its probability, and what its two best replies are worth.
PARENT, SHARE, BEST, SECOND, OUTCOME = range(5)


class ExpectimaxWorkspace(NamedTuple):
    weights: Floats
    scratch: PyramidScratch
    activations: Floats
    queue: Ints
    ends: Ints


def new_workspace(weights: Floats) -> ExpectimaxWorkspace:
    return ExpectimaxWorkspace(
        weights, new_scratch(), aligned_rows(ACTIVATIONS), *np.empty((2, MOST_STATES), np.int64)
    )


def as_nodes(cards: Ints, turns: Ints | bool, stock: int, ranks: Ints) -> Ints:
    """`turns` and `ranks` are for each of the nodes, or for all of them."""
    nodes = np.empty((len(cards), NODE), np.int64)
    nodes[:, CARDS], nodes[:, TURNS], nodes[:, STOCK] = cards, turns, stock
    places = np.arange((NODE - RANKS) * RANKS_PER_WORD)
    shifted = ranks[..., places] << RANK_BITS * (places % RANKS_PER_WORD)
    nodes[:, RANKS:] = np.add.reduceat(shifted, places[::RANKS_PER_WORD], axis=-1)
    return nodes


@inner
def load(layout: Struct, node: Ints) -> None:
    for place in range(layout.size):
        word, n = divmod(place, RANKS_PER_WORD)
        layout.ranks[place] = node[RANKS + word] >> RANK_BITS * n & (1 << RANK_BITS) - 1
    lay_out(layout)


@inner
def _swap(layout: Struct, node: Ints, one: int, other: int) -> None:
    """Change the ranks at two places, in the layout and in its node."""
    change, both = layout.ranks[one] ^ layout.ranks[other], 1 << one ^ 1 << other
    for place in (one, other):
        layout.of_rank[layout.ranks[place]] ^= both
        layout.ranks[place] ^= change
        node[RANKS + place // RANKS_PER_WORD] ^= change << RANK_BITS * (place % RANKS_PER_WORD)


@inner
def _tidied(layout: Struct, cards: int, stock: int) -> int:
    """Removes free kings, and the waste cards at or under one that has no partner left."""
    while free_places(cards) & layout.of_rank[KING]:
        cards &= ~(free_places(cards) & layout.of_rank[KING])
    cards &= PYRAMID | stock | ~layout.of_rank[KING]
    waste = cards & ~PYRAMID & ~stock
    while waste and cards & PYRAMID & layout.of_rank[SUM - layout.ranks[highest(waste)]]:
        waste ^= 1 << highest(waste)
    return int(cards & ~waste)


@inner
def _add(layout: Struct, queue: Ints, total: int, cards: int, stock: int, partners: int) -> int:
    """Queue `cards` less each one of `partners`. Gives the length of the queue."""
    while partners and total < len(queue):
        queue[total], at = _tidied(layout, cards ^ partners & -partners, stock), 0
        while queue[at] != queue[total]:
            at += 1
        total, partners = total + (at == total), partners & partners - 1
    return total


@inner
def _find_replies(
    layout: Struct, start: int, stock: int, turns: bool, workspace: ExpectimaxWorkspace
) -> int:
    """Fills `workspace.ends`, and gives their number. With `turns`, the one reply is to turn."""
    queue, at, total, found = workspace.queue, 0, 1, 0
    queue[0] = _tidied(layout, start, stock)
    while at < total:
        cards, at = queue[at], at + 1
        if not cards & PYRAMID:
            workspace.ends[0] = 0
            return 1
        rank = 1
        while rank < KING and not lacks_partners(layout, cards, rank):
            rank += 1
        if rank < KING:
            continue
        rest = free = free_places(cards)
        has_pair = False
        while rest:
            first, rest = lowest(rest), rest & rest - 1
            partners = rest & layout.of_rank[SUM - layout.ranks[first]]
            has_pair |= partners != 0
            total = _add(layout, queue, total, cards ^ 1 << first, stock, partners)
        if has_pair:
            continue
        waste = cards & ~PYRAMID & ~stock
        if waste and not turns:
            partners = free & layout.of_rank[SUM - layout.ranks[highest(waste)]]
            total = _add(layout, queue, total, cards ^ 1 << highest(waste), stock, partners)
        workspace.ends[found] = cards
        found += stock != 0
    return found


@inner
def _evaluate(
    layout: Struct, node: Ints, workspace: ExpectimaxWorkspace, outcome: Reals, replies: Ints
) -> int:
    """Writes the two best replies. `node` shares its row with the first. Returns the work done."""
    stock = node[STOCK]
    found = _find_replies(layout, node[CARDS], stock, node[TURNS] != 0, workspace)
    outcome[BEST] = outcome[SECOND] = 0
    replies[0, CARDS], replies[0, TURNS] = 0, 1
    for word in range(NODE):
        replies[1, word] = replies[0, word]
    for cards in workspace.ends[:found]:
        value = 1.0
        if cards:
            encode_features(layout, cards, stock, workspace.scratch)
            value = estimate(workspace.weights, workspace.scratch.features, workspace.activations)
        if value > outcome[SECOND]:
            place = 0 if value > outcome[BEST] else 1
            outcome[SECOND], replies[1, CARDS] = outcome[BEST], replies[0, CARDS]
            outcome[BEST + place], replies[place, CARDS] = value, cards
    return 2 + ESTIMATE_WORK * found


@kernel
def expand(
    layout: Struct,
    workspace: ExpectimaxWorkspace,
    nodes: Ints,
    names_cards: bool,
    outcomes: Reals,
    replies: Ints,
) -> tuple[int, int]:
    """Fills in the outcomes of `nodes` and their replies. Gives their number, and the work.

    Without `names_cards`, a node has one outcome: the net's value of it before the turn.
    """
    total = work = 0
    for parent in range(len(nodes)):
        stock, names_card = nodes[parent, STOCK], names_cards and nodes[parent, TURNS] != 0
        for rank in range(1, KING + 1 if names_card else 2):
            load(layout, nodes[parent])
            alike = stock & layout.of_rank[rank]
            if names_card and not alike:
                continue
            outcome, node = outcomes[total], replies[total, 0]
            for word in range(NODE):
                node[word] = nodes[parent, word]
            outcome[PARENT] = parent
            outcome[SHARE] = count(alike) / count(stock) if names_card else 1
            if names_card:
                _swap(layout, node, lowest(alike), lowest(stock))
                node[TURNS], node[STOCK] = 0, stock & stock - 1
            work += _evaluate(layout, node, workspace, outcome, replies[total])
            total += 1
    return total, work
