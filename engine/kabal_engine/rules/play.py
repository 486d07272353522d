"""The rules engine: which moves there are in any game, and what they do."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from kabal_engine.errors import KabalError
from kabal_engine.rules.cards import KING, SUITS, Card, Pile
from kabal_engine.rules.description import Goal, Rules, Stock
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
from kabal_engine.rules.pairs import removals
from kabal_engine.rules.rows import free_cards, without
from kabal_engine.rules.table import Column, Table


def cards_left(table: Table) -> int:
    """How many must still go up, or off the table, for the game to be won."""
    game = table.game
    if "foundations" in game.piles:
        return len(game.pack) - sum(card.rank for card in table.foundations)
    if game.goal is Goal.OUTRANK:
        return len(table.in_play) - len(SUITS)
    return len(table.in_play) - len(table.stock) - len(table.waste)


def is_won(table: Table) -> bool:
    return cards_left(table) <= 0 and not (table.game.goal is Goal.OUTRANK and table.stock)


def legal_moves(table: Table) -> Iterator[Move]:
    """A turn of the stock comes last."""
    if table.game.goal is Goal.PAIR_OFF:
        in_rows, matches = removals(table)
        yield from in_rows
        if in_rows and table.rules.table_first:
            return
        yield from matches
        # Only the waste's card stops the turning. An open stock's is turned onto it first.
        if table.rules.must_match and any(
            table.waste[-1] in m.cards for m in matches if table.waste
        ):
            return
    else:
        yield from map(removal, outranked(table))
        yield from transfers(table)
    if turn := next_turn(table):
        yield turn


def is_legal(table: Table, move: Move) -> bool:
    # Long lines are replayed through here, so the other cards' moves are not worked out.
    if isinstance(move, Removal) or table.rules.table_first or table.rules.must_match:
        return move in legal_moves(table)
    if isinstance(move, Transfer):
        return move in transfers(table, move.card)
    return move is next_turn(table)


def outranks(card: Card, other: Card) -> bool:
    """With aces high."""
    return card.suit == other.suit and (card.rank - 2) % KING > (other.rank - 2) % KING


def outranked(table: Table) -> list[Card]:
    """The cards that can be removed for that reason."""
    if table.game.goal is not Goal.OUTRANK:
        return []
    uncovered = [card for column in table.columns if (card := column.uncovered)]
    return [card for card in uncovered if any(outranks(other, card) for other in uncovered)]


def are_neighbours(rules: Rules, card: Card, other: Card) -> bool:
    return abs(card.rank - other.rank) in ((1, KING - 1) if rules.wrap else (1,))


def play(table: Table, move: Move) -> Table:
    """The table after `move`. An unknown card that it uncovers waits to be turned up."""
    if not is_legal(table, move):
        raise KabalError("{move} is not a legal move here.", move=str(move))
    return applied(table, move)


def next_turn(table: Table) -> Turn | None:
    """What can be done with the stock, if no removal has the right of way."""
    rules = table.rules
    if table.stock:
        return Turn.DRAW if table.game.stock is Stock.TO_WASTE or _may_deal(table) else None
    has_pass = rules.passes is None or table.pass_number < rules.passes
    return Turn.RECYCLE if table.waste and has_pass else None


def _may_deal(table: Table) -> bool:
    cannot_fill = len(table.in_play) - len(table.stock) < len(table.columns)
    gaps_may_stay = cannot_fill or table.rules.deal_on_empty
    is_ready = all(one.up or (one.is_empty and gaps_may_stay) for one in table.columns)
    return is_ready and not outranked(table)


def movable_run(rules: Rules, up: Pile) -> Pile:
    """The end of a column's face-up cards that moves as one."""
    if rules.game.shows_only_runs or rules.game.lifts_any:
        return up  # even where some of it is hidden
    start, fit = len(up) - 1, rules.moves_together.fit
    while start > 0 and (card := up[start]) and (parent := up[start - 1]) and fit(card, parent):
        start -= 1
    return up[start:]


def most_carried(table: Table, target: int) -> int:
    """How long a run can go to that column."""
    if not table.game.has_cells:
        return len(table.game.pack)
    gaps = sum(column.is_empty for n, column in enumerate(table.columns, 1) if n != target)
    return (table.rules.cells - len(table.cells) + 1) << gaps


