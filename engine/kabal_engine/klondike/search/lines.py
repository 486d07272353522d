"""Writes packed moves out as a player makes them, through the plain rules."""

from collections.abc import Iterator, Sequence

from kabal_engine.cards import Card
from kabal_engine.klondike.search.cardsets import CARDS, number
from kabal_engine.klondike.search.packed import CARD, TO_COLUMN
from kabal_engine.moves import Move, Transfer
from kabal_engine.play import is_won, legal_moves, next_turn, play, transfers
from kabal_engine.table import Table

LOOK = 2 * TO_COLUMN  # plus a card's number: turn until that card shows

Step = tuple[Move, Table]  # a move, and the table after it


def written_out(table: Table, packed: Sequence[int]) -> Iterator[Step]:
    for n, code in enumerate(packed):
        card = CARDS[code & CARD]
        while card in table.stock + table.waste[:-1] and (turn := next_turn(table)):
            table = play(table, turn)
            yield turn, table
        for move in _shifts(table, card, code, packed[n + 1 :]):
            table = play(table, move)
            yield move, table


def _shifts(table: Table, card: Card, code: int, later: Sequence[int]) -> list[Transfer]:
    if code & LOOK:
        return []
    if code & TO_COLUMN:
        # Of two twins, cover the one that stays longer, or the run would have to cross over.
        def stay(shift: Transfer) -> int:
            parent = table.columns[(shift.column or 0) - 1].uncovered
            return later.index(number(parent)) if parent and number(parent) in later else len(later)

        return [max((shift for shift in transfers(table, card) if shift.column), key=stay)]
    column = table.column_of(card)
    run = table.columns[column - 1].up if column else (card,)
    children = filter(None, run[run.index(card) + 1 :][:1])
    return [[*transfers(table, child)][-1] for child in children] + [Transfer(card)]


def finish(table: Table) -> Iterator[Step]:
    """The rest of a game that is as good as won."""
    while not is_won(table):
        moves = list(legal_moves(table))
        rising = [move for move in moves if isinstance(move, Transfer) and not move.column]
        move = min(rising, key=lambda shift: shift.card.rank) if rising else moves[-1]
        table = play(table, move)
        yield move, table


def winning_line(table: Table, packed: Sequence[int]) -> tuple[Move, ...]:
    steps = list(written_out(table, packed))
    steps += finish(steps[-1][1] if steps else table)
    return tuple(move for move, _ in steps)
