"""The plain rules of Klondike: which moves there are, and what they do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from kabal_engine.cards import ACE, DECK, KING, Card
from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import COLUMNS, Column, Table, builds_on

# A legal move keeps a position valid, so a search may play on a Table and skip the checks.
AnyTable = TypeVar("AnyTable", bound=Table)


class Turn(StrEnum):
    DRAW = "draw"
    RECYCLE = "recycle"


@dataclass(frozen=True)
class Shift:
    """A card and what lies on it, to a column counted from 1, or with None to its foundation."""

    card: Card
    column: int | None = None

    def __str__(self) -> str:
        return f"{self.card}>{self.column or 'F'}"


Move = Turn | Shift


def parse_move(text: str) -> Move:
    if text in tuple(Turn):
        return Turn(text)
    card, _, target = text.partition(">")
    if target not in ("F", *map(str, range(1, COLUMNS + 1))):
        raise KabalError(f"{text!r} is not a move. Write draw, recycle, 7S>3 or AS>F.")
    return Shift(Card.parse(card), None if target == "F" else int(target))


def is_won(table: Table) -> bool:
    return sum(card.rank for card in table.foundations) == len(DECK)


def column_of(table: Table, card: Card) -> int | None:
    """The number of the column in which `card` lies face up."""
    return next((n for n, column in enumerate(table.columns, 1) if card in column.up), None)


def next_turn(table: Table) -> Turn | None:
    if table.stock:
        return Turn.DRAW
    passes = table.rules.passes
    return Turn.RECYCLE if table.waste and (passes is None or table.pass_number < passes) else None


def places_for(table: Table, card: Card, *, alone: bool = True) -> Iterator[Shift]:
    """Where `card` could go if it were in reach. Only a card `alone` can go to a foundation."""
    if alone and table.foundation_height(card.suit) == card.rank - 1:
        yield Shift(card)
    for number, column in enumerate(table.columns, 1):
        parent = column.uncovered
        if builds_on(card, parent) if parent else column.is_empty and card.rank == KING:
            yield Shift(card, number)


def legal_moves(table: Table) -> Iterator[Move]:
    for column in table.columns:
        for card in filter(None, column.up):
            yield from places_for(table, card, alone=card == column.uncovered)
    for card in filter(None, table.waste[-1:]):
        yield from places_for(table, card)
    if table.rules.take_back:
        for card in table.foundations:
            yield from places_for(table, card)
    if turn := next_turn(table):
        yield turn


def play(table: AnyTable, move: Move) -> AnyTable:
    """The table after `move`. An unknown card that it uncovers waits to be turned up."""
    if move not in legal_moves(table):
        raise KabalError(f"{move} is not a legal move here.")
    if isinstance(move, Shift):
        return _shifted(table, move)
    if move is Turn.RECYCLE:
        return replace(table, stock=table.waste, waste=(), pass_number=table.pass_number + 1)
    count = table.rules.draw
    return replace(table, stock=table.stock[count:], waste=table.waste + table.stock[:count])


def _shifted(table: AnyTable, move: Shift) -> AnyTable:
    card, columns, waste = move.card, list(table.columns), table.waste
    foundations = {highest.suit: highest for highest in table.foundations}
    run: tuple[Card | None, ...] = (card,)
    if source := column_of(table, card):
        down, up = columns[source - 1].down, columns[source - 1].up
        up, run = up[: up.index(card)], up[up.index(card) :]
        if not up and down and down[-1]:
            down, up = down[:-1], down[-1:]
        columns[source - 1] = Column(down, up)
    elif card in waste:
        waste = waste[:-1]
    elif card.rank == ACE:
        del foundations[card.suit]
    else:
        foundations[card.suit] = Card(card.rank - 1, card.suit)
    if move.column:
        target = columns[move.column - 1]
        columns[move.column - 1] = Column(target.down, target.up + run)
    else:
        foundations[card.suit] = card
    return replace(
        table, columns=tuple(columns), foundations=tuple(foundations.values()), waste=waste
    )
