"""Rows in which each card is covered by the next row's, as in a pyramid."""

from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Place
from kabal_engine.rules.table import Table


def covers(table: Table, place: Place) -> list[Card]:
    """The known cards that lie right on that place."""
    return [card for r, n in table.game.over[place] if (card := table.rows[r][n])]


def is_free(table: Table, place: Place) -> bool:
    return not any(map(table.holds, table.game.over[place]))


def free_cards(table: Table) -> list[Card]:
    return [card for card, place in table.places.items() if is_free(table, place)]


def face_up_places(table: Table) -> dict[Card, Place]:
    hides = table.game.hides
    return {card: at for card, at in table.places.items() if not hides or is_free(table, at)}


def unturned(table: Table) -> list[Place]:
    """The places of the unknown cards that have come free."""
    return sorted(place for place in table.unseen if is_free(table, place))


def without(table: Table, cards: frozenset[Card]) -> tuple[tuple[Card | None, ...], ...]:
    return tuple(tuple(None if card in cards else card for card in row) for row in table.rows)
