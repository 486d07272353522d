"""A player's own move, held against the hint. It uses only the cards that the table names."""

from dataclasses import dataclass, replace
from functools import reduce

from kabal_engine.advice.advisor import cards_out
from kabal_engine.advice.drawbacks import SMALL_GAP, better_moves, drawback, is_about_as_good
from kabal_engine.advice.refusals import refusal, with_source
from kabal_engine.rules.moves import Move, Turn
from kabal_engine.rules.play import applied
from kabal_engine.rules.stock_memory import waits_for_card
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import completed
from kabal_engine.search.answers import Advice, Answer, Choice, Drawback, Line, Reason, Remark
from kabal_engine.search.budget import Budget
from kabal_engine.search.chances import GREATEST_CHANCE, LEAST_CHANCE
from kabal_engine.solvers.registry import advisor_for

HINT_SHARE, SEQUEL_SHARE = 0.3, 0.3  # of the time. The rest is for the two side by side.


@dataclass(frozen=True)
class Consideration(Answer):
    move: Move
    best: Advice
    refusal: Remark | None = None  # why it is not legal
    win_chance: float | None = None  # by making it, and then following the hints
    is_decided: bool = False  # that chance is 0 or 1
    drawback: Remark | None = None  # what it gives up. None if it is not known to be worse.
    is_undecided: bool = False  # the search ran out of time, so it is neither worse nor as good
    is_better: bool = False  # than the hint, by more than the noise
    cards: tuple[int, int] | None = None  # when playing on: the most out with it, and with the hint

    @property
    def is_certain(self) -> bool:
        return self.is_decided

    @property
    def is_hinted(self) -> bool:
        return self.best.moves[:1] == (self.move,)

    @property
    def is_about_as_good(self) -> bool:
        return not (self.refusal or self.drawback or self.is_undecided)

    @property
    def cost(self) -> float:
        """Of the chance. A gap within the noise counts as none."""
        is_told = self.drawback and self.best.is_weighed
        return self.best.win_chance - (self.win_chance or 0) if is_told else 0


def weigh(table: Table, move: Move, budget: Budget, best: Advice | None = None) -> Consideration:
    """`best` is the hint for `table`, where that is at hand.

    The luck of a card that the move would show is left out: the chance is that before it shows.
    The budget's clock starts once the search is loaded.
    """
    return replace(_weigh(table, move, budget, best), assumed=table.assumed)


def _weigh(table: Table, move: Move, budget: Budget, best: Advice | None) -> Consideration:
    advisor, table, budget = advisor_for(table.rules), completed(table), budget.anew()
    best = best or advisor.advise(table, budget.part(HINT_SHARE))
    move = with_source(table, move)
    if why_not := refusal(table, move):
        return Consideration(move, best, why_not)
    as_good = Consideration(move, best, None, best.win_chance, best.is_certain)
    if as_good.is_hinted or _is_free_turn(table, move):
        return as_good
    if best.is_lost:
        return _in_cards(table, as_good, budget)
    after = applied(table, move)
    then = None if waits_for_card(after) else advisor.advise(after, budget.part(SEQUEL_SHARE))
    line: Line = (move, *(then.moves if then else ()))
    flaw = _flaw(table, best, move)
    if then and then.is_certain:
        return Consideration(
            move, best, None, then.win_chance, True, flaw if then.is_lost else None
        )
    # With every card known, all that sets a proof apart from an estimate is the time that it got.
    lacks_proof = best.is_certain and not after.unknown_count
    if then and (lacks_proof or not (then.is_weighed and best.is_weighed)):
        return Consideration(move, best, None, then.win_chance, is_undecided=True)
    if then and best.is_certain:
        own = Choice(line, then.win_chance)
    else:
        own = _beside(best, *advisor.compare(table, best.moves, line, budget.part(1)))
    if not best.is_weighed:
        return Consideration(move, best, None, own.win_chance, is_undecided=True)
    if is_about_as_good(best, own):
        is_better = not own.is_close and own.win_chance > best.win_chance + SMALL_GAP
        return Consideration(move, best, None, own.win_chance, is_better=is_better)
    flaw = Remark(Drawback.UNPROVED) if best.is_certain else flaw
    return Consideration(move, best, None, own.win_chance, drawback=flaw)


def _flaw(table: Table, best: Advice, move: Move) -> Remark:
    """Of the move alone: the player has not chosen what the search would play after it."""
    if not best.moves:
        return Remark(Drawback.UNNAMED)
    return drawback(table, better_moves(table, best), (move,))


def _beside(best: Advice, hinted: Choice, own: Choice) -> Choice:
    """The hint's chance has been told, so the move's odds are given in proportion to that."""
    if best.is_certain:
        return replace(own, is_close=False)
    odds = _odds(best.win_chance) * _odds(own.win_chance) / _odds(hinted.win_chance)
    return replace(own, win_chance=_as_estimate(round(odds / (1 + odds), 3)))


def _as_estimate(chance: float) -> float:
    return min(max(chance, LEAST_CHANCE), GREATEST_CHANCE)


def _odds(chance: float) -> float:
    return _as_estimate(chance) / (1 - _as_estimate(chance))


def _in_cards(table: Table, idea: Consideration, budget: Budget) -> Consideration:
    """A lost game that is played on. Cards can be counted only if all are known."""
    if idea.best.reason is not Reason.MOST_CARDS or table.unknown_count:
        return idea
    own, hinted = (_most_out(table, line, budget) for line in ((idea.move,), idea.best.moves))
    if budget.is_spent:
        return idea
    flaw = _flaw(table, idea.best, idea.move) if own < hinted else None
    return replace(idea, drawback=flaw, is_better=own > hinted, cards=(own, hinted))


def _most_out(table: Table, line: Line, budget: Budget) -> int:
    """After the line, and then playing on."""
    while line and not budget.is_spent:
        table = reduce(applied, line, table)
        line = advisor_for(table.rules).play_on(table, budget.part(SEQUEL_SHARE))
    return cards_out(table)


def _is_free_turn(table: Table, move: Move) -> bool:
    """More turning brings the same cards round again."""
    rules = table.rules
    is_open = rules.passes is None and rules.draw == 1 and not rules.must_match
    return is_open and isinstance(move, Turn)
