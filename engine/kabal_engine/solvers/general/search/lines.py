"""From the search's steps to moves. Each is played through the plain rules."""

from collections.abc import Iterator

from kabal_engine.rules import moves
from kabal_engine.rules.cards import KING, Card
from kabal_engine.rules.description import Goal
from kabal_engine.rules.moves import Move, Transfer, removal
from kabal_engine.rules.play import is_legal, is_won, next_turn, play
from kabal_engine.rules.stock_memory import waits_for_card
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Line
from kabal_engine.solvers.general.search.packed import CELL, HOME, NONE, TABLE, Packed
from kabal_engine.solvers.general.search.steps import ONCE
from kabal_engine.solvers.general.search.tree import Tree


def line_to(packed: Packed, tree: Tree, index: int) -> Line:
    """It ends early if a king that goes on the way shows an unknown card."""
    table, line = packed.table, list[Move]()
    steps = _path(tree, index)
    while not waits_for_card(table):
        talon = filter(None, (*table.waste[-1:], *table.open_card))
        kings = [card for card in talon if card.rank == KING and packed.layout["drops_kings"]]
        wanted = _move(packed, table, *steps[-1]) if steps else None
        if kings and (steps or not is_won(table)):
            move: Move | None = removal(kings[0])
        elif not steps:
            break
        elif wanted and is_legal(table, wanted):
            move, steps = wanted, steps[:-1]
        else:
            move, steps = next_turn(table), steps[:-1] if steps[-1] == (NONE, ONCE) else steps
        assert move
        table = play(table, move)
        line.append(move)
    return tuple(line)


def _path(tree: Tree, index: int) -> list[tuple[int, int]]:
    """The last step first."""
    steps = []
    while (node := tree.nodes[index])["parent"]:
        steps.append((int(node["card"]), int(node["other"])))
        index = node["parent"]
    return steps


def _move(packed: Packed, table: Table, number: int, other: int) -> Move | None:
    if number == NONE:
        return None
    card, goal = packed.cards[number], table.game.goal
    if goal is Goal.PAIR_OFF:
        return removal(card, packed.cards[other]) if other < TABLE else removal(card)
    source = next(_columns_with(table, card)) if table.game.decks > 1 else None
    if other < TABLE:
        return Transfer(card, next(_columns_with(table, packed.cards[other]), 0), source)
    if other < CELL:
        gaps = (n for n, column in enumerate(table.columns, 1) if column.is_empty)
        return Transfer(card, other - TABLE + 1 if packed.layout["deals"] else next(gaps), source)
    if other in (CELL, HOME):
        return Transfer(card, moves.CELL if other == CELL else moves.FOUNDATION, source)
    return Transfer(card, moves.TO_WASTE) if goal is Goal.PLAY_OFF else removal(card)


def _columns_with(table: Table, card: Card) -> Iterator[int]:
    """That very card, and not its double."""
    for number, column in enumerate(table.columns, 1):
        if any(one is card or (table.game.decks == 1 and one == card) for one in column.up):
            yield number
