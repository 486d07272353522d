"""Verdicts. An unknown card is a wall: a win holds whatever it is, a loss only if none shows."""

from collections.abc import Iterator

from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Line, Outcome, SearchResult
from kabal_engine.search.budget import Budget
from kabal_engine.search.portfolio import SLICE, Search, decided, first_answer
from kabal_engine.solvers.general.search.best_first import begin, explore
from kabal_engine.solvers.general.search.lines import line_to
from kabal_engine.solvers.general.search.packed import EASED, Packed, Work
from kabal_engine.solvers.general.search.tree import (
    BEST,
    LEFT,
    NEWS,
    WAITING,
    Tree,
    new_tree,
    state_bytes,
)

# One search makes for the goal. The other counts moves and turns too, so its lines are short, and
# it seldom has to go over a state again because it has come there sooner.
GREEDY = Work(card=20, hidden=40, loose=20, blocking=10, cell=15, clock=8, move=1)
THOROUGH = Work(card=20, hidden=30, loose=10, blocking=10, cell=10, clock=40, move=10)
FIRST_CAPACITY, GROWTH = 2**12, 8
EXPANDING = 4  # to go on from a state takes as long as this many states of a hand-tuned search
STEP = SLICE // EXPANDING
SHORTENING = 2**17  # states


def solve(
    table: Table, budget: Budget, *, shorten: bool = False, write: bool = True
) -> SearchResult:
    packed, memory = Packed(table), budget.memory // 2
    quick = (
        _with_shortcuts(packed, memory)
        if packed.has_twins
        else _ever_larger(packed, GREEDY, memory)
    )
    tree = decided([quick], [_ever_larger(packed, THOROUGH, memory)], budget)
    if isinstance(tree, SearchResult):
        return tree
    if tree.counters[LEFT]:
        return SearchResult(Outcome.UNDECIDED if tree.counters[NEWS] else Outcome.UNWINNABLE)
    if not write:
        return SearchResult(Outcome.WINNABLE)
    lines = [line_to(packed, tree, int(tree.counters[BEST]))]
    del tree  # to leave its memory to the next
    if shorten:
        short = started(
            packed, min(SHORTENING, _most_states(packed, memory)), packed.hasty(THOROUGH)
        )
        if first_answer([_to_the_end(short)], [], budget) and not short.counters[LEFT]:
            lines.append(line_to(packed, short, int(short.counters[BEST])))
    return SearchResult(Outcome.WINNABLE, min(lines, key=len))


def furthest_line(table: Table, budget: Budget, states: int) -> Line:
    """To the fewest cards left that so many states show. It is the best, if there are no more."""
    packed = Packed(table)
    tree = started(packed, min(states, _most_states(packed, budget.memory)), THOROUGH, prunes=False)
    first_answer([_to_the_end(tree)], [], budget)
    return line_to(packed, tree, int(tree.counters[BEST])) if tree.counters[BEST] > 1 else ()


def until_news(
    packed: Packed, work: Work, enough: int, first: int, budget: Budget, *, prunes: bool = True
) -> Tree:
    """A search of `enough` states, or of as many as it takes for one to show an unknown card."""
    for capacity in _capacities(_most_states(packed, budget.memory), first):
        tree = started(packed, capacity, work, prunes=prunes)
        budget.spend(EXPANDING * explore(tree, enough, enough))
        first_answer([_to_the_end(tree, 0)], [], budget)
        is_over = tree.counters[NEWS] or not (tree.counters[LEFT] and tree.counters[WAITING])
        if is_over or budget.is_spent:
            break
    return tree


def started(packed: Packed, states: int, work: Work, *, prunes: bool = True) -> Tree:
    tree = new_tree(packed.layout, states, work, prunes=prunes)
    begin(tree, packed.state(packed.whole))
    return tree


def _to_the_end(tree: Tree, enough: int = STEP) -> Search[Tree]:
    """None if the tree fills up. With `enough` 0, an unknown card that shows is the end too."""
    while True:
        done = explore(tree, STEP, enough)
        yield done * EXPANDING + 1
        if done < STEP:
            return None if tree.counters[LEFT] and tree.counters[WAITING] else tree


def _ever_larger(packed: Packed, work: Work, memory: int) -> Search[Tree]:
    """Most searches are small, and a large table is slow to touch for the first time."""
    for capacity in _capacities(_most_states(packed, memory)):
        if tree := (yield from _to_the_end(started(packed, capacity, work))):
            return tree
    return None


def _with_shortcuts(packed: Packed, memory: int) -> Search[Tree]:
    """Each of the two can give only one of the answers."""
    tree = yield from _ever_larger(packed, packed.hasty(GREEDY), memory)
    if tree and not tree.counters[LEFT]:
        return tree
    if len(packed.unknown):
        return None
    tree = yield from _ever_larger(packed, GREEDY._replace(kind=EASED), memory)
    return tree if tree and tree.counters[LEFT] else None


def _most_states(packed: Packed, memory: int) -> int:
    return memory // state_bytes(packed.layout)


def _capacities(most: int, capacity: int = FIRST_CAPACITY) -> Iterator[int]:
    while 2 * capacity < most:
        yield capacity
        capacity *= GROWTH
    yield most
