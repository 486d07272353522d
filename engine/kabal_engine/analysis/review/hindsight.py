"""Looks back over a game with every card known: could it be won, and where was that lost?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kabal_engine.records.record import Event, EventKind, Record
from kabal_engine.records.replay import in_hindsight, replayed
from kabal_engine.records.tables import under
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import arrangement
from kabal_engine.rules.validity import broken_rules
from kabal_engine.search.answers import Outcome, SearchResult
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for


@dataclass(frozen=True)
class Ply:
    table: Table  # with every card known
    made: int  # how many moves had been made
    moves: tuple[str, ...]  # the one that was made next, if any


@dataclass(frozen=True)
class Hindsight:
    start: Ply  # the earliest that the record leads back to
    verdict: SearchResult  # from there
    blunder: Ply | None = None  # winnable before its move, and lost after it
    is_open: bool = False  # the game can still be won where it ended


def plies(line: Sequence[Event], whole: Table) -> list[Ply]:
    """Carries `whole`, the last position with every card named, back to the start or to a gap."""
    made = sum(len(event.moves) for event in line)
    found = [Ply(whole, made, ())]
    for event, before in pairwise(reversed(line)):
        if event.kind is EventKind.MEND:
            break
        table = in_hindsight(under(before.table, event.table.rules), event.moves, found[-1].table)
        if not table or broken_rules(table := under(table, whole.rules)):
            break
        made -= len(event.moves)
        found += reversed([*_one_by_one(arrangement(table), made, event.moves)])
    return [ply for ply in found[::-1] if ply.moves or ply is found[0]]


def _one_by_one(table: Table, made: int, moves: Sequence[str]) -> Iterator[Ply]:
    """Each turn in a run is a move, and any one of them may be the one that lost."""
    yield Ply(table, made, tuple(moves[:1]))
    for n in range(1, len(moves)):
        table = replayed(table, moves[n - 1 : n], must_be_legal=False)
        yield Ply(table, made + n, (moves[n],))


def review(line: Sequence[Event], whole: Table, budget: Budget) -> Hindsight:
    """Each verdict has the whole budget. A lost game stays lost, so a few of them suffice."""
    solver, history = solver_for(whole.rules), plies(line, whole)

    def outcome(ply: Ply) -> Outcome:
        return solver.solve(ply.table, budget.anew(), write=False).outcome

    start, last = history[0], outcome(history[-1])
    assumed = start.table.assumed or whole.assumed
    if last is Outcome.WINNABLE:
        return Hindsight(start, SearchResult(last, assumed=assumed), is_open=True)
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
        return Hindsight(start, SearchResult(first, assumed=assumed))
    return Hindsight(start, SearchResult(first, assumed=assumed), history[won])


def moves_to_take_back(record: Record, budget: Budget) -> int | None:
    """In a lost game whose cards are all known, the fewest after which it can be won."""
    blunder = review(record.line, record.table, budget).blunder if record.move_count else None
    return record.move_count - blunder.made if blunder else None
