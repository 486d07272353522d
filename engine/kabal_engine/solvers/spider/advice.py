"""The hint: a short plan up to the next card that turns, or else up to the next draw."""

from dataclasses import replace
from functools import reduce

from kabal_engine.rules.moves import Move, Transfer, Turn
from kabal_engine.rules.play import applied, is_won
from kabal_engine.rules.stock_memory import waiting_columns
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import RUNNERS_UP, Advice, Choice, HintStyle, Line, Outcome, Reason
from kabal_engine.search.budget import SOLVING_SHARE, Budget
from kabal_engine.search.chances import LEAST_CHANCE, Evidence, chance, evidence, ranked_advice
from kabal_engine.solvers.lines import gaps, link_count, rest_of
from kabal_engine.solvers.spider.detours import without_detours
from kabal_engine.solvers.spider.lookahead import Lookahead
from kabal_engine.solvers.spider.search.exact import most_runs, solve
from kabal_engine.solvers.spider.search.lines import start_from, suits, written_out
from kabal_engine.solvers.spider.search.plans import DEALT_HIDDEN
from kabal_engine.solvers.spider.search.steps import DRAW, EVERY
from kabal_engine.solvers.spider.search.tree import NEWS, WAITING, WINNER, explore, path

NOISE = 0.01  # in a score


def advise(table: Table, budget: Budget, _style: HintStyle = HintStyle.STRONGEST) -> Advice:
    if is_won(table):
        return Advice(Reason.WON, 1)
    if waiting := waiting_columns(table):
        return _without_moves(Reason.TURN_UP, table, Lookahead(table, budget), waiting)
    advice = _solved(table, budget) or _planned(table, budget)
    advice = _with_purpose(table, replace(advice, moves=without_detours(table, advice.moves)))
    is_only_way = advice.reason is Reason.TURNS_CARD and not advice.runners_up
    return replace(advice, reason=Reason.ONLY_WAY) if is_only_way else advice


def resume(start: Table, advice: Advice, table: Table, _budget: Budget) -> Advice | None:
    rest = rest_of(start, advice, table)
    return rest and _with_purpose(table, rest)


def compare(table: Table, one: Line, other: Line, budget: Budget) -> tuple[Choice, Choice]:
    chances, scores = [], []
    for line in (one, other):
        after, share = reduce(applied, line, table), budget.part(0.5)
        sure = Advice(Reason.WON, 1) if is_won(after) else _solved(after, share, shorten=False)
        scores.append(sure.win_chance if sure else Lookahead(after, share).score())
        chances.append(scores[-1] if sure else chance(family(table), _evidence(table, scores[-1])))
    return Choice(one, chances[0]), Choice(other, chances[1], abs(scores[0] - scores[1]) < NOISE)


def play_on(table: Table, budget: Budget) -> Line:
    return without_detours(table, most_runs(table, budget))


def family(table: Table) -> str:
    return f"spider, suits {len(suits(table.rules))}"


def _with_purpose(table: Table, advice: Advice) -> Advice:
    if advice.is_certain or advice.reason is Reason.LONG_SHOT or not advice.moves:
        return advice
    return replace(advice, reason=_purpose(table, advice.moves))


def _solved(table: Table, budget: Budget, *, shorten: bool = True) -> Advice | None:
    if table.unknown_count:
        return None
    verdict = solve(table, budget.part(SOLVING_SHARE, threads=1), shorten=shorten)
    if verdict.outcome is Outcome.UNWINNABLE:
        return Advice(Reason.LOST, 0)
    return Advice(Reason.WINS, 1, verdict.moves) if verdict.moves else None


def _planned(table: Table, budget: Budget) -> Advice:
    lookahead = Lookahead(table, budget)
    tree = lookahead.tree
    if not (lookahead.best or tree.counters[WINNER]):
        start_from(table, tree)
        budget.spend(sum(explore(tree, EVERY, 0, len(tree.states))))
        lookahead.choose()
    if lookahead.best:
        return _best_guess(table, lookahead)
    if tree.counters[WINNER]:
        return Advice(Reason.WINS, 1, written_out(table, path(tree, tree.counters[WINNER])))
    if squeezed := tuple(n for n, column in enumerate(table.columns, 1) if None in column.up):
        return _without_moves(Reason.FAN_OUT, table, lookahead, squeezed)
    if tree.counters[WAITING] or table.stock:
        return Advice(Reason.NO_PLAN, LEAST_CHANCE)
    return Advice(Reason.STUCK, 0)


def _best_guess(table: Table, lookahead: Lookahead) -> Advice:
    """A runner-up turns a card in another column or, before a draw, starts with another step."""
    is_draw, plans = not lookahead.tree.counters[NEWS], dict[int, tuple[list[int], float]]()
    for index, score in lookahead.ranked():
        steps = path(lookahead.tree, index) + ([DRAW] if is_draw else [])
        plans.setdefault(steps[0] if is_draw else steps[-1] & 15, (steps, score))
    lines = [
        (_to_the_point(table, written_out(table, steps)), score)
        for steps, score in list(plans.values())[: RUNNERS_UP + 1]
    ]
    ranked = [(line, _evidence(table, score)) for line, score in lines]
    close = [line for line, score in lines if lines[0][1] - score < NOISE]
    return ranked_advice(Reason.BEST_GUESS, family(table), ranked, close)


def _to_the_point(table: Table, line: Line) -> Line:
    """Up to the first card that turns, less the moves that can as well wait until it is seen."""
    if line[-1] is Turn.DRAW:
        return line
    made: list[tuple[Move, bool]] = []
    for move in line:
        runs, table = len(table.foundations), applied(table, move)
        made.append((move, len(table.foundations) > runs or bool(waiting_columns(table))))
        if waiting_columns(table):
            break
    needed: list[Move] = []
    columns: set[object] = set()
    for move, is_aim in reversed(made):
        if isinstance(move, Transfer) and (is_aim or columns & {move.source, move.target}):
            columns |= {move.source, move.target}
            needed.append(move)
    return tuple(reversed(needed))


def _without_moves(
    reason: Reason, table: Table, lookahead: Lookahead, columns: tuple[int, ...]
) -> Advice:
    advice = ranked_advice(reason, family(table), [((), _evidence(table, lookahead.score()))])
    return replace(advice, turn_up=columns)


def _evidence(table: Table, score: float) -> Evidence:
    hidden = sum(len(column.down) for column in table.columns) / DEALT_HIDDEN
    return evidence(score, hidden, len(table.stock) / table.game.dealt_stock)


def _purpose(before: Table, moves: Line) -> Reason:
    """The most important thing that the plan achieves before its draw."""
    is_draw = moves[-1] is Turn.DRAW
    after = reduce(applied, moves[:-1] if is_draw else moves, before)
    had, has = len(gaps(before)), len(gaps(after))
    if len(after.foundations) > len(before.foundations):
        return Reason.FINISHES_RUN
    if has > had:
        return Reason.EMPTIES_COLUMN
    if not is_draw:
        joins = link_count(after) > link_count(before) and len(suits(after.rules)) > 1
        return Reason.JOINS_SUIT if joins else Reason.TURNS_CARD
    if has < had >= len(moves) - 1:
        return Reason.FILLS_GAPS
    return Reason.TIDIES if len(moves) > 1 else Reason.DEALS
