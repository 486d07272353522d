"""The hint that a player asked for: in a style, and for the win or for the most cards."""

from dataclasses import replace
from functools import partial

from kabal_engine.advice.circles import without_circles
from kabal_engine.rules.deals import cards_to_go
from kabal_engine.rules.description import Goal, Rules
from kabal_engine.rules.play import cards_left
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import completed
from kabal_engine.search.answers import Advice, HintAim, HintStyle, Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.lines import rest_of
from kabal_engine.solvers.registry import advisor_for

PLAY_ON_SHARE = 0.3  # of the time
VEGAS_STAKE, VEGAS_PAY = 52, 5  # for the game, and for each card


def advice_for(
    table: Table, budget: Budget, style: HintStyle = HintStyle.STRONGEST, aim: HintAim = HintAim.WIN
) -> Advice:
    """The budget's clock starts once the search is loaded."""
    advisor, budget = advisor_for(table.rules), budget.anew()
    aim = HintAim.CARDS if table.game.goal is Goal.PLAY_OFF else aim  # the cards left are its score
    search = partial(_advice, budget=budget, style=style, aim=aim)
    if hasattr(advisor, "resume"):
        resume = partial(resumed, budget=budget)
        advice = without_circles(completed(table), search, resume, budget)
    else:
        advice = search(table)
    return advice if advice.reason is Reason.WON else replace(advice, assumed=table.assumed)


def resumed(start: Table, advice: Advice, table: Table, budget: Budget) -> Advice | None:
    """What is left at `table` of the advice for `start`. None if its moves do not lead there."""
    resume = getattr(advisor_for(start.rules), "resume", None)
    rest = resume(start, advice, table, budget) if resume else rest_of(start, advice, table)
    return rest and replace(rest, assumed=table.assumed)


def _advice(table: Table, budget: Budget, style: HintStyle, aim: HintAim) -> Advice:
    advisor, budget = advisor_for(table.rules), budget.anew()  # or no two searches would agree
    advice = advisor.advise(table, budget, style)
    # Where no choice won a single sample, the one that leads was picked for nothing.
    is_tie = advice.is_hopeless and bool(advice.runners_up)
    breaks_tie = is_tie and (aim is HintAim.CARDS or style is HintStyle.NATURAL)
    if not (advice.is_lost or advice.reason is Reason.NO_PLAN or breaks_tie):
        return advice
    moves = advisor.play_on(table, budget.part(PLAY_ON_SHARE))
    if moves in ((), advice.moves):
        return advice
    if aim is HintAim.WIN and not breaks_tie:
        return replace(advice, can_play_on=True)
    reason = Reason.MOST_CARDS if advice.is_lost else Reason.LONG_SHOT
    is_open = not advice.is_weighed
    return Advice(reason, advice.win_chance, moves, obstacle=advice.obstacle, is_undecided=is_open)


def cards_out(table: Table) -> int:
    """On the foundations, or off the table."""
    return cards_to_go(table.rules) - cards_left(table)


def vegas_score(table: Table) -> int | None:
    """None unless the stock is turned as in Vegas."""
    return VEGAS_PAY * cards_out(table) - VEGAS_STAKE if _is_vegas(table.rules) else None


def _is_vegas(rules: Rules) -> bool:
    kinds = (preset for name, preset in rules.presets.items() if name.startswith("vegas"))
    return any((kind["draw"], kind["passes"]) == (rules.draw, rules.passes) for kind in kinds)