def transfers(table: Table, only: Card | None = None) -> Iterator[Transfer]:
    """The legal ones, or those of one card."""
    game, rules = table.game, table.rules
    if game.goal is Goal.PLAY_OFF:
        free = [*free_cards(table), *(column.uncovered for column in table.columns)]
        for card, top in product(filter(None, free), filter(None, table.waste[-1:])):
            if only in (None, card) and are_neighbours(rules, card, top):
                yield Transfer(card, TO_WASTE)
    for card, length, column in _in_reach(table, only):
        source = column if game.decks > 1 else None
        may_go_up = length == 1 and game.goal is Goal.BUILD_UP
        if may_go_up and table.foundation_height(card.suit) == card.rank - 1:
            yield Transfer(card, FOUNDATION, source)
        for target, pile in enumerate(table.columns, 1):
            if parent := pile.uncovered:
                fits = game.builds.fit(card, parent)
            else:
                may_fill = game.fills_gaps and (rules.any_in_gap or card.rank == KING)
                fits = pile.is_empty and may_fill
            if fits and target != column and length <= most_carried(table, target):
                yield Transfer(card, target, source)
        if length == 1 and column and len(table.cells) < rules.cells:
            yield Transfer(card, CELL, source)


def _in_reach(table: Table, only: Card | None) -> Iterator[tuple[Card, int, int | None]]:
    """Each card that can be picked up, how many cards that lifts, and the column that it is in."""
    for number, column in enumerate(table.columns, 1):
        if only and not column.shows(only):
            continue
        run = movable_run(table.rules, column.up)
        for n, card in enumerate(run):
            if card and (not only or card == only):
                yield card, len(run) - n, number
    taken_back = table.foundations if table.rules.take_back else ()
    for card in (*table.waste[-1:], *table.cells, *taken_back):
        if card and (not only or card == only):
            yield card, 1, None


def applied(table: Table, move: Move) -> Table:
    """`play`, with no question of whether the move is legal."""
    if isinstance(move, Removal):

        def kept(pile: Pile) -> Pile:
            return tuple(card for card in pile if card not in move.cards)

        return table.moved(
            columns=tuple(Column(one.down, kept(one.up)).turned_up() for one in table.columns),
            rows=without(table, move.cards),
            stock=kept(table.open_card) + table.stock[len(table.open_card) :],
            waste=kept(table.waste),
            removed=table.removed + move.by_rank,
        )
    if isinstance(move, Transfer):
        return settled(_transferred(table, move))
    if move is Turn.RECYCLE:
        return table.moved(stock=table.waste, waste=(), pass_number=table.pass_number + 1)
    if table.game.stock is Stock.TO_WASTE:
        count = table.rules.draw
        return table.moved(stock=table.stock[count:], waste=table.waste + table.stock[:count])
    dealt = (Column(c.down, c.up + table.stock[n : n + 1]) for n, c in enumerate(table.columns))
    return settled(replace(table, columns=tuple(dealt), stock=table.stock[len(table.columns) :]))


def _transferred(table: Table, move: Transfer) -> Table:
    card, columns, cells, waste = move.card, list(table.columns), table.cells, table.waste
    foundations = table.foundations
    run: Pile = (card,)
    if source := move.source or table.column_of(card):
        down, up = columns[source - 1].down, columns[source - 1].up
        start = len(up) - 1 - up[::-1].index(card)  # its double may lie further in
        columns[source - 1], run = Column(down, up[:start]).turned_up(), up[start:]
    elif table.rows:
        table = table.moved(rows=without(table, frozenset([card])))
    elif card in cells:
        cells = tuple(other for other in cells if other != card)
    elif card in waste[-1:]:
        waste = waste[:-1]
    else:
        foundations = _with_height(foundations, card.suit, card.rank - 1)
    if target := move.column:
        columns[target - 1] = Column(columns[target - 1].down, columns[target - 1].up + run)
    elif move.target == CELL:
        cells += (card,)
    elif move.target == TO_WASTE:
        waste += (card,)
    else:
        foundations = _with_height(foundations, card.suit, card.rank)
    return table.moved(columns=tuple(columns), cells=cells, foundations=foundations, waste=waste)


def _with_height(foundations: tuple[Card, ...], suit: str, height: int) -> tuple[Card, ...]:
    highest = {card.suit: card for card in foundations}
    return tuple(filter(None, (highest | {suit: Card(height, suit) if height else None}).values()))


def settled(table: Table) -> Table:
    """With its finished runs taken away, which is no move."""
    if table.game.goal is Goal.FINISH_RUNS:
        for number, column in enumerate(table.columns, 1):
            run = movable_run(table.rules, column.up) if len(column.up) >= KING else ()
            if len(run) == KING and run[0]:
                rest = Column(column.down, column.up[:-KING]).turned_up()
                table = replace(table, foundations=(*table.foundations, run[0]))
                table = table.with_column(number, rest)
    return table
