"""What the player knew before each move of a game. Nothing that showed later gets in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from kabal_engine.errors import KabalError
from kabal_engine.records.record import Event, EventKind, Record
from kabal_engine.records.replay import in_hindsight, leads_to, replayed
from kabal_engine.records.tables import face_up, under, with_talon
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.deals import as_seen
from kabal_engine.rules.moves import Move, parse_move
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import broken_rules


@dataclass(frozen=True)
class Known:
    table: Table
    made: int  # how many moves had been made
    move: Move | None = None  # the next. None at the end, and where the record cannot tell it.
    was_hinted: bool = False  # the player was shown that move


def as_known(record: Record) -> list[Known]:
    """One for each move that stands, one before each gap in the record, and one for the end."""
    standing = dict(zip(map(id, record.line), _named_rightly(record.line), strict=True))
    memory, hinted = _Memory(record.is_deal_known), _hinted(record)
    found: list[Known] = []
    noted = table = record.events[0].table
    made = 0
    for step, event in enumerate(record.events):
        if id(event) not in standing:  # it was taken back, but what it showed has been seen
            memory.seen |= {*face_up(event.table), *event.table.waste}
            continue
        if event.kind is EventKind.MEND:
            found.append(Known(memory.view(table, noted), made))
        elif event.moves:
            start = table if leads_to(table, event.moves, event.table) else noted
            views = memory.views(under(start, event.table.rules), noted, event.moves)
            for n, (view, move) in enumerate(zip(views, event.moves, strict=True)):
                found.append(Known(view, made + n, _parsed(move), (step, n) in hinted))
        noted, table = event.table, standing[id(event)]
        memory.view(table, noted)
        made += len(event.moves)
    return [*found, Known(memory.view(table, noted), made)]


def _named_rightly(line: Sequence[Event]) -> list[Table]:
    """Each event's table, with the names that were learned or corrected later."""
    tables = [line[-1].table]
    for event, before in pairwise(reversed(line)):
        is_gap = event.kind is EventKind.MEND
        table = None if is_gap else in_hindsight(before.table, event.moves, tables[-1])
        tables.append(table if table and not broken_rules(table) else before.table)
    return tables[::-1]


def _hinted(record: Record) -> set[tuple[int, int]]:
    """The moves that followed a hint, each by its event and its place in that."""
    hints, found = dict(record.hints or ()), set()
    left: tuple[str, ...] = ()
    for step, event in enumerate(record.events):
        left = () if event.undone else hints.get(step) or left
        for n, move in enumerate(event.moves):
            if left[:1] != (move,):
                left = ()
                break
            found.add((step, n))
            left = left[1:]
    return found


def _parsed(move: str) -> Move | None:
    with suppress(KabalError):  # one of its cards went by unseen
        return parse_move(move)
    return None


class _Memory:
    """Of a player who forgets no card that has shown."""

    def __init__(self, is_deal_known: bool) -> None:
        self._is_deal_known = is_deal_known
        self.seen: set[Card | None] = set()

    def views(self, table: Table, noted: Table, moves: Sequence[str]) -> Iterator[Table]:
        for move in moves:
            yield (view := self.view(table, noted))
            table, noted = (replayed(one, [move], must_be_legal=False) for one in (table, view))

    def view(self, table: Table, noted: Table) -> Table:
        """`table`, less the hidden cards that had not shown and that `noted` does not name."""
        self.seen.update(table.waste if self._is_deal_known else table.waste[-1:], table.open_card)
        noted = as_seen(noted) if self._is_deal_known else noted
        seen = self.seen if table.game.decks == 1 else ()  # or else it may be the double

        def masked(pile: Pile, names: Pile) -> Pile:
            pairs = zip_longest(pile, names[: len(pile)])
            return tuple(card if name or card in seen else None for card, name in pairs)

        turned = (column.turned_up() for column in table.columns)
        columns = tuple(
            Column(masked(column.down, then.down), column.up)
            for column, then in zip(turned, noted.columns, strict=True)
        )
        talon = masked(table.waste + table.stock, noted.waste + noted.stock)
        shown = {*face_up_places(table), *noted.places, *seen}
        hidden = dict.fromkeys(at for card, at in table.places.items() if card not in shown)
        table = replace(table.with_places(hidden), columns=columns)
        return with_talon(table, talon, len(table.waste))
