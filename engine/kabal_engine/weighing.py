"""A player's own move, held against the hint. It uses only the cards that the table names."""

from dataclasses import dataclass, replace

from kabal_engine.answers import Advice, Choice, Drawback, HintStyle, Line, Reason, Remark
from kabal_engine.budget import Budget
from kabal_engine.drawbacks import drawback, is_about_as_good
from kabal_engine.moves import Move, Turn
from kabal_engine.play import applied
from kabal_engine.refusals import refusal, with_source
from kabal_engine.search.chances import LEAST_CHANCE
from kabal_engine.solvers import solver_for
from kabal_engine.table import Table
from kabal_engine.turns import waits_for_card
from kabal_engine.unknowns import completed

HINT_SHARE, SEQUEL_SHARE = 0.3, 0.3  # of the time. The rest is for the two side by side.


@dataclass(frozen=True)
class Weighing:
    move: Move
    best: Advice
    refusal: Remark | None = None  # why it is not legal
    win_chance: float | None = None  # by making it, and then following the hints
    is_proved: bool = False  # that chance is 0 or 1 for certain
    drawback: Remark | None = None  # what it gives up. None if it is about as good.

    @property
    def is_hinted(self) -> bool:
        return self.best.moves[:1] == (self.move,)

    @property
    def cost(self) -> float:
        """Of the chance. A gap within the noise counts as none."""
        return self.best.win_chance - (self.win_chance or 0) if self.drawback else 0


def weigh(table: Table, move: Move, budget: Budget, best: Advice | None = None) -> Weighing:
    """`best` is the hint for `table`, where that is at hand.

    The luck of a card that the move would show is left out: the chance is that before it shows.
    """
    solver, table = solver_for(table.game), completed(table)
    best = best or solver.advise(table, budget.part(HINT_SHARE))
    move = with_source(table, move)
    if why_not := refusal(table, move):
        return Weighing(move, best, why_not)
    as_good = Weighing(move, best, None, best.win_chance, best.is_certain)
    if as_good.is_hinted or best.is_lost or _is_free_turn(table, move):
        return as_good
    line: Line = (move,)
    then, after = None, applied(table, move)
    if not waits_for_card(after):
        then = solver.advise(after, budget.part(SEQUEL_SHARE), HintStyle.STRONGEST)
        line += then.moves
    if then and (then.is_certain or best.is_certain):
        own = Choice(line, then.win_chance, then.reason in (Reason.WINS, Reason.WON))
    else:
        one, other = solver.compare(table, best.moves, line, budget.part(1))
        # The hint's chance has been told, so the move's is given in proportion to that.
        share = (
            1 if best.is_certain else min(best.win_chance / max(one.win_chance, LEAST_CHANCE), 2)
        )
        chance = min(max(round(other.win_chance * share, 3), LEAST_CHANCE), best.win_chance)
        own = replace(other, win_chance=chance, is_close=other.is_close and not best.is_certain)
    is_proved = bool(then and then.is_certain)
    if is_about_as_good(best, own) and not (then and then.is_lost):
        return Weighing(move, best, None, own.win_chance, is_proved)
    if best.is_certain and not is_proved:
        return Weighing(move, best, None, own.win_chance, False, Remark(Drawback.UNPROVED))
    flaw = drawback(table, best.moves, line) if best.moves else Remark(Drawback.UNNAMED)
    return Weighing(move, best, None, own.win_chance, is_proved, flaw)


def _is_free_turn(table: Table, move: Move) -> bool:
    """More turning brings the same cards round again."""
    rules = table.rules
    is_open = rules.passes is None and rules.draw == 1 and not rules.must_match
    return is_open and isinstance(move, Turn)
