"""Advice for a game that is followed, and so remembered."""

from dataclasses import replace

from kabal_engine.answers import Advice, Reason
from kabal_engine.budget import Budget
from kabal_engine.moves import Turn
from kabal_engine.observing import ASSUMED_ORDER
from kabal_engine.play import applied, next_turn
from kabal_engine.solvers import solver_for
from kabal_engine.table import Table

# A move throws much away if the chance falls by this, or to this share of what it was.
GREAT_LOSS, SMALL_SHARE, WORTH_KEEPING = 0.15, 0.5, 0.04


def followed_advice(position: Table, budget: Budget) -> tuple[Table, Advice]:
    """The position with all that the advice assumes, and the advice."""
    if None in position.waste[-1:]:
        return position, Advice(Reason.SHOW_WASTE, 0)
    advice = solver_for(position.game).advise(replace(position, assumed=()), budget)
    if not (advice.moves and all(isinstance(move, Turn) for move in advice.moves)):
        return position, advice
    has_waste = "waste" in position.game.piles
    if advice.reason is Reason.NEW_CARD and has_waste and not _can_show_news(position):
        # The unknown cards lie inside packets, where turning never shows them.
        assumed = replace(position, assumed=(*position.assumed, ASSUMED_ORDER))
        return assumed, Advice(Reason.STUCK, 0)
    if ASSUMED_ORDER in position.assumed:
        # The unknown card may come sooner than is thought, so each card must be shown.
        count = 2 if advice.moves[0] is Turn.RECYCLE else 1
        return position, replace(advice, moves=advice.moves[:count])
    return position, advice


def _can_show_news(table: Table) -> bool:
    """Whether turning alone uncovers an unknown card, by the end of the next pass."""
    last_pass = table.pass_number + 1
    while (turn := next_turn(table)) and table.pass_number <= last_pass:
        table = applied(table, turn)
        if None in table.waste[-1:]:
            return True
    return False


def loss(
    then: Advice, played: str, now: Advice, is_nothing_new: bool
) -> tuple[float, float] | None:
    """The chance before and after a costly move. The luck of a card that it showed is left out."""
    chances = [other.win_chance for other in then.runners_up if str(other.moves[0]) == played]
    if not chances and is_nothing_new and now.is_weighed:
        chances = [now.win_chance]
    before, after = then.win_chance, max(chances, default=then.win_chance)
    is_great = before - after >= GREAT_LOSS or before > max(after / SMALL_SHARE, WORTH_KEEPING)
    return (before, after) if is_great else None
