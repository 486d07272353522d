"""Looks back over a game with every card known: could it be won, and where was that lost?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kabal_engine.answers import Line, Outcome
from kabal_engine.budget import Budget
from kabal_engine.following.matching import swapping
from kabal_engine.following.record import Event, Kind
from kabal_engine.legacy import game_of, unchecked
from kabal_engine.solvers import solver_for


@dataclass(frozen=True)
class Moment:
    table: Any  # with every card known
    made: int  # how many moves had been made
    moves: tuple[str, ...]  # those that were made next


@dataclass(frozen=True)
class Review:
    start: Moment  # the earliest that the record leads back to
    outcome: Outcome  # from there
    blunder: Moment | None = None  # winnable before its moves, and lost after them
    instead: Line = ()  # a win from the blunder, or else from the end
    is_open: bool = False  # the game can still be won where it ended


def moments(line: Sequence[Event], whole: Any) -> list[Moment]:
    """Carries `whole`, the last position with every card named, back to the start or to a gap."""
    game = game_of(whole)
    made = sum(len(event.moves) for event in line)
    found, swaps = [Moment(whole, made, ())], []
    for before, event in zip(line[-2::-1], line[::-1], strict=False):
        if event.kind is Kind.MEND:
            break
        swaps += [swapping(*event.swapped)] if event.swapped else []
        table = unchecked(before.position, rules=whole.rules)
        for swap in reversed(swaps):
            table = game.sense.matcher.renamed(table, swap)
        table = game.sense.in_hindsight(table, found[-1].table)
        if game.broken_rules(table):
            break
        made -= len(event.moves)
        found.append(Moment(game.brain().arrangement(table, None), made, event.moves))
    return [moment for moment in found[::-1] if moment.moves or moment is found[0]]


def review(line: Sequence[Event], whole: Any, seconds: float, memory: int) -> Review:
    """Each verdict takes `seconds` at most. A lost game stays lost, so a few of them suffice."""
    solve, history = solver_for(whole.game).solve, moments(line, whole)

    def outcome(moment: Moment) -> Outcome:
        return solve(moment.table, Budget(seconds, memory), write=False).outcome

    def win(moment: Moment) -> Line:
        return solve(moment.table, Budget(seconds, memory), shorten=True).moves

    start, last = history[0], outcome(history[-1])
    if last is Outcome.WINNABLE:
        return Review(start, last, instead=win(history[-1]), is_open=True)
    first = outcome(start)
    won, lost = 0, len(history) - 1
    untold = set() if last is Outcome.UNWINNABLE else {lost}
    while first is Outcome.WINNABLE and (open_ := set(range(won + 1, lost)) - untold):
        middle = min(open_, key=lambda n: abs(2 * n - won - lost))
        match outcome(history[middle]):
            case Outcome.WINNABLE:
                won = middle
            case Outcome.UNWINNABLE:
                lost = middle
            case _:
                untold.add(middle)
    if first is not Outcome.WINNABLE or lost - won > 1 or lost in untold:
        return Review(start, first)
    return Review(start, first, history[won], win(history[won]))
