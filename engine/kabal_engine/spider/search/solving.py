"""Decides a Spider position in which every card is known. The draws divide a search into stages."""

from itertools import count

import numpy as np

from kabal_engine.answers import Outcome, Verdict
from kabal_engine.budget import Budget
from kabal_engine.search.compiled import Ints
from kabal_engine.search.portfolio import Search, decided
from kabal_engine.search.walks import Ending
from kabal_engine.spider.search.lines import draws, start_from, written_out
from kabal_engine.spider.search.piles import USUAL_WORK
from kabal_engine.spider.search.plans import fill_gaps
from kabal_engine.spider.search.tree import (
    EVERY,
    NEWS,
    STATES,
    USEFUL,
    WAITING,
    WINNER,
    Tree,
    draw,
    explore,
    list_draws,
    most_states,
    new_tree,
    path,
)
from kabal_engine.table import Table

FIRST_STATES, GROWTH = 1500, 1.15  # in each stage of an attempt
NOISE = 0.25  # in the logarithm of each kind of work
STATES_PER_DRAW = 8
LONGEST_PROOF, PROOF_SHARES = 2_000_000, (512, 64, 8, 1)  # a small tree is quicker to set up


def solve(table: Table, budget: Budget, *, shorten: bool = False, write: bool = True) -> Verdict:
    memory = budget.memory // 3
    others = [exhaustive(table, memory), _attempts(table, memory, seed=1)]
    line = decided([_attempts(table, memory, seed=0)], others, budget)
    if isinstance(line, Verdict):
        return line
    return Verdict(Outcome.WINNABLE, written_out(table, line) if write else ())


def _attempts(table: Table, memory: int, seed: int) -> Search[Ending]:
    """Each is longer than the last, and weighs the work a little differently."""
    stock, rng, on_gaps = draws(table), np.random.default_rng(seed), table.rules.deal_on_empty
    room = 2 * (len(stock) + 1)
    for n in count():
        states = min(int(FIRST_STATES * GROWTH**n), most_states(memory) // room)
        tree = new_tree(room * states)
        tree.work[:] = USUAL_WORK * rng.lognormal(0, NOISE if n or seed else 0, len(USUAL_WORK))
        start_from(table, tree)
        first = 1
        for cards in stock:
            yield from explore(tree, USEFUL, 0, states)
            if not on_gaps:
                yield from fill_gaps(tree, first, states // 4)
            best = _ready_to_draw(tree, first, on_gaps)[: states // STATES_PER_DRAW]
            first = int(tree.counters[STATES])
            draw(tree, best, cards, USEFUL)
        yield from explore(tree, USEFUL, 0, 2 * states)
        if tree.counters[WINNER]:
            return path(tree, tree.counters[WINNER])
        del tree
    return None


def _ready_to_draw(tree: Tree, first: int, on_gaps: bool) -> Ints:
    """Those with least work left come first."""
    found = np.empty(tree.counters[STATES] - first, np.int64)
    return np.sort(found[: list_draws(tree, first, on_gaps, found)])


def exhaustive(table: Table, memory: int) -> Search[Ending]:
    """Tries every move, which ends only late in a game. Stops if an unknown card can show."""
    most = min(most_states(memory), LONGEST_PROOF)
    for states in (most // share + 1 for share in PROOF_SHARES):
        tree, first = new_tree(states), 1
        start_from(table, tree)
        for cards in (*draws(table), None):
            yield from explore(tree, EVERY, 0, states)
            if tree.counters[WINNER]:
                return path(tree, tree.counters[WINNER])
            if tree.counters[NEWS]:
                return None
            if tree.counters[WAITING]:
                break
            if cards is None:
                return Verdict(Outcome.UNWINNABLE)
            ready = _ready_to_draw(tree, first, table.rules.deal_on_empty)
            first = int(tree.counters[STATES])
            if not draw(tree, ready, cards, EVERY):
                break
        del tree
    return None
