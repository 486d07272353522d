"""Advice for a game that is followed, and so remembered."""

from dataclasses import dataclass, replace
from itertools import accumulate

from kabal_engine.advice.advisor import advice_for, resumed
from kabal_engine.advice.aims import aim_of
from kabal_engine.observation.observations import ASSUMED_ORDER
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import applied, next_turn
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import completed
from kabal_engine.search.answers import Advice, HintAim, HintStyle, Reason
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.lines import after_moves


@dataclass(frozen=True)
class Progress:
    """How far the player has come with one hint. It is all that anyone remembers of a plan."""

    start: Table
    advice: Advice
    made: int = 0  # of its moves

    @property
    def rest(self) -> Advice:
        return after_moves(self.advice, self.made)

    def at(self, position: Table, budget: Budget) -> "Progress | None":
        """None unless the position lies on the plan's way. A new search might change course."""
        if not self.advice.moves:
            return None
        start, table = completed(self.start), completed(position)
        way = list(accumulate(aim_of(start, self.advice).moves[:-1], applied, initial=start))
        if table in way:
            return replace(self, made=way.index(table))
        # The next stage is a hint of its own. A plan with no verdict is better searched again.
        rest = None if self.advice.is_undecided else resumed(start, self.advice, table, budget)
        return Progress(position, rest) if rest else None


def followed_advice(
    position: Table,
    budget: Budget,
    style: HintStyle = HintStyle.STRONGEST,
    aim: HintAim = HintAim.WIN,
) -> tuple[Table, Advice]:
    """The position with all that the advice assumes, and the advice."""
    if None in position.waste[-1:]:
        return position, Advice(Reason.SHOW_WASTE, 0)
    if None in position.open_card:
        return position, Advice(Reason.SHOW_STOCK, 0)
    # The game is remembered, so the search takes the table as known.
    advice = advice_for(replace(position, assumed=()), budget, style, aim)
    advice = replace(advice, assumed=position.assumed)
    if not (advice.moves and all(isinstance(move, Turn) for move in advice.moves)):
        return position, advice
    seeks_news = advice.reason in (Reason.NEW_CARD, Reason.LONG_SHOT)
    if seeks_news and "waste" in position.game.piles and not _can_show_news(position):
        # The unknown cards lie inside packets, where turning never shows them.
        assumed = replace(position, assumed=(*position.assumed, ASSUMED_ORDER))
        return assumed, Advice(Reason.STUCK, 0, assumed=assumed.assumed)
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
        if None in (*table.waste[-1:], *table.open_card):
            return True
    return False
