"""Hints from the advice that players know.

They cannot go round in circles, even when asked afresh after each move. Every hint is the shortest
way to something that is never undone: a card turned up, a card out of the waste, or a card on a
foundation for good. Other cards go to a foundation only when there is no such way.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import tee

from kabal_engine.cards import SUITS, Card
from kabal_engine.klondike.moves import (
    Move,
    Shift,
    Turn,
    is_won,
    legal_moves,
    next_turn,
    openings,
    play,
    shifted,
)
from kabal_engine.klondike.position import Position, Table, builds_on

MOST_PREPARING_MOVES = 4

Way = tuple[tuple[Shift, ...], Table]  # moves that prepare something, and the table after them


class Reason(Enum):
    WON = auto()
    TURN_UP = auto()
    SAFE = auto()
    UNCOVERS = auto()
    UNCOVERS_MOST = auto()
    FROM_WASTE = auto()
    BUILDS_FOUNDATION = auto()
    NEW_CARD = auto()
    KNOWN_CARD = auto()
    STUCK = auto()


@dataclass(frozen=True)
class Advice:
    reason: Reason  # why the last of the moves is made; any before it prepare it
    moves: tuple[Move, ...] = ()
    turn_up: tuple[int, ...] = ()


def advise(position: Position) -> Advice:
    if is_won(position):
        return Advice(Reason.WON)
    waiting = [n for n, c in enumerate(position.columns, 1) if not (c.is_empty or c.uncovered)]
    if waiting:
        return Advice(Reason.TURN_UP, turn_up=tuple(waiting))
    table = Table(**vars(position))
    for move in _shifts(table):
        if move.column is None and _is_safe(table, move.card):
            return Advice(Reason.SAFE, (move,))
    ways, ways_again = tee(_ways(table))
    if advice := _progress(ways):
        return advice
    prepared = list(ways_again)
    return _to_foundation(table, prepared) or _turning(table, prepared) or Advice(Reason.STUCK)


def _shifts(table: Table) -> list[Shift]:
    return [move for move in legal_moves(table) if isinstance(move, Shift)]


def _is_safe(table: Table, card: Card) -> bool:
    """Whether no card could still need `card` to lie on.

    Its children are up already. With take-back, so are theirs, or a child might have to come down.
    """
    for suit in SUITS:
        other_colour = Card(card.rank, suit).is_red != card.is_red
        needed = card.rank - 1 if other_colour else (card.rank - 2) * table.rules.take_back
        if card.rank > 2 and table.foundation_height(suit) < needed:
            return False
    return True


def _cards_hidden_under(table: Table, card: Card) -> int:
    """How many cards wait to be seen under `card`, if moving it shows the first of them."""
    for column in table.columns:
        if card in column.up:
            place = column.up.index(card)
            return 0 if place and column.up[place - 1] else place + len(column.down)
    return 0


def _ways(table: Table) -> Iterator[Way]:
    """What a few moves reach without showing a card or using the waste, nearest first."""
    ways: list[Way] = [((), table)]
    reached = {frozenset(table.columns)}
    for moves, here in ways:
        yield moves, here
        if len(moves) == MOST_PREPARING_MOVES:
            continue
        for move in _shifts(here):
            for_good = move.card in here.foundations and _is_safe(here, move.card)
            if for_good or move.card in here.waste or _cards_hidden_under(here, move.card):
                continue
            after = shifted(here, move)
            if frozenset(after.columns) not in reached:
                reached.add(frozenset(after.columns))
                ways.append(((*moves, move), after))


def _progress(ways: Iterator[Way]) -> Advice | None:
    """The shortest way to turn up a card or to play from the waste."""
    for moves, here in ways:
        shifts = _shifts(here)
        hidden = {move: _cards_hidden_under(here, move.card) for move in shifts}
        if any(hidden.values()):
            best = max(shifts, key=lambda move: (hidden[move], _keeps_options(here, move)))
            beats_another = any(0 < count < hidden[best] for count in hidden.values())
            return Advice(
                Reason.UNCOVERS_MOST if beats_another else Reason.UNCOVERS, (*moves, best)
            )
        if from_waste := [move for move in shifts if move.card in here.waste]:
            best = max(from_waste, key=lambda move: _keeps_options(here, move))
            return Advice(Reason.FROM_WASTE, (*moves, best))
    return None


def _keeps_options(table: Table, move: Shift) -> bool:
    """A card belongs in a column while a run waits to be put on it, and otherwise goes up."""
    leaders = [column.up[0] for column in table.columns if column.down and column.up]
    is_wanted = any(leader and builds_on(leader, move.card) for leader in leaders)
    return is_wanted == (move.column is not None)


def _to_foundation(table: Table, ways: list[Way]) -> Advice | None:
    for moves, here in ways:
        if any(move.column is None or move.card in table.foundations for move in moves):
            continue
        if ups := [move for move in _shifts(here) if move.column is None]:
            lowest = min(ups, key=lambda move: move.card.rank)
            return Advice(Reason.BUILDS_FOUNDATION, (*moves, lowest))
    return None


def _turning(table: Table, ways: list[Way]) -> Advice | None:
    """Turn until a card shows that is new or can be played, if one ever does."""
    playable = {card for _, here in ways for card in openings(here)}
    turns: list[Turn] = []
    first_new = None
    waste_sizes = {len(table.waste)}
    while turn := next_turn(table):
        turns.append(turn)
        if first_new is None and turn is Turn.DRAW and None in table.stock[: table.rules.draw]:
            first_new = len(turns)
        table = play(table, turn)
        if len(table.waste) in waste_sizes:
            break
        waste_sizes.add(len(table.waste))
        for card in table.waste[-1:]:
            if card is None or card in playable:
                reason = Reason.NEW_CARD if first_new else Reason.KNOWN_CARD
                return Advice(reason, tuple(turns[:first_new]))
    return None
