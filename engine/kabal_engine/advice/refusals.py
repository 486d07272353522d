"""Why a move is not legal. The rules engine decides whether it is."""

from dataclasses import replace
from itertools import pairwise

from kabal_engine.rules.cards import ACE, Card, Pile
from kabal_engine.rules.description import Goal, Stock, Suits
from kabal_engine.rules.moves import (
    CELL,
    FOUNDATION,
    TO_WASTE,
    Move,
    Removal,
    Transfer,
    Turn,
    removal,
)
from kabal_engine.rules.pairs import SUM, removals
from kabal_engine.rules.play import is_legal, is_won, most_carried, movable_run, outranked
from kabal_engine.rules.rows import covers, is_free
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Refusal, Remark


def with_source(table: Table, move: Move) -> Move:
    """With the card's column where the game needs one and only one fits, and else with none."""
    if not isinstance(move, Transfer):
        return move
    if table.game.decks == 1:
        return replace(move, source=None) if move.source == table.column_of(move.card) else move
    named = [replace(move, source=n) for n in _columns_with(table, move.card)]
    meant = [one for one in named if is_legal(table, one)] or named[:1]
    return meant[0] if len(meant) == 1 and not move.source else move


def conceivable_turn(table: Table) -> Turn:
    """What a player means by turning the stock, whether or not the rules allow it."""
    may_recycle = table.waste and table.rules.has("passes")
    return Turn.RECYCLE if may_recycle and not table.stock else Turn.DRAW


def conceivable_moves(table: Table, card: Card, source: int | None = None) -> list[Move]:
    """Whatever a player might think of doing with a card, legal or not."""
    if table.game.goal is Goal.PAIR_OFF:
        shown = filter(None, (*table.places, *table.waste[-1:], *table.open_card))
        pairs: list[Move] = [removal(card, one) for one in shown if one.rank + card.rank == SUM]
        return [removal(card)] if card.rank == SUM else pairs
    if table.game.goal is Goal.PLAY_OFF:
        return [Transfer(card, TO_WASTE)]
    own = source or table.column_of(card)
    targets: list[int | str] = [FOUNDATION] if table.game.goal is Goal.BUILD_UP else []
    targets += [number for number in range(1, len(table.columns) + 1) if number != own]
    if table.game.has_cells and card not in table.cells:
        targets.append(CELL)
    removals: list[Move] = [removal(card)] if table.game.goal is Goal.OUTRANK else []
    return [*removals, *(Transfer(card, target, source) for target in targets)]


def refusal(table: Table, move: Move) -> Remark | None:
    if is_won(table):
        return Remark(Refusal.GAME_IS_WON)
    if is_legal(table, move):
        return None
    if isinstance(move, Turn):
        return _of_turn(table, move)
    goal = table.game.goal
    if isinstance(move, Removal):
        if goal is Goal.OUTRANK and len(cards := move.by_rank) == 1:
            return why_stuck(table, cards[0]) or Remark(Refusal.NOT_OUTRANKED, cards[0])
        return _of_removal(table, move) if goal is Goal.PAIR_OFF else Remark(Refusal.OTHER_GAME)
    if goal is Goal.PAIR_OFF or (move.target == TO_WASTE) != (goal is Goal.PLAY_OFF):
        return Remark(Refusal.OTHER_GAME)
    return why_stuck(table, move.card, move.source) or _of_target(table, move)


def why_stuck(table: Table, card: Card, source: int | None = None) -> Remark | None:
    """Why the card cannot be picked up at all."""
    columns = [n for n in _columns_with(table, card) if source in (None, n)]
    if source and not columns:
        return Remark(Refusal.NOT_IN_COLUMN, card, column=source)
    if len(columns) > 1:
        return Remark(Refusal.WHICH_COLUMN, card, column=columns[0])
    if columns:
        return _why_no_run(table, card, table.columns[columns[0] - 1].up)
    if card in table.places:
        if is_free(table, table.places[card]):
            return None
        over = [] if table.game.hides else covers(table, table.places[card])
        return Remark(Refusal.COVERED, card, over[0]) if over else Remark(Refusal.NOT_SHOWING, card)
    if card in (*table.cells, *table.waste[-1:], *table.open_card):
        return None
    if card in table.waste and table.waste[-1]:
        return Remark(Refusal.COVERED, card, table.waste[-1])
    if (
        table.game.goal is Goal.BUILD_UP
        and (height := table.foundation_height(card.suit)) >= card.rank
    ):
        if not table.rules.take_back:
            return Remark(Refusal.NO_TAKE_BACK, card)
        return (
            Remark(Refusal.COVERED, card, Card(height, card.suit)) if height > card.rank else None
        )
    return Remark(Refusal.HAS_GONE if card in table.removed else Refusal.NOT_SHOWING, card)


