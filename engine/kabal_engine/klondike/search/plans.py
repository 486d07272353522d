"""The ways to get to see a card, using only the cards that are known."""

from dataclasses import dataclass

import numpy as np

from kabal_engine.budget import Budget
from kabal_engine.klondike import COLUMNS
from kabal_engine.klondike.search.depth_first import state_in
from kabal_engine.klondike.search.lines import LOOK
from kabal_engine.klondike.search.options import worthwhile
from kabal_engine.klondike.search.packed import (
    CARD,
    MOST_MOVES,
    PASS,
    TO_COLUMN,
    WASTE,
    State,
    after,
    is_unvisited,
    stops,
    talon_cards_at,
)
from kabal_engine.search.compiled import Ints, Record, inner, kernel, lowest
from kabal_engine.search.visited import new_table

# A row is a state and how it was reached. The last two are the cards that showed something, by
# going to a foundation or to a column, at this state or on the way to it.
PARENT, MOVE, SHOWED_RISING, SHOWED_LANDING, ROW = 4, 5, 6, 7, 8
ENOUGH_STATES, MOST_STATES = 1500, 60_000  # with some plans found, and with none
PLANS_PER_LAST_MOVE, MOST_PLANS = 8, 32


@dataclass(frozen=True)
class Plan:
    moves: tuple[int, ...]
    end: State


@inner
def _before_news(layout: Record, state: State) -> tuple[int, int]:
    """The talon cards that turning reaches before it shows an unseen one, and the clock then."""
    held, _, _, clock = state
    size = unseen = 0
    for place in range(layout.ends[COLUMNS - 1], layout.ends[COLUMNS]):
        card = layout.cards[place]
        size += held >> card & 1
        unseen |= ((held & layout.unseen) >> card & 1) << size
    waste, news = clock & WASTE, -1
    sizes = stops(layout, waste, size)
    ahead = unseen & -2 << waste
    if ahead:
        known = (ahead & -ahead) - 1
        sizes, news = sizes & known, (clock & ~WASTE) + lowest(sizes & ~known)
    elif clock >= PASS:
        again, known = stops(layout, 0, size), (unseen & -unseen) - 1
        sizes |= again & known
        if unseen:
            news = (clock & ~WASTE) - (0 if layout.endless else PASS) + lowest(again & ~known)
    return talon_cards_at(layout, held, sizes) & ~layout.unseen, news


@inner
def _note(row: Ints, state: State, parent: int, move: int) -> None:
    row[0], row[1], row[2], row[3] = state
    row[PARENT], row[MOVE] = parent, move


@kernel
def _explore(
    layout: Record, rows: Ints, table: Ints, ends: Ints, most_talon_looks: int
) -> tuple[int, bool]:
    """Breadth first from the state in the first row. Gives the number of ends, and if that is all.

    A move that showed a card earlier on the way makes no new plan: it is better to see first.
    """
    is_unvisited(layout, state_in(rows[0]), table, 1)
    at, total, found = 0, 1, 0
    while at < total and total + MOST_MOVES < len(rows) and found + MOST_MOVES < len(ends):
        row, state = rows[at], state_in(rows[at])
        reach, news = _before_news(layout, state)
        if news >= 0 and most_talon_looks and (not at or layout.talon >> (row[MOVE] & CARD) & 1):
            card = lowest(talon_cards_at(layout, state[0], 1 << (news & WASTE)))
            _note(ends[found], (state[0], state[1], state[2], news), at, LOOK | card)
            found, most_talon_looks = found + 1, most_talon_looks - 1
        rising, landing = worthwhile(layout, state, reach)
        first_child = total
        while rising or landing:
            if rising:
                move, rising = lowest(rising), rising & rising - 1
            else:
                move, landing = lowest(landing) | TO_COLUMN, landing & landing - 1
            child, bit = after(layout, state, move), 1 << (move & CARD)
            shown = child[1]
            if state[0] & layout.talon & bit:
                shown |= talon_cards_at(layout, child[0], 1 << (child[3] & WASTE))
            if shown & layout.unseen:
                showed = SHOWED_LANDING if move & TO_COLUMN else SHOWED_RISING
                if not row[showed] & bit:
                    _note(ends[found], child, at, move)
                    found += 1
                row[showed] |= bit
            elif is_unvisited(layout, child, table, 1):
                _note(rows[total], child, at, move)
                total += 1
        for n in range(first_child, total):
            rows[n, SHOWED_RISING] = row[SHOWED_RISING]
            rows[n, SHOWED_LANDING] = row[SHOWED_LANDING]
        at += 1
    return found, at == total


def plans(layout: Record, start: State, budget: Budget) -> tuple[list[Plan], bool]:
    """The shortest plans, and whether every state short of an unseen card was looked at."""
    layout = layout.copy()
    layout["open_talon"] &= not layout["unseen"] & layout["talon"]
    for most in (ENOUGH_STATES, MOST_STATES):
        rows, ends = np.empty((most, ROW), np.int64), np.empty((ENOUGH_STATES, ROW), np.int64)
        rows[0] = *start, 0, 0, 0, 0
        table = new_table(2 << (2 * most).bit_length())
        found, is_all = _explore(layout, rows, table, ends, PLANS_PER_LAST_MOVE)
        if found or is_all or budget.is_spent:
            break
    by_last_move: dict[int, dict[State, int]] = {}
    for n, (held, leaders, done, clock, _, move) in enumerate(ends[:found, : MOVE + 1].tolist()):
        alike = by_last_move.setdefault(move, {})
        if len(alike) < PLANS_PER_LAST_MOVE:
            alike.setdefault((held, leaders, done, clock), n)
    # Every last move gets a place before any gets a second.
    ranked = [pair for alike in by_last_move.values() for pair in enumerate(alike.values())]
    chosen = sorted(n for _, n in sorted(ranked)[:MOST_PLANS])
    return [_plan(rows, ends[n]) for n in chosen], is_all


def _plan(rows: Ints, end: Ints) -> Plan:
    moves, at = [int(end[MOVE])], end[PARENT]
    while at:
        moves.append(int(rows[at, MOVE]))
        at = rows[at, PARENT]
    return Plan(tuple(reversed(moves)), tuple(end[:PARENT].tolist()))
