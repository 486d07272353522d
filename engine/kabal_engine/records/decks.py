"""A deck or a stock whose order is known, and the game that is dealt from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kabal_engine.errors import KabalError
from kabal_engine.records.record import Record
from kabal_engine.records.replay import replayed
from kabal_engine.records.tables import piles, under
from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.deals import as_seen, laid_out, other_layings
from kabal_engine.rules.description import Rules
from kabal_engine.rules.problems import Trouble
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules


@dataclass(frozen=True, eq=False)
class KnownDeck:
    """A deck or stock that was shown, or asked for. The same order shown again is another."""

    order: tuple[Card, ...]
    number: int | None = None  # of the deal
    game: str | None = None  # that it is meant for
    is_doubted: bool = False
    plain_wins: int | None = None  # which tell how hard the deal is
    is_line_read: bool = False  # the player has been shown how it is won

    @property
    def is_stock(self) -> bool:
        return len(self.order) < len(DECK)


def cut(order: Sequence[Card], count: int) -> list[Card]:
    return [*order[count:], *order[:count]]


def layings(order: Sequence[Card], rules: Rules) -> Iterator[tuple[Table, Trouble]]:
    """Every deal that the deck can give, however it is cut and dealt, the likeliest first."""
    if len(order) == len(rules.game.pack):
        decks = [cut(way, count) for way in (order, order[::-1]) for count in range(len(order))]
        yield from ((laid_out(deck, rules), Trouble.KNOWN_DEAL) for deck in decks)
        for deck in decks:
            yield from ((table, Trouble.DEALT_OTHERWISE) for table in other_layings(deck, rules))


def agrees(whole: Table, seen: Table) -> bool:
    """Whether each card that `seen` names lies there in `whole` too."""
    return all(
        len(pile) == len(known) and all(b in (None, a) for a, b in zip(pile, known, strict=True))
        for pile, known in zip(piles(whole), piles(seen), strict=True)
    )


def dealt_as(order: Sequence[Card], seen: Table) -> Table | None:
    """The deal of that deck of which `seen` is a part, if there is one."""
    return next((table for table, _ in layings(order, seen.rules) if agrees(table, seen)), None)


def played_from(order: Sequence[Card], record: Record) -> Table | None:
    """The game as it stands with every card named, if it was dealt from that deck."""
    if not (table := dealt_as(order, record.line[0].table)):
        return None
    try:
        for event in record.line:
            table = replayed(under(table, event.table.rules), event.moves)
    except KabalError:
        return None
    return table if agrees(table, record.table) else None


def with_stock(table: Table, order: Sequence[Card]) -> Table | None:
    """None if those cards cannot be its stock."""
    known = replace(table, stock=tuple(order))
    return known if len(order) == len(table.stock) and not broken_rules(known) else None


def without_spoilers(record: Record) -> Table:
    """The table less the hidden cards that only a spread or a deal's number has told."""
    if not record.is_deal_known:
        return record.table
    return as_seen(record.table, record.history.turned)
