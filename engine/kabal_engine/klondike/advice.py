"""The hint: the way to see one more card that wins most samples of the unseen ones."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import starmap

import numpy as np

from kabal_engine.answers import RUNNERS_UP, Advice, Choice, Line, Outcome, Reason, Verdict
from kabal_engine.budget import LEAST_MEMORY, SOLVING_SHARE, Budget
from kabal_engine.cards import Card
from kabal_engine.dealing import as_seen, deal
from kabal_engine.games import KlondikeRules
from kabal_engine.klondike import DEALT_HIDDEN, DEALT_STOCK
from kabal_engine.klondike.search import beam, routes
from kabal_engine.klondike.search.cardsets import number
from kabal_engine.klondike.search.depth_first import play_out
from kabal_engine.klondike.search.lines import LOOK, Step, finish, written_out
from kabal_engine.klondike.search.ordering import family, fitted_weights
from kabal_engine.klondike.search.packed import CARD, State, pack
from kabal_engine.klondike.search.plans import Plan, plans
from kabal_engine.klondike.search.solving import search, walk_of
from kabal_engine.moves import Transfer, Turn
from kabal_engine.play import is_won
from kabal_engine.search.chances import Evidence, evidence, weighed
from kabal_engine.search.racing import Style, race
from kabal_engine.table import Table
from kabal_engine.turns import is_remembered, require_waste_card
from kabal_engine.unknowns import arrangement, unknown_cards

STYLE = Style(most_states=300, most_peeks=10, peek_cost=0.2, fewest_samples=128, tolerance=0.003)
BEAM_WIDTH = 50
GLANCE = 0.02  # of the time, when the hint is to look through the stock

Ranked = Sequence[tuple[Sequence[int], Evidence]]  # packed moves from the home, the best first


@dataclass(frozen=True)
class _Decision:
    ranked: Ranked = ()
    reason: Reason | None = None  # None leaves it to the last move


@lru_cache(maxsize=256)
def _recalled(*_question: Hashable) -> list[_Decision]:
    """Room for one decision, so that a hint asked for again comes at once, and is the same."""
    return []


def advise(position: Table, budget: Budget) -> Advice:
    if is_won(position):
        return Advice(Reason.WON, 1)
    require_waste_card(position)
    advisor = _Advisor(position, budget)
    waiting = [n for n, c in enumerate(position.columns, 1) if not (c.is_empty or c.uncovered)]
    if waiting:
        return replace(advisor.obvious(Reason.TURN_UP, ()), turn_up=tuple(waiting))
    advice = advisor.advise()
    squared = tuple(n for n, column in enumerate(position.columns, 1) if None in column.up)
    if squared and not advice.moves:  # even a loss was only found for a guess at those cards
        return replace(advisor.obvious(Reason.FAN_OUT, ()), turn_up=squared)
    if squared and advice.is_certain and len(advisor.unknown) > 1:
        return advisor.obvious(Reason.BEST_GUESS, advice.moves)
    return advice


def warm_up() -> None:
    advisor = _Advisor(as_seen(deal(0, KlondikeRules(take_back=True))), Budget(0))
    layout, state = advisor.layout, advisor.state
    advisor.obvious(Reason.SAFE, ())
    plans(layout, state, advisor.budget)
    routes.outlook(layout, state)
    routes.lasting_moves(layout, state)
    beam.shortened(layout, state, (), 1, Budget())
    walk_of(layout, state, LEAST_MEMORY).warm_up()


class _Advisor:
    """Works on one arrangement of the unknown cards, and never lets it show in a move."""

    def __init__(self, position: Table, budget: Budget) -> None:
        self.position, self.budget = position, budget
        self.table = arrangement(position)
        self.unknown = frozenset(unknown_cards(position))
        # A card inside a run is known but for its suit, which the search takes on trust.
        in_runs = {
            card
            for seen, column in zip(position.columns, self.table.columns, strict=True)
            for card in (column.up if seen.uncovered else ())
        }
        self.unseen = self.unknown - in_runs
        if len(self.unknown) == 1:
            self.unseen = frozenset()  # there is only one card that it can be
        self.layout, self.state = pack(self.table, self.unseen)
        passes = "unlimited" if self.layout["endless"] else "limited"
        gaps = ", any in gap" if position.rules.any_in_gap else ""
        self.family = f"klondike, draw {position.rules.draw}, {passes}{gaps}"  # for win chances
        self.remembers = is_remembered(position)

    def advise(self) -> Advice:
        forced, is_over, in_step = routes.outlook(self.layout, self.state)
        if is_over:
            return Advice(Reason.WINS, 1, self._seen(finish(self.table)))
        has_news = bool(self.unseen) and None in self.position.stock + self.position.waste
        if forced and self.unseen:
            moves = self._seen(written_out(self.table, [forced.bit_length() - 1]))
            if not has_news or (moves and not isinstance(moves[0], Turn)):
                return self.obvious(Reason.SAFE, moves)
        if has_news and in_step and self.remembers:
            return self._look_through()
        return self._best_plan(self.budget, self.remembers)

    def obvious(self, reason: Reason, moves: Line) -> Advice:
        ((_, facts),) = self._race([Plan((), self.state)], self.budget)
        return weighed(reason, self.family, [(moves, facts)])

    def _look_through(self) -> Advice:
        """For a player who would rather not, the runners-up are what to do without looking."""
        new = next(card for card in self.table.stock if card in self.unseen)
        look = self._seen(written_out(self.table, [LOOK | number(new)]))
        blind = self._best_plan(replace(self.budget, seconds=GLANCE * self.budget.seconds), False)
        if not blind.evidence:
            return self.obvious(Reason.LOOK_THROUGH, look)
        choices = (Choice(blind.moves, blind.win_chance), *blind.runners_up)
        others = tuple(choice for choice in choices if choice.moves not in ((), look))[:RUNNERS_UP]
        return replace(blind, reason=Reason.LOOK_THROUGH, moves=look, runners_up=others)

    def _best_plan(self, budget: Budget, remembers: bool) -> Advice:
        start = routes.home(self.layout, self.state)
        recalled = _recalled(self.layout.tobytes(), start, remembers, budget.seconds)
        if not recalled:
            recalled.append(self._decide(start, budget, remembers))
        decision = recalled[0]
        if not decision.ranked:
            return Advice(decision.reason or Reason.STUCK, 0)
        ranked = [(self._written(start, packed), facts) for packed, facts in decision.ranked]
        return weighed(decision.reason or self._reason(decision.ranked[0][0]), self.family, ranked)

    def _decide(self, start: State, budget: Budget, remembers: bool) -> _Decision:
        if self.unseen:
            found, is_all = plans(self.layout, start, budget)
            if not remembers and self.layout["endless"]:
                found = _without_idle_looks(found)
            if found or is_all:
                return _Decision(self._race(found, budget) if found else ())
        elif decision := self._solved(start, budget):
            return decision
        found = list(starmap(Plan, routes.lasting_moves(self.layout, start).items()))
        return _Decision(self._race(found, budget), Reason.BEST_GUESS) if found else _Decision()

    def _solved(self, start: State, budget: Budget) -> _Decision | None:
        line = search(self.layout, start, budget.part(SOLVING_SHARE, threads=1))
        if isinstance(line, Verdict):
            return _Decision(reason=Reason.LOST) if line.outcome is Outcome.UNWINNABLE else None
        line = beam.shortened(self.layout, start, line, BEAM_WIDTH, budget) or line
        return _Decision([(line, ())], Reason.WINS)

    def _race(self, found: list[Plan], budget: Budget) -> Ranked:
        cards = self.layout["cards"][: self.layout["ends"][-1]]
        places = np.flatnonzero(self.layout["unseen"] >> cards & 1)
        given = fitted_weights(family(self.layout)), places, cards[places]
        starts = np.array([plan.end for plan in found])
        in_talon = (self.layout["unseen"] & self.layout["talon"]).item().bit_count()
        shares = (len(places) - in_talon) / DEALT_HIDDEN, in_talon / DEALT_STOCK
        ranked = race(play_out, self.layout, given, starts, STYLE, budget)
        return [(found[n].moves, evidence(score, *shares)) for n, score in ranked[: RUNNERS_UP + 1]]

    def _written(self, start: State, moves: Sequence[int]) -> Line:
        if len(moves) > 1 and moves[-1] & LOOK:
            moves = moves[:-1]  # turning on is a hint of its own
        steps = list(written_out(self.table, routes.route(self.layout, self.state, start, moves)))
        if not self.unseen and routes.is_over_after(self.layout, start, moves):
            steps += finish(steps[-1][1])
        return self._seen(steps)

    def _seen(self, steps: Iterable[Step]) -> Line:
        """The moves up to the first that shows an unknown card, and short of any that names one."""
        moves, before = [], self.table
        for move, after in steps:
            if isinstance(move, Transfer) and move.card in self.unknown:
                break
            moves.append(move)
            if (_on_show(after) - _on_show(before)) & self.unknown:
                break
            before = after
        return tuple(moves)

    def _reason(self, moves: Sequence[int]) -> Reason:
        def hidden_under(move: int) -> int:
            return int(self.layout["ahead"][move & CARD]).bit_count()

        last = moves[-1]
        if self.layout["talon"] >> (last & CARD) & 1:
            if last & LOOK and len(moves) == 1:
                return Reason.NEW_CARD
            return Reason.FROM_WASTE
        deepest = max(len(column.down) for column in self.position.columns)
        return Reason.UNCOVERS_MOST if 1 < deepest == hidden_under(last) else Reason.UNCOVERS


def _without_idle_looks(found: list[Plan]) -> list[Plan]:
    """With unlimited passes turning costs nothing, but with no memory it teaches nothing either.

    So it must not be preferred to another plan that begins the same way.
    """
    return [
        plan
        for plan in found
        if not plan.moves[-1] & LOOK
        or sum(other.moves[: len(plan.moves) - 1] == plan.moves[:-1] for other in found) == 1
    ]


def _on_show(table: Table) -> set[Card | None]:
    return {*(column.uncovered for column in table.columns), *table.waste[-table.rules.draw :]}
