"""The plain rules of Pyramid: which moves there are, and what they do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TypeVar

from kabal_engine.cards import KING, Card
from kabal_engine.errors import KabalError
from kabal_engine.pyramid.position import ROWS, SUM, Table
from kabal_engine.turns import Turn, next_turn

AnyTable = TypeVar("AnyTable", bound=Table)


@dataclass(frozen=True)
class Removal:
    cards: frozenset[Card]  # a pair, or a king

    def __str__(self) -> str:
        return "+".join(map(str, sorted(self.cards, key=lambda card: card.rank)))


Move = Turn | Removal


def removal(*cards: Card) -> Removal:
    return Removal(frozenset(cards))


def parse_move(text: str) -> Move:
    return Turn(text) if text in tuple(Turn) else removal(*map(Card.parse, text.split("+")))


def is_won(table: Table) -> bool:
    return table.rows[0][0] is None


def free_cards(table: Table) -> list[Card]:
    return [
        card
        for card, (row, n) in table.places.items()
        if row == ROWS - 1 or not any(table.rows[row + 1][n : n + 2])
    ]


def legal_moves(table: Table) -> Iterator[Move]:
    free = free_cards(table)
    on_table = [removal(card) for card in free if card.rank == KING]
    on_table += [removal(a, b) for a, b in combinations(free, 2) if a.rank + b.rank == SUM]
    yield from on_table
    if on_table and table.rules.table_first:
        return
    matches = []
    for shown in filter(None, table.waste[-1:]):
        matches = [removal(shown, card) for card in free if card.rank + shown.rank == SUM]
        matches += [removal(shown)] * (shown.rank == KING)
    yield from matches
    if (turn := next_turn(table)) and not (matches and table.rules.must_match):
        yield turn


def play(table: AnyTable, move: Move) -> AnyTable:
    if move not in legal_moves(table):
        raise KabalError(f"{move} is not a legal move here.")
    if move is Turn.RECYCLE:
        return replace(table, stock=table.waste, waste=(), pass_number=table.pass_number + 1)
    if not isinstance(move, Removal):
        return replace(table, stock=table.stock[1:], waste=table.waste + table.stock[:1])
    return removed(table, move)


def removed(table: AnyTable, move: Removal) -> AnyTable:
    """`play` for a removal, with no question of whether it is legal."""
    return replace(
        table,
        rows=tuple(tuple(None if c in move.cards else c for c in row) for row in table.rows),
        waste=tuple(card for card in table.waste if card not in move.cards),
        removed=table.removed + tuple(sorted(move.cards, key=lambda card: card.rank)),
    )
