"""The events for what a player asks. Each raises KabalError if it cannot be."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kabal_engine.errors import KabalError
from kabal_engine.records.drafts import Draft
from kabal_engine.records.record import Event, EventKind, Record, Result
from kabal_engine.records.tables import under
from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Rules
from kabal_engine.rules.moves import Move, Turn, parse_move
from kabal_engine.rules.play import applied, is_legal
from kabal_engine.rules.stock_memory import waits_for_card
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import checked


def playing(record: Record, moves: Sequence[str]) -> list[Event]:
    if record.result is Result.WON:
        raise KabalError("This game is won already.")
    table, events = record.table, []
    for group in _grouped([parse_move(move) for move in moves]):
        for move in group:
            if not is_legal(table, move):
                raise _refusal(table)
            table = applied(table, move)
        events.append(Event(EventKind.PLAY, table, tuple(map(str, group)), by_player=True))
    return events


def _grouped(moves: list[Move]) -> Iterator[list[Move]]:
    for is_turn, group in groupby(moves, lambda move: isinstance(move, Turn)):
        run = list(group)
        yield from [run] if is_turn else ([move] for move in run)


def _refusal(table: Table) -> KabalError:
    if waits_for_card(table):
        return KabalError("That move cannot be made yet. First name the card that shows as ?.")
    return KabalError("That move cannot be made as the cards lie now.")


def correcting(record: Record, place: str, value: Card | int) -> Event:
    return mending(record, Draft(record.table).corrected(place, value))


def mending(record: Record, draft: Draft) -> Event:
    """Where a pile has changed its size, the record takes that for a gap in the play too."""
    before, table = record.table, checked(draft.table)
    is_recut = (len(before.stock), before.pass_number) != (len(table.stock), table.pass_number)
    kind = EventKind.MEND if is_recut else EventKind.SEEN
    return Event(kind, table, by_player=True, misreads=draft.misreads)


def ruling(record: Record, rules: Rules) -> list[Event]:
    """None for a game of another kind, or one that is finished."""
    if rules.game != record.table.game or rules == record.rules or record.is_finished:
        return []
    return [Event(EventKind.RULES, checked(under(record.table, rules)), by_player=True)]


def undoing(record: Record) -> Event:
    if not record.can_undo:
        raise KabalError("There is nothing to undo.")
    return Event(EventKind.UNDO, record.line[-2].table, undone=1, by_player=True)
