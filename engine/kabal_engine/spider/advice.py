"""The hint: a short plan up to the next card that turns, or else up to the next draw."""

from collections import Counter, deque
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from kabal_engine.answers import Advice, Line, Outcome, Reason
from kabal_engine.budget import SOLVING_SHARE, STATES_PER_SECOND, Budget
from kabal_engine.cards import KING
from kabal_engine.moves import Turn
from kabal_engine.play import applied, is_won
from kabal_engine.search.chances import LEAST_CHANCE, Evidence, evidence, weighed
from kabal_engine.spider.search.lines import start_from, suits, written_out
from kabal_engine.spider.search.plans import ROOM, best_plan, find_plans
from kabal_engine.spider.search.solving import solve
from kabal_engine.spider.search.tree import (
    DRAW,
    EVERY,
    NEWS,
    SHOWS_NEWS,
    WAITING,
    WINNER,
    Tree,
    explore,
    most_states,
    new_tree,
    path,
)
from kabal_engine.spider.search.value import Floats, new_net
from kabal_engine.table import Table

FEWEST_STATES, MOST_STATES = 1500, 30_000  # for a plan
SEARCH_SHARE = 0.1  # of the states that the time allows, as judging them takes the rest
DEALT_HIDDEN = 44


@dataclass(frozen=True)
class _Plan:
    tables: list[Table]  # the first, and then the one after each move
    advice: Advice


# A search from further along a plan might prefer another, which could undo this one's moves.
_plans = deque[_Plan](maxlen=8)


def advise(table: Table, budget: Budget) -> Advice:
    if is_won(table):
        return Advice(Reason.WON, 1)
    if waiting := [n for n, c in enumerate(table.columns, 1) if not (c.is_empty or c.uncovered)]:
        return _without_moves(Reason.TURN_UP, table, tuple(waiting))
    for plan in tuple(_plans):
        if table in plan.tables[:-1]:
            return _rest(plan, plan.tables.index(table))
    advice = _solved(table, budget) or _planned(table, budget)
    if not advice.moves:
        return advice
    plan = _Plan(list(accumulate(advice.moves, applied, initial=table)), advice)
    _plans.append(plan)
    return _rest(plan, 0)


def _rest(plan: _Plan, made: int) -> Advice:
    advice = replace(plan.advice, moves=plan.advice.moves[made:])
    if advice.is_certain:
        return advice
    return replace(advice, reason=_purpose(plan.tables[made:], advice.moves))


def _solved(table: Table, budget: Budget) -> Advice | None:
    if table.unknown_count:
        return None
    verdict = solve(table, budget.part(SOLVING_SHARE, threads=1))
    if verdict.outcome is Outcome.UNWINNABLE:
        return Advice(Reason.LOST, 0)
    return Advice(Reason.WINS, 1, verdict.moves) if verdict.moves else None


def _planned(table: Table, budget: Budget) -> Advice:
    states = int(SEARCH_SHARE * STATES_PER_SECOND * budget.seconds)
    states = min(max(states, FEWEST_STATES), MOST_STATES, most_states(budget.memory) // (ROOM + 1))
    tree = new_tree((ROOM + 1) * states)
    start_from(table, tree)
    budget.spend(sum(find_plans(tree, table.rules.deal_on_empty, states)))
    if not (table.stock or tree.counters[NEWS] or tree.counters[WINNER]):
        start_from(table, tree)
        budget.spend(sum(explore(tree, EVERY, 0, ROOM * states)))
    if tree.counters[WINNER]:
        return Advice(Reason.WINS, 1, written_out(table, path(tree, tree.counters[WINNER])))
    best, facts = _best(table, tree)
    if best:
        line = written_out(table, path(tree, best) + ([] if tree.counters[NEWS] else [DRAW]))
        return weighed(Reason.BEST_GUESS, family(table), [(line, facts)])
    if squeezed := tuple(n for n, column in enumerate(table.columns, 1) if None in column.up):
        return _without_moves(Reason.FAN_OUT, table, squeezed)
    if tree.counters[WAITING]:
        return Advice(Reason.NO_PLAN, LEAST_CHANCE)
    return Advice(Reason.STUCK, 0)


def _without_moves(reason: Reason, table: Table, columns: tuple[int, ...]) -> Advice:
    """The chance is that of the table as it lies, with a card about to show."""
    tree = new_tree(1)
    start_from(table, tree)
    tree.states[1, SHOWS_NEWS] = 1
    return replace(weighed(reason, family(table), [((), _best(table, tree)[1])]), turn_up=columns)


def family(table: Table) -> str:
    return f"spider, suits {len(suits(table.rules))}"


def _best(table: Table, tree: Tree) -> tuple[int, Evidence]:
    rules = table.rules
    best, score = best_plan(tree, new_net(), len(suits(rules)), rules.deal_on_empty, _unseen(table))
    hidden = sum(len(column.down) for column in table.columns) / DEALT_HIDDEN
    return best, evidence(score, hidden, len(table.stock) / table.game.dealt_stock)


def _unseen(table: Table) -> Floats:
    """Each rank's share of the cards that do not show."""
    shown = Counter(card.rank for column in table.columns for card in column.up if card)
    each = len(table.game.pack) // KING - len(table.foundations)
    counts = np.array([0, *(each - shown[rank] for rank in range(1, KING + 1))], np.float32)
    return counts / np.float32(max(counts.sum(), 1))


def _purpose(tables: list[Table], moves: Line) -> Reason:
    """The most that the plan does, with its draw left out."""
    is_draw = moves[-1] is Turn.DRAW
    before, after = tables[0], tables[-2 if is_draw else -1]
    if len(after.foundations) > len(before.foundations):
        return Reason.FINISHES_RUN
    if _gaps(after) > _gaps(before):
        return Reason.EMPTIES_COLUMN
    if not is_draw:
        joins = len(moves) > 1 and _links(after) > _links(before) and len(suits(after.rules)) > 1
        return Reason.JOINS_SUIT if joins else Reason.TURNS_CARD
    if _gaps(after) < _gaps(before) >= len(moves) - 1:
        return Reason.FILLS_GAPS
    return Reason.TIDIES if len(moves) > 1 else Reason.DEALS


def _gaps(table: Table) -> int:
    return sum(column.is_empty for column in table.columns)


def _links(table: Table) -> int:
    """How many cards lie on the next higher of their suit."""
    fit = table.rules.moves_together.fit
    pairs = (pair for column in table.columns for pair in pairwise(column.up))
    return sum(fit(card, parent) for parent, card in pairs if card and parent)