def _why_no_run(table: Table, card: Card, up: Pile) -> Remark | None:
    if card in movable_run(table.rules, up):
        return None
    if table.game.builds is Suits.NEVER and up[-1]:
        return Remark(Refusal.COVERED, card, up[-1])
    for parent, child in pairwise(up[len(up) - 1 - up[::-1].index(card) :]):
        if not (parent and child and table.game.builds.fit(child, parent)):
            break
        if not table.rules.moves_together.fit(child, parent):
            return Remark(Refusal.MIXED_RUN, child, parent)
    return Remark(Refusal.NO_RUN, card)


def _columns_with(table: Table, card: Card) -> list[int]:
    return [n for n, column in enumerate(table.columns, 1) if card in column.up]


def _of_target(table: Table, move: Transfer) -> Remark:
    card, source = move.card, move.source or table.column_of(move.card)
    if move.column:
        return _of_column(table, card, source, move.column)
    if move.target == TO_WASTE:
        if card in table.waste:
            return Remark(Refusal.ALREADY_THERE, card)
        top = next(iter(table.waste[-1:]), None)
        return (
            Remark(Refusal.NOT_NEIGHBOUR, card, top) if top else Remark(Refusal.NOT_SHOWING, card)
        )
    if ("cells" if move.target == CELL else "foundations") not in table.game.piles:
        return Remark(Refusal.OTHER_GAME)
    if table.game.goal is Goal.FINISH_RUNS:
        return Remark(Refusal.WHOLE_RUNS)
    if source and (last := table.columns[source - 1].uncovered) != card:
        return Remark(Refusal.COVERED, card, last) if last else Remark(Refusal.NO_RUN, card)
    if move.target == CELL:
        return Remark(Refusal.ALREADY_THERE if card in table.cells else Refusal.CELLS_FULL, card)
    if card in table.foundations:
        return Remark(Refusal.ALREADY_THERE, card)
    return Remark(Refusal.NOT_DUE, card, Card(table.foundation_height(card.suit) + ACE, card.suit))


def _of_column(table: Table, card: Card, source: int | None, target: int) -> Remark:
    if target > len(table.columns):
        return Remark(Refusal.NO_COLUMN, column=target)
    if target == source:
        return Remark(Refusal.ALREADY_THERE, card)
    column = table.columns[target - 1]
    if parent := column.uncovered:
        if table.game.builds is Suits.NEVER:
            return Remark(Refusal.NO_BUILDING)
        if parent.rank != card.rank + 1:
            return Remark(Refusal.WRONG_RANK, card, parent)
        if not table.game.builds.fit(card, parent):
            return Remark(Refusal.WRONG_COLOUR, card, parent)
    elif not column.is_empty:
        return Remark(Refusal.UNTURNED, column=target)
    elif not table.rules.any_in_gap:
        return Remark(Refusal.ONLY_KING)
    return Remark(Refusal.TOO_LONG, count=most_carried(table, target))


def _of_removal(table: Table, move: Removal) -> Remark:
    cards = move.by_rank
    if sum(card.rank for card in cards) != SUM:
        return Remark(Refusal.NOT_13 if cards[1:] else Refusal.NEEDS_PARTNER, cards[0], cards[-1])
    stuck = [why for card in cards if (why := why_stuck(table, card))]
    if table.rules.covering_pair:  # so its own partner is not what is in the way
        for n, why in enumerate(stuck):
            over = covers(table, table.places[why.card]) if why.card in table.places else []
            stuck[n] = replace(why, other=next((c for c in over if c not in cards), why.other))
        stuck.sort(key=lambda why: why.other in cards)
    return stuck[0] if stuck else Remark(Refusal.TABLE_FIRST)


def _of_turn(table: Table, turn: Turn) -> Remark:
    stock = table.game.stock
    if stock is Stock.NONE or (turn is Turn.RECYCLE and stock is not Stock.TO_WASTE):
        return Remark(Refusal.OTHER_GAME)
    if turn is Turn.RECYCLE and table.stock:
        return Remark(Refusal.STOCK_LEFT)
    if not table.stock and (turn is Turn.DRAW or not table.waste):
        return Remark(Refusal.STOCK_EMPTY)
    if turn is Turn.RECYCLE and table.pass_number == table.rules.passes:
        return Remark(Refusal.NO_PASS)
    for number, column in enumerate(table.columns, 1):
        if column.down and not column.up:
            return Remark(Refusal.UNTURNED, column=number)
    if removable := outranked(table):
        return Remark(Refusal.REMOVE_FIRST, removable[0])
    if table.columns:
        return Remark(Refusal.GAP_AT_DEAL)
    is_table_first = table.rules.table_first and removals(table)[0]
    return Remark(Refusal.TABLE_FIRST if is_table_first else Refusal.MUST_MATCH)
