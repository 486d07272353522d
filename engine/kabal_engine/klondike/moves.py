"""The plain rules of Klondike: which moves there are, and what they do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from kabal_engine.cards import ACE, DECK, KING, SUITS, Card
from kabal_engine.errors import KabalError
from kabal_engine.klondike.position import COLUMNS, Column, Table, builds_on
from kabal_engine.turns import Turn, next_turn

# A legal move keeps a position valid, so a search may play on a Table and skip the checks.
AnyTable = TypeVar("AnyTable", bound=Table)

# What may be put on each card, and under None, in an empty column.
_FITS_ON: dict[Card | None, list[Card]] = {
    None: [card for card in DECK if card.rank == KING],
    **{parent: [card for card in DECK if builds_on(card, parent)] for parent in DECK},
}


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


def openings(table: Table) -> dict[Card, list[Shift]]:
    """Where each card could go if it were in reach."""
    heights = {suit: table.foundation_height(suit) for suit in SUITS}
    shifts = [Shift(Card(height + 1, suit)) for suit, height in heights.items() if height < KING]
    for number, column in enumerate(table.columns, 1):
        if column.uncovered or column.is_empty:
            shifts += [Shift(card, number) for card in _FITS_ON[column.uncovered]]
    places: dict[Card, list[Shift]] = {}
    for shift in shifts:
        places.setdefault(shift.card, []).append(shift)
    return places


def legal_moves(table: Table) -> Iterator[Move]:
    places = openings(table)
    for column in table.columns:
        for card in filter(None, column.up):
            yield from (m for m in places.get(card, ()) if m.column or card == column.uncovered)
    for card in filter(None, table.waste[-1:] + table.foundations * table.rules.take_back):
        yield from places.get(card, ())
    if turn := next_turn(table):
        yield turn


def play(table: AnyTable, move: Move) -> AnyTable:
    """The table after `move`. An unknown card that it uncovers waits to be turned up."""
    if not (move is next_turn(table) or move in legal_moves(table)):
        raise KabalError(f"{move} is not a legal move here.")
    if isinstance(move, Shift):
        return shifted(table, move)
    if move is Turn.RECYCLE:
        return replace(table, stock=table.waste, waste=(), pass_number=table.pass_number + 1)
    count = table.rules.draw
    return replace(table, stock=table.stock[count:], waste=table.waste + table.stock[:count])


def shifted(table: AnyTable, move: Shift) -> AnyTable:
    """`play` for a move that is known to be legal."""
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
