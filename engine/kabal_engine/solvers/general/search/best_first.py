"""The search itself: it goes on from the state with the least work left."""

from kabal_engine.rules.cards import KING
from kabal_engine.search.compiled import Ints, inner, kernel
from kabal_engine.search.heap import pop
from kabal_engine.solvers.general.search.dead_ends import is_dead
from kabal_engine.solvers.general.search.packed import (
    DOWN,
    FINISH_RUNS,
    GONE,
    NONE,
    PAIR_OFF,
    PLACE,
    PLAY_OFF,
    PLAYED,
    TABLE,
    TURNED,
)
from kabal_engine.solvers.general.search.steps import TO_NEWS, list_steps
from kabal_engine.solvers.general.search.tree import (
    BEST,
    LEFT,
    NEWS,
    PRUNES,
    WAITING,
    Tree,
    has_room,
    keep_if_new,
    new_child,
    put,
    restart,
)
from kabal_engine.solvers.general.search.view import (
    end_of,
    lay_out,
    rank_of,
    stock_card,
)


@inner
def _finish_run(tree: Tree, child: int, end: int) -> None:
    layout, on, card = tree.layout, tree.on[child], end
    for _ in range(KING - 1):
        under = on[card] & PLACE
        if under >= TABLE or on[under] & DOWN or layout.is_unknown[card] | layout.is_unknown[under]:
            return
        if not layout.joins[layout.face[card]] >> layout.face[under] & 1:
            return
        card = under
    for _ in range(KING):
        under = on[end] & PLACE
        put(tree, child, end, GONE)
        end = under


@inner
def _take(tree: Tree, parent: int, card: int, other: int, clock: int) -> None:
    layout, child = tree.layout, new_child(tree, parent, card, other, clock)
    if card == NONE and layout.deals:
        for column in range(layout.columns):
            card, end = stock_card(layout, tree.on[child], clock), tree.scratch.ends[column]
            put(tree, child, card, TABLE + column if end == NONE else end)
            if layout.goal == FINISH_RUNS:
                _finish_run(tree, child, card)
    elif card == NONE:
        tree.on[child, layout.cards + PLAYED] = 0
        tree.on[child, layout.cards + TURNED] = other == TO_NEWS
    elif layout.goal == PAIR_OFF:
        put(tree, child, card, GONE)
        if other < TABLE:
            put(tree, child, other, GONE)
    else:
        put(tree, child, card, other)
        if layout.goal == PLAY_OFF:
            tree.on[child, layout.cards + PLAYED] = rank_of(layout, card)
        if layout.goal == FINISH_RUNS:
            _finish_run(tree, child, end_of(tree.scratch, card))
    keep_if_new(tree)


@kernel
def begin(tree: Tree, state: Ints) -> None:
    restart(tree, state, state[-1])


@kernel
def explore(tree: Tree, most: int, enough: int) -> int:
    """Goes on from `most` states, or from `enough` once one shows an unknown card. Gives the count.

    It also stops at a win, and when there are no more states, or no room for them.
    """
    counters, view, done = tree.counters, tree.scratch, 0
    while done < (enough if counters[NEWS] else most) and counters[LEFT] and counters[WAITING]:
        if not has_room(tree):
            break
        counters[WAITING] -= 1
        index = pop(tree.heap, counters[WAITING])
        if tree.nodes[index].is_stale:
            continue
        done += 1
        clock = tree.nodes[index].clock + 0
        lay_out(tree.layout, tree.on[index], clock, view)
        if view.left < counters[LEFT]:
            counters[BEST], counters[LEFT] = index, view.left
        if counters[PRUNES] and is_dead(tree.layout, view, tree.on[index], clock):
            continue
        if view.shows_news:
            tree.news[counters[NEWS]] = index
            counters[NEWS] += 1
        else:
            list_steps(tree.layout, view, tree.on[index], clock)
            for step in view.steps[: view.step_count]:
                _take(tree, index, step & 255, step >> 8 & 255, step >> 16)
    return done
