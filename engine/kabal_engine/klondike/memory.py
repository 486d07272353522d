"""What carries over between two Klondike tables of one game."""

from dataclasses import replace

from kabal_engine.cards import DECK, Card, Pile
from kabal_engine.description import Suits
from kabal_engine.following import talon
from kabal_engine.klondike import COLUMNS
from kabal_engine.observing import ASSUMED_DOWN, ASSUMED_ORDER
from kabal_engine.table import Column, Table


def is_fresh(table: Table) -> bool:
    return not table.foundations and all(len(column.up) == 1 for column in table.columns)


def is_as_good_as_won(table: Table) -> bool:
    """The lowest card left can always go up, if nothing is face down or out of reach."""
    is_open = table.rules.draw == 1 and table.rules.passes is None
    has_talon = len(table.stock + table.waste) > 1 or bool(table.stock)
    return not any(column.down for column in table.columns) and (is_open or not has_talon)


def in_hindsight(table: Table, later: Table) -> Table:
    """`table` with the hidden cards that `later`, one step on, names."""
    columns = []
    for column, then in zip(table.columns, later.columns, strict=True):
        cards = column.down + column.up
        known = (then.down + then.up + (None,) * len(cards))[: len(cards)]
        count = len(column.down)
        down = tuple(new or old for old, new in zip(column.down, known, strict=False))
        up = tuple(old or new for old, new in zip(column.up, known[count:], strict=True))
        columns.append(Column(down, up))
    whole: Table = talon.in_hindsight(replace(table, columns=tuple(columns)), later)
    return whole


def corrected(table: Table, place: str, value: Card | int) -> Table | None:
    """At "down:N" a count, at "column:N" its last unknown card, or at "foundation:S" a card."""
    kind, _, which = place.partition(":")
    columns, foundations = list(table.columns), table.foundations
    n = next((n for n in range(COLUMNS) if which == str(n + 1)), None)
    if kind == "foundation" and isinstance(value, Card):
        foundations = (*(top for top in foundations if top.suit not in (which, value.suit)), value)
    elif n is None:
        return None
    elif kind == "down" and isinstance(value, int) and value in range(COLUMNS):
        down = ((None,) * value + columns[n].down)[len(columns[n].down) :]
        columns[n] = Column(down, columns[n].up)
    elif kind == "column" and isinstance(value, Card) and not columns[n].up:
        columns[n] = Column(columns[n].down[:-1], (value,))
    elif kind == "column" and isinstance(value, Card) and None in (up := columns[n].up):
        at = talon.last_unknown(up)
        columns[n] = Column(columns[n].down, (*up[:at], value, *up[at + 1 :]))
    else:
        return None
    assumed = tuple(name for name in table.assumed if name != place)
    table = replace(table, columns=tuple(columns), foundations=foundations, assumed=assumed)
    return replace(merged(table, table), assumed=assumed)


def merged(memory: Table, seen: Table) -> Table:
    """The table of one look, with as much of `memory` as still fits it."""
    suits = {card.suit for card in seen.foundations}
    showing = {*seen.waste[-1:], *(card for column in seen.columns for card in column.up)}
    foundations = seen.foundations + tuple(
        top
        for top in memory.foundations
        if top.suit not in suits
        and not any(card and card.suit == top.suit and card.rank <= top.rank for card in showing)
    )
    placed = showing | {Card(n + 1, top.suit) for top in foundations for n in range(top.rank)}
    pairs = list(zip(memory.columns, seen.columns, strict=True))
    columns = [_merged_column(old, new, placed) for old, new in pairs]
    placed |= {card for column in columns for card in column.down + column.up}
    placed -= {None, *seen.waste[-1:]}

    room = len(DECK) - sum(top.rank for top in foundations)
    room -= sum(len(column.down + column.up) for column in columns)
    cards = [card for card in memory.waste + memory.stock if card not in placed]
    cut = sum(card not in placed for card in memory.waste)
    if uncovered := seen.waste[-1:]:
        if uncovered[0] not in cards:
            cards.insert(cut, uncovered[0])
        cut = cards.index(uncovered[0]) + 1
    while len(cards) > room and None in cards[cut:]:
        del cards[talon.last_unknown(cards)]
    while len(cards) > room and None in cards:
        cards.remove(None)
        cut -= 1
    cards += [None] * (room - len(cards))
    guessed = [
        f"{ASSUMED_DOWN}{n + 1}"
        for n in range(COLUMNS)
        if columns[n].down and columns[n].up[:1] != memory.columns[n].up[:1]
    ]
    table = replace(memory, columns=tuple(columns), foundations=foundations)
    whole: Table = talon.with_talon(table, cards, cut, *guessed, *[ASSUMED_ORDER] * (None in cards))
    return whole


def _merged_column(old: Column, new: Column, placed: set[Card | None]) -> Column:
    def kept(pile: Pile) -> Pile:
        return tuple(None if card in placed else card for card in pile)

    first = new.up[0] if new.up else None
    if not first:
        return Column(kept(old.down)[: len(new.down)], new.up)
    if old.up[:1] == (first,):
        return Column(kept(old.down), new.up)
    start = old.up[0] if old.up else None
    steps = start.rank - first.rank if start else 0
    if start and start not in placed and steps > 0 and Suits.ALTERNATE.fit(first, start, steps):
        # The run is squared up, and only its end shows.
        under = (kept(old.up) + (None,) * steps)[:steps]
        return Column(kept(old.down), under + new.up)
    return Column(kept(old.down)[: min(len(new.down), max(len(old.down) - 1, 0))], new.up)
