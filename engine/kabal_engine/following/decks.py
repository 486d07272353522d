"""A deck or a stock whose order was read from a spread, and the game that is dealt from it."""

from collections.abc import Sequence
from typing import Any

from kabal_engine.cards import Card
from kabal_engine.following.matching import Matcher
from kabal_engine.following.record import Record
from kabal_engine.legacy import game_of, unchecked
from kabal_engine.problems import Problem, Trouble

DEALT_AS_SHOWN = 0.55  # the share of the face-up cards that must be in place: play may have begun


def face_up(table: Any) -> frozenset[Card]:
    matcher = game_of(table).sense.matcher
    return frozenset(matcher.named(table) - matcher.hidden(table))


def without_spoilers(record: Record) -> Any:
    """The position less the hidden cards that only a spread has shown."""
    position, matcher = record.position, record.game.sense.matcher
    if not record.is_deck_known:
        return position
    turned = {card for event in record.events for card in event.position.waste}
    unseen = matcher.hidden(position) - turned
    return matcher.renamed(position, lambda card: None if card in unseen else card)


def cut(order: Sequence[Card], count: int) -> list[Card]:
    return [*order[count:], *order[:count]]


def recognised(order: Sequence[Card], rules: Any, matcher: Matcher) -> tuple[Any, Problem]:
    """The deal that the matcher's look shows, however the deck was cut and dealt, or None."""
    game = game_of(rules)
    decks = [cut(way, count) for way in (order, order[::-1]) for count in range(len(order))]
    deals = [(game.laid_out(deck, rules), Trouble.KNOWN_DEAL) for deck in decks]
    deals += [
        (t, Trouble.DEALT_OTHERWISE) for deck in decks for t in game.other_layings(deck, rules)
    ]

    def in_place(deal: tuple[Any, Trouble]) -> int:
        return sum(read == card for read, card in matcher.fit(deal[0]).pairs)

    table, kind = best = max(deals, key=in_place)
    if in_place(best) < DEALT_AS_SHOWN * len(face_up(table)):
        return None, Problem(Trouble.OTHER_DECK)
    return table, Problem(kind)


def with_stock(table: Any, order: Sequence[Card]) -> Any:
    """`table` with that stock, or None if those cannot be its stock."""
    if len(order) != len(table.stock):
        return None
    known = unchecked(table, stock=tuple(order))
    return None if game_of(table).broken_rules(known) else known
