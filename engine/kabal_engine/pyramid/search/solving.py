"""Decides a Pyramid position in which every card is known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kabal_engine.answers import Line, Outcome, Verdict
from kabal_engine.budget import Budget
from kabal_engine.moves import Move, removal
from kabal_engine.pairing import SUM, unnamed_cards
from kabal_engine.play import is_won, next_turn, play
from kabal_engine.pyramid import PLACES
from kabal_engine.pyramid.obstacles import obstacle
from kabal_engine.pyramid.search.depth_first import step
from kabal_engine.pyramid.search.packed import MOVE_BITS, NOWHERE, SECOND, TURN, by_place, pack
from kabal_engine.search.portfolio import Search, first_answer
from kabal_engine.search.walks import LOST, WON, Walk
from kabal_engine.table import Table

FEWEST_PASSES_TRIED = 3


def solve(table: Table, budget: Budget, *, shorten: bool = False, write: bool = True) -> Verdict:
    """Without `write`, the verdict comes with no line and no reason, which is quicker."""
    exhaustive = _exhaustive(table, budget.memory * 8 // 10, write)
    found = first_answer([exhaustive], [lost_in_any_order(table, budget.memory // 5)], budget)
    if found is None:
        return Verdict(Outcome.UNDECIDED, out_of_memory=not budget.is_spent)
    if found.outcome is Outcome.UNWINNABLE:
        return replace(found, obstacle=obstacle(table) if write else None)
    # Every winning line removes about as many cards, so a shorter one takes fewer passes.
    for passes in range(table.pass_number, table.pass_number + FEWEST_PASSES_TRIED * shorten):
        if passes < (table.rules.passes or passes + 1):
            stricter = replace(table, rules=table.rules.changed(passes=passes))
            if line := solve(stricter, budget.part(0.3)).moves:
                return Verdict(Outcome.WINNABLE, min(line, found.moves, key=len))
    return found


def lost_in_any_order(table: Table, memory: int, most: int = 2**62) -> Search[Verdict]:
    """A proof of loss that holds even with every card that could be in the talon within reach."""
    talon = table.stock + table.waste
    cards = [card for card in talon if card] + unnamed_cards(table) * (None in talon)
    wanted = Counter(SUM - card.rank for card in table.places)
    useful = [c for rank, n in wanted.items() for c in [c for c in cards if c.rank == rank][:n]]
    walk = Walk(partial(step, *pack(table, useful)), memory)
    return Verdict(Outcome.UNWINNABLE) if (yield from walk.run(most)) == LOST else None


def _exhaustive(table: Table, memory: int, write: bool) -> Search[Verdict]:
    layout, start = pack(table)
    walk = Walk(partial(step, layout, start), memory)
    outcome = yield from walk.run()
    if outcome == WON:
        packed = walk.line(MOVE_BITS)
        line = _written_out(table, packed, by_rank=layout["open_talon"]) if write else ()
        return Verdict(Outcome.WINNABLE, line)
    return Verdict(Outcome.UNWINNABLE) if outcome == LOST else None


def _written_out(table: Table, packed: Sequence[int], *, by_rank: bool) -> Line:
    """Through the plain rules. `by_rank` takes the first talon card of the rank that shows."""
    cards, moves = by_place(table), list[Move]()

    def make(move: Move | None) -> None:
        nonlocal table
        assert move
        table = play(table, move)
        moves.append(move)

    for code in packed:
        if code == TURN:
            make(next_turn(table))
            continue
        second, first = divmod(code, SECOND)
        card, partner = cards[first], None if second == NOWHERE else cards[second]
        assert card
        if first >= PLACES:
            talon = filter(None, table.stock + table.waste)
            alike = [other for other in talon if other.rank == card.rank] if by_rank else [card]
            while not table.waste or table.waste[-1] not in alike:
                make(next_turn(table))
            card = table.waste[-1]
        make(removal(*filter(None, (card, partner))))
    assert is_won(table)
    return tuple(moves)
