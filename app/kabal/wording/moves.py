"""Moves as instructions."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from kabal.wording.language import words
from kabal.wording.phrases import card_name, listed
from kabal_engine.cards import ACE, Card
from kabal_engine.games import AnyTable, game_of, unchecked
from kabal_engine.klondike import position as klondike
from kabal_engine.klondike.moves import Shift, column_of
from kabal_engine.pyramid.moves import Removal
from kabal_engine.turns import Turn


def instructions(table: AnyTable, moves: Sequence[Any]) -> Iterator[str]:
    """One for each move, but for a run of turns, which is one."""
    return (text for text, _, _ in steps(table, moves))


def steps(table: AnyTable, moves: Sequence[Any]) -> Iterator[tuple[str, list[Any], AnyTable]]:
    """Each instruction, with its moves and the table that they are made on."""
    game = game_of(table)
    table = unchecked(table)
    for is_turning, run in groupby(moves, lambda move: isinstance(move, Turn)):
        for made in [list(run)] if is_turning else ([move] for move in run):
            before = table
            for move in made:
                table = game.play(table, move)
            if is_turning:
                yield _turns(before, made, table), made, before
            else:
                word = _removal if isinstance(move, Removal) else _shift
                yield word(before, move), made, before


def _turns(before: Any, turns: list[Turn], after: AnyTable) -> str:
    if turns == [Turn.RECYCLE]:
        return words("moves.recycle")
    shown, is_renewed = after.waste[-1] if after.waste else None, turns[0] is Turn.RECYCLE
    if turns[is_renewed:] == [Turn.DRAW] and not shown:
        text = words(f"moves.draw_{len(after.waste) - len(before.waste) * (not is_renewed)}")
    else:
        card = card_name(shown) if shown else words("moves.new_card")
        text = words("moves.round_until" if Turn.RECYCLE in turns[1:] else "moves.until", card=card)
    return words("moves.then", first=words("moves.recycle"), second=text) if is_renewed else text


def _removal(table: AnyTable, move: Removal) -> str:
    def name(card: Card) -> str:
        text = card_name(card)
        return words("moves.from_waste", card=text) if card in table.waste else text

    cards = sorted(move.cards, key=lambda card: (card not in table.waste, card.rank))
    return words("moves.remove", cards=listed(map(name, cards)))


def _shift(table: AnyTable, move: Shift) -> str:
    assert isinstance(table, klondike.Table)
    card, source = move.card, column_of(table, move.card)
    if source:
        origin = "from_column" if table.columns[source - 1].uncovered == card else "run_from_column"
    else:
        origin = "from_waste" if card in table.waste else "from_foundation"
    if move.column is None:
        target = words("moves.to_foundation" if card.rank > ACE else "moves.to_new_foundation")
    elif parent := table.columns[move.column - 1].uncovered:
        target = words("moves.onto", card=card_name(parent), column=move.column)
    else:
        target = words("moves.to_empty", column=move.column)
    what = words(f"moves.{origin}", card=card_name(card), column=source)
    return words("moves.move", what=what, target=target)
