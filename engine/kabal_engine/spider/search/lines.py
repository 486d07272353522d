"""From a table to the search's tree, and from its moves back through the plain rules."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kabal_engine.answers import Line
from kabal_engine.cards import DECK, Card
from kabal_engine.description import Rules
from kabal_engine.moves import Move, Transfer, Turn
from kabal_engine.play import play
from kabal_engine.search.compiled import Ints
from kabal_engine.spider.search.piles import DOWN, SUIT
from kabal_engine.spider.search.tree import COLUMNS, DRAW, Tree, set_root
from kabal_engine.table import Table


@cache
def suits(rules: Rules) -> tuple[object, ...]:
    """The kinds of card that count as one suit."""
    return tuple(dict.fromkeys(map(rules.moves_together.kind, DECK)))


def _numbers(cards: Sequence[Card | None], rules: Rules) -> list[int]:
    kinds, kind = suits(rules), rules.moves_together.kind
    return [card.rank + SUIT * kinds.index(kind(card)) if card else 0 for card in cards]


def draws(table: Table) -> Ints:
    """The stock, with a row for each draw."""
    return np.array(_numbers(table.stock, table.rules), np.int64).reshape(-1, COLUMNS)


def start_from(table: Table, tree: Tree) -> None:
    sizes = np.array([len(column.down + column.up) for column in table.columns])
    cards = np.zeros((COLUMNS, sizes.max()), np.int64)
    for row, column, size in zip(cards, table.columns, sizes, strict=True):
        row[:size] = _numbers(column.down + column.up, table.rules)
        row[: len(column.down)] += DOWN
    set_root(tree, cards, sizes, len(table.stock) // COLUMNS)


def written_out(table: Table, packed: Sequence[int]) -> Line:
    moves: list[Move] = []
    for code in packed:
        length, target, source = code >> 8, code >> 4 & 15, code & 15
        card = None if code == DRAW else table.columns[source].up[-length]
        moves.append(Transfer(card, target + 1, source + 1) if card else Turn.DRAW)
        table = play(table, moves[-1])
    return tuple(moves)
