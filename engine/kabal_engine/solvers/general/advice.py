"""The hint: the best plan up to the next unknown card, by rollouts that never look at one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.games import GolfRules
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import applied, cards_left, is_won, legal_moves
from kabal_engine.rules.rows import unturned
from kabal_engine.rules.stock_memory import require_waste_card, waiting_columns
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice, Choice, HintStyle, Line, Outcome, Reason
from kabal_engine.search.bandit import Sampler, Standing, run_bandit
from kabal_engine.search.budget import SOLVING_SHARE, STATES_PER_SECOND, Budget
from kabal_engine.search.chances import LEAST_CHANCE, Evidence, chance, evidence, ranked_advice
from kabal_engine.search.compiled import Ints, Reals
from kabal_engine.solvers.general.search import plans
from kabal_engine.solvers.general.search.exact import (
    EXPANDING,
    furthest_line,
    solve,
    until_news,
)
from kabal_engine.solvers.general.search.lines import line_to
from kabal_engine.solvers.general.search.packed import Packed
from kabal_engine.solvers.general.search.tree import LEFT, NEWS, Tree, new_tree
from kabal_engine.solvers.lines import rest_of

PLAN_SHARE, PLAN_STATES = 0.002, (200, 4000)  # of the budget, and the fewest and the most
CAPACITY_FACTOR = 20
MOST_COMPARED, POOLS = 6, 32
ROLLOUT_SHARE = 0.25  # of the time. More no longer changes the choice.
NET_PLANS = 3  # in a rollout that has a net
TOLERANCE = 0.002  # a difference in score that is not worth settling
HOPELESS = 0.003  # a chance
FURTHEST_STATES = 2**20


def family(table: Table) -> str:
    return f"{table.game.name}, by the general search"


def advise(table: Table, budget: Budget, _style: HintStyle = HintStyle.STRONGEST) -> Advice:
    if is_won(table):
        return Advice(Reason.WON, 1)
    require_waste_card(table)
    packed = Packed(table)
    if waiting := waiting_columns(table) or tuple({r + 1: None for r, _ in unturned(table)}):
        ((_, facts),) = _evaluate(packed, [()], budget)
        return replace(ranked_advice(Reason.TURN_UP, family(table), [((), facts)]), turn_up=waiting)
    found = _plans(packed, budget)
    if isinstance(found, Advice):
        return found
    results = _evaluate(packed, found, budget)
    ranked = [(found[standing.start], facts) for standing, facts in results]
    close = [found[standing.start] for standing, _ in results if standing.is_close]
    reason = _reason(table, ranked[0][0])
    if reason is Reason.ONLY_MOVE:  # the choices come after it
        ranked = [(ranked[0][0][:1], ranked[0][1])]
    advice = ranked_advice(reason, family(table), ranked, close)
    return replace(advice, is_hopeless=advice.win_chance < HOPELESS)


def resume(start: Table, advice: Advice, table: Table, _budget: Budget) -> Advice | None:
    return rest_of(start, advice, table)


def compare(table: Table, one: Line, other: Line, budget: Budget) -> tuple[Choice, Choice]:
    results = _evaluate(Packed(table), [one, other], budget, to_the_end=True)
    first, second = (
        Choice((one, other)[standing.start], chance(family(table), facts), results[1][0].is_close)
        for standing, facts in sorted(results)
    )
    return first, second


def play_on(table: Table, budget: Budget) -> Line:
    packed = Packed(table)
    tree = until_news(packed, packed.hasty(plans.PLANNING), *_states(budget), budget, prunes=False)
    if not tree.counters[NEWS]:
        return furthest_line(table, budget, FURTHEST_STATES)
    lines = _best_lines(packed, tree)
    ranked = _ranked(packed, lines, 0, budget.part(1))
    gains = ranked[0].score > 1 - (cards_left(table) - 0.001) / packed.layout["to_go"]
    return lines[ranked[0].start] if gains else ()


def warm_up_hints() -> None:
    advise(as_seen(deal(0, GolfRules())), Budget(0))


def _states(budget: Budget) -> tuple[int, int]:
    """Those that plans are chosen among, and the room for them."""
    fewest, most = PLAN_STATES
    states = min(max(int(PLAN_SHARE * STATES_PER_SECOND * budget.seconds), fewest), most)
    return states, CAPACITY_FACTOR * states


def _plans(packed: Packed, budget: Budget) -> list[Line] | Advice:
    """The best few, or else the advice for a table at which no unknown card matters."""
    table = packed.table
    if table.unknown_count:
        tree = until_news(
            packed, packed.hasty(plans.PLANNING), *_states(budget), budget.part(SOLVING_SHARE)
        )
        if tree.counters[NEWS] and tree.counters[LEFT]:
            return _best_lines(packed, tree)
    verdict = solve(table, budget.part(SOLVING_SHARE, threads=1), shorten=True)
    if verdict.moves:
        return Advice(Reason.WINS, 1, verdict.moves)
    if verdict.outcome is Outcome.UNWINNABLE:
        return Advice(Reason.LOST if any(legal_moves(table)) else Reason.STUCK, 0)
    if line := furthest_line(table, budget.anew(1 - SOLVING_SHARE), plans.ROLLOUT_CAPACITY):
        return Advice(Reason.LONG_SHOT, LEAST_CHANCE, line, is_undecided=True)
    return Advice(Reason.NO_PLAN, LEAST_CHANCE)


def _best_lines(packed: Packed, tree: Tree) -> list[Line]:
    """Of plans that are worth the same but for their moves, the shortest stands for all."""
    judge, ends = plans.judge_for(packed.table.game), tree.news[: tree.counters[NEWS]].tolist()
    values, kept = {end: plans.value(tree, judge, end) for end in ends}, dict[object, int]()
    for end in sorted(ends, key=lambda end: -values[end]):
        cost = plans.COST_PER_MOVE if len(judge.weights) else 1
        worth = round(values[end] + cost * int(tree.nodes[end]["moves"]), 4)
        kept.setdefault(worth if len(judge.weights) else end, end)
    lines = (line_to(packed, tree, end) for end in list(kept.values())[:MOST_COMPARED])
    return list(dict.fromkeys(lines))


def _evaluate(
    packed: Packed, lines: Sequence[Line], budget: Budget, *, to_the_end: bool = False
) -> list[tuple[Standing, Evidence]]:
    table, game = packed.table, packed.table.game
    ranked = _ranked(packed, lines, NET_PLANS, budget.part(ROLLOUT_SHARE), to_the_end=to_the_end)
    in_stock = table.stock.count(None) / max(game.dealt_stock, 1)
    shares = cards_left(table) / packed.layout["to_go"], in_stock
    return [(standing, evidence(standing.score, *shares)) for standing in ranked]


def _ranked(
    packed: Packed, lines: Sequence[Line], length: int, budget: Budget, *, to_the_end: bool = False
) -> list[Standing]:
    """`length` is as the `plans` of `run_rollouts`."""
    pools = packed.pools(POOLS)

    def new_sampler() -> Sampler:
        tree = new_tree(
            packed.layout, plans.ROLLOUT_CAPACITY, packed.hasty(plans.PLANNING), prunes=False
        )
        given = tree, plans.judge_for(packed.table.game), packed.unknown, pools, length

        def sampler(starts: Ints, first: int, scores: Reals) -> int:
            return EXPANDING * plans.run_rollouts(*given, starts, first, scores)

        return sampler

    starts = np.array([packed.state(reduce(applied, line, packed.whole)) for line in lines])
    return run_bandit(new_sampler, starts, TOLERANCE, budget, to_the_end=to_the_end)


def _reason(table: Table, line: Line) -> Reason:
    if len(list(legal_moves(table))) == 1:
        return Reason.ONLY_MOVE
    return Reason.NEW_CARD if all(isinstance(move, Turn) for move in line) else Reason.BEST_GUESS
