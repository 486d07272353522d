"""What a record needs to know about a table of any game."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from kabal_engine.observation.observations import (
    ASSUMED_DOWN,
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PASS,
    ASSUMED_READING,
    ASSUMED_STOCK,
)
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.deals import laid_out
from kabal_engine.rules.description import Goal, Rules
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import applied, is_won, legal_moves, movable_run
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Table


def piles(table: Table) -> list[Pile]:
    """Each column, each row, and the waste and stock as one, since turning keeps their order."""
    columns = [column.down + column.up for column in table.columns]
    return [*columns, *table.rows, table.waste + table.stock]


def face_up(table: Table) -> list[Card]:
    """The cards in play that show."""
    in_columns = (card for column in table.columns for card in column.up)
    in_rows = face_up_places(table)
    return list(
        filter(None, (*in_columns, *in_rows, *table.cells, *table.waste[-1:], *table.open_card))
    )


def renamed(table: Table, name: Callable[[Card | None], Card | None]) -> Table:
    """With each card as `name` gives it, but for the foundations. Only some can be unknown."""
    named = table.with_each(name)
    if not table.game.hides:
        named = named.with_places({(r, n): table.rows[r][n] for r, n in named.unseen})
    return replace(
        named,
        cells=tuple(name(card) or card for card in table.cells),
        removed=tuple(name(card) or card for card in table.removed),
    )


def with_talon(table: Table, cards: Pile, cut: int) -> Table:
    return replace(table, waste=cards[:cut], stock=cards[cut:])


def is_fresh(table: Table) -> bool:
    """As dealt, but for turns onto the waste. A count that was guessed says nothing against it."""
    game = table.game
    showing = [len(column.up) for column in laid_out(game.pack, table.rules).columns]
    is_as_dealt = [len(column.up) for column in table.columns] == showing
    is_whole = all(map(table.holds, game.places))
    return (
        is_as_dealt
        and is_whole
        and not (table.foundations or table.cells or (table.removed and table.columns))
    )


def is_as_good_as_won(table: Table) -> bool:
    """Whether only moves that need no thought are left. A win that takes a plan is not enough."""
    if any(column.down for column in table.columns) or table.unseen:
        return False
    if "foundations" not in table.game.piles:
        return _any_moves_win(table, set())
    if table.game.goal is Goal.FINISH_RUNS:
        # The card that a king's run needs next can then always be lifted from another column.
        are_runs = all(movable_run(table.rules, one.up) == one.up for one in table.columns)
        return are_runs and not table.stock
    # The lowest card left can always go up, if none is out of reach or under a higher one.
    is_open = table.rules.draw == 1 and table.rules.passes is None
    is_out_of_reach = not is_open and bool(table.stock or table.waste[1:])
    pairs = (pair for column in table.columns for pair in pairwise(column.up))
    is_ordered = table.game.shows_only_runs or all(a and b and a.rank >= b.rank for a, b in pairs)
    return is_ordered and not is_out_of_reach


def _any_moves_win(table: Table, winning: set[object]) -> bool:
    """Whichever are chosen, and with no turn of the stock. `winning` saves going a way twice."""
    key = table.columns, table.rows, table.waste[-1:], table.stock
    if is_won(table) or key in winning:
        return True
    # To move a card to a gap takes a plan.
    moves = (
        m for m in legal_moves(table) if not isinstance(m, Turn) and not getattr(m, "column", 0)
    )
    after = [applied(table, move) for move in moves]
    if wins := bool(after) and all(_any_moves_win(one, winning) for one in after):
        winning.add(key)
    return wins


def tidied(table: Table) -> Table:
    """Without the assumptions that no longer make a difference."""
    talon = table.waste + table.stock

    def matters(name: str) -> bool:
        if name.startswith(ASSUMED_DOWN):
            return any(column.down for column in table.columns)
        if name == ASSUMED_ORDER:
            return len(talon) > 1 and table.rules.has("passes")
        if name in (ASSUMED_STOCK, ASSUMED_IN_HAND, ASSUMED_PASS):
            return bool(talon)
        return name != ASSUMED_READING

    assumed = tuple(filter(matters, table.assumed))
    return replace(table, assumed=assumed, is_one_look=False, is_game_assumed=False)


def under(table: Table, rules: Rules) -> Table:
    """By other rules, which may allow fewer passes than it has had."""
    number = min(table.pass_number, rules.passes or table.pass_number)
    return replace(table, rules=rules, pass_number=number)
