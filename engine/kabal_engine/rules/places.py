"""Where each pile of any game is drawn."""

from dataclasses import dataclass

from kabal_engine.rules.cards import SUITS, Pile
from kabal_engine.rules.description import Place
from kabal_engine.rules.rows import is_free
from kabal_engine.rules.table import Table

ROW_STEP = 0.5  # each row covers half of the one before


@dataclass(frozen=True)
class Placed:
    kind: str  # stock, waste, cell, foundation, column or row
    number: int  # from 1: which of its kind, or which row
    x: float  # of its left edge, in cards with the gap beside them
    y: float  # of its first card's far edge, likewise
    down: Pile = ()  # the buried card first. Only a column is fanned.
    up: Pile = ()
    place: Place | None = None  # in the rows


def placed(table: Table) -> list[Placed]:
    """Empty places are listed too. The side piles lie in the first line, as players lay them."""
    game, piles = table.game, []
    if "stock" in game.piles:
        down = table.stock[len(table.open_card) :]
        piles.append(Placed("stock", 1, 0, 0, down[::-1], table.open_card))
    if "waste" in game.piles:
        piles.append(Placed("waste", 1, 1, 0, up=table.waste))
    for n in range(max(table.rules.cells, len(table.cells))):
        piles.append(Placed("cell", n + 1, len(piles), 0, up=table.cells[n : n + 1]))
    if "foundations" in game.piles:
        count = max(len(SUITS) * game.decks, len(table.foundations))
        first = max(len(piles), len(table.columns) - count)
        for n in range(count):
            piles.append(Placed("foundation", n + 1, first + n, 0, up=table.foundations[n : n + 1]))
    for n, column in enumerate(table.columns):
        piles.append(Placed("column", n + 1, n, 1, column.down, column.up))
    # The side piles have room beside a single tip, and need a line of their own above several.
    first_y = 1.5 * any(len(row) > 1 for row in game.rows[:1])
    first_x = int(table.rules.open_stock)  # its card is drawn below the stock
    for r, n in game.places:
        cards = (table.rows[r][n],) if table.holds((r, n)) else ()
        down, up = (cards, ()) if game.hides and not is_free(table, (r, n)) else ((), cards)
        x, y = first_x + game.rows[r][n] / 2, first_y + r * ROW_STEP
        piles.append(Placed("row", r + 1, x, y, down, up, (r, n)))
    return piles
