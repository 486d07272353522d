"""Moves as instructions."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from kabal.wording.phrases import card_name, listed
from kabal_engine.cards import Card
from kabal_engine.games import AnyTable, game_of
from kabal_engine.klondike import position as klondike
from kabal_engine.klondike.moves import Shift, column_of
from kabal_engine.pyramid.moves import Removal
from kabal_engine.turns import Turn

PACKETS = ("a card", "two cards", "three cards")


def instructions(table: AnyTable, moves: Sequence[Any]) -> Iterator[str]:
    """One for each move, but for a run of turns, which is one."""
    game = game_of(table)
    table = game.table(**vars(table))
    for is_turning, run in groupby(moves, lambda move: isinstance(move, Turn)):
        if is_turning:
            text, table = _turns(table, list(run))
            yield text
        for move in () if is_turning else run:
            yield _removal(table, move) if isinstance(move, Removal) else _shift(table, move)
            table = game.play(table, move)


def _turns(table: Any, turns: list[Turn]) -> tuple[str, AnyTable]:
    packet, play = "", game_of(table).play
    for turn in turns:
        packet = PACKETS[min(getattr(table.rules, "draw", 1), len(table.stock)) - 1]
        table = play(table, turn)
    if turns == [Turn.RECYCLE]:
        return "turn the waste over", table
    first = "turn the waste over, then " if turns[0] is Turn.RECYCLE else ""
    shown = table.waste[-1] if table.waste else None
    if turns.count(Turn.DRAW) == 1 and Turn.RECYCLE not in turns[1:] and not shown:
        return f"{first}turn {packet} from the stock", table
    over = ", and the waste over when it runs out," if Turn.RECYCLE in turns[1:] else ""
    card = card_name(shown) if shown else "a new card"
    return f"{first}turn the stock{over} until {card} shows", table


def _removal(table: AnyTable, move: Removal) -> str:
    def name(card: Card) -> str:
        return card_name(card) + " from the waste" * (card in table.waste)

    cards = sorted(move.cards, key=lambda card: (card not in table.waste, card.rank))
    return f"remove {listed(map(name, cards))}"


def _shift(table: AnyTable, move: Shift) -> str:
    assert isinstance(table, klondike.Table)
    card, source = move.card, column_of(table, move.card)
    if source:
        run = "" if table.columns[source - 1].uncovered == card else " and what lies on it"
        origin = f"{run} from column {source}"
    else:
        origin = " from the waste" if card in table.waste else " from its foundation"
    if move.column is None:
        target = "to its foundation" if card.rank > 1 else "to a new foundation"
    elif parent := table.columns[move.column - 1].uncovered:
        target = f"onto {card_name(parent)} in column {move.column}"
    else:
        target = f"to the empty column {move.column}"
    return f"move {card_name(card)}{origin} {target}"
