"""A player of any game who knows the usual maxims, never plans, and sees only the face-up cards."""

from collections.abc import Iterator
from random import Random

from kabal_engine.rules.cards import KING, Card, Pile
from kabal_engine.rules.description import Goal, Stock
from kabal_engine.rules.moves import CELL, FOUNDATION, TO_WASTE, Move, Removal, Transfer, Turn
from kabal_engine.rules.play import applied, cards_left, is_won, legal_moves
from kabal_engine.rules.table import Table

# How well a card lies. A move is worth what its card gains, and a turn of the stock is worth 0.
IN_CELL, LOOSE, BUILT, IN_RUN, HOME = -1.0, 0.0, 1.0, 2.0, 4.0
SHOWS_CARD, EMPTIES_COLUMN, NEARS_WANTED_CARD, USES_GAP, IDLE = 1.5, 0.5, 1.5, -1.0, -0.5
UNTANGLES = 0.25
WHIM = 1.0  # the most that chance adds to a move's worth
MOST_IDLE_MOVES, MOST_IDLE_PASSES = 40, 2


def wins(table: Table, chance: Random) -> bool:
    return any(is_won(after) for _, after in plain_play(table, chance))


def plain_play(table: Table, chance: Random) -> Iterator[tuple[Move, Table]]:
    """Each move and the table after it, until the game is won or given up."""
    met, least, idle_moves, idle_passes = {table}, _work_left(table), 0, 0
    while not is_won(table) and idle_moves < MOST_IDLE_MOVES and idle_passes < MOST_IDLE_PASSES:
        liked = sorted(legal_moves(table), key=lambda move: -_liking(table, move, chance))
        tries = ((move, applied(table, move)) for move in liked)
        if not (step := next((step for step in tries if step[1] not in met), None)):
            break
        yield step
        move, table = step
        met.add(table)
        if isinstance(move, Turn) and table.game.stock is Stock.TO_WASTE:
            idle_passes += move is Turn.RECYCLE
            continue
        left = _work_left(table)
        idle_moves = 0 if left < least else idle_moves + 1
        least, idle_passes = min(left, least), 0


def _work_left(table: Table) -> int:
    """A card counts once for being in play, and once more while it waits to be turned."""
    if "foundations" not in table.game.piles:
        return cards_left(table)
    in_columns = sum(2 * len(column.down) + len(column.up) for column in table.columns)
    return in_columns + len(table.cells) + 2 * (len(table.stock) + len(table.waste))


def _liking(table: Table, move: Move, chance: Random) -> float:
    if isinstance(move, Turn):
        return 0
    if isinstance(move, Removal):
        return BUILT + WHIM * chance.random()
    worth = _worth(table, move)
    # A whim changes the order of the moves, but not which of them come before a turn.
    return worth + WHIM * chance.random() * (1 if worth > 0 else -1)


def _worth(table: Table, move: Transfer) -> float:
    card = move.card
    if move.target in (FOUNDATION, TO_WASTE):
        return HOME
    if table.game.goal is Goal.OUTRANK:  # to a gap, which helps only if that uncovers a card
        is_alone = len(table.columns[(table.column_of(card) or 1) - 1].up) == 1
        return -HOME if is_alone else BUILT / 2
    if move.target == CELL or not move.column:
        gain = IN_CELL
    elif parent := table.columns[move.column - 1].uncovered:
        gain = _standing(table, card, parent)
    else:
        gain = BUILT if card.rank == KING else USES_GAP
    if not (source := move.source or table.column_of(card)):
        if card in table.cells:
            return gain - IN_CELL + IDLE
        return gain + SHOWS_CARD if card in table.waste[-1:] else -HOME
    column = table.columns[source - 1]
    under = column.up[: len(column.up) - 1 - column.up[::-1].index(card)]
    is_to_gap = move.column and table.columns[move.column - 1].is_empty
    if under:
        loss = _standing(table, card, under[-1])
        if is_to_gap and not loss and table.game.goal is Goal.FINISH_RUNS:
            return UNTANGLES  # which is what an empty column is for, where there are no cells
        return gain - loss + IDLE + (0 if loss and table.stock else _nearness(table, under))
    if column.down:
        return gain + SHOWS_CARD
    return -HOME if is_to_gap else gain + EMPTIES_COLUMN


def _standing(table: Table, card: Card, parent: Card | None) -> float:
    if not parent or not table.game.builds.fit(card, parent):
        return LOOSE
    return IN_RUN if table.rules.moves_together.fit(card, parent) else BUILT


def _nearness(table: Table, cards: Pile) -> float:
    """The more, the fewer of these cards lie on one that a foundation waits for."""
    if table.game.goal is Goal.BUILD_UP:
        for depth, card in enumerate(reversed(cards)):
            if card and table.foundation_height(card.suit) == card.rank - 1:
                return NEARS_WANTED_CARD * 2 / (2 + depth)
    return 0
