"""What the player says is there, put into a table."""

from dataclasses import replace
from typing import Any

from kabal_engine.cards import Card
from kabal_engine.errors import KabalError
from kabal_engine.following.matching import swapping
from kabal_engine.following.talon import with_talon
from kabal_engine.legacy import game_of, unchecked
from kabal_engine.observing import ASSUMED_IN_HAND, ASSUMED_PASS, ASSUMED_STOCK


def corrected(position: Any, place: str, value: Card | int) -> tuple[Any, tuple[Card, ...]]:
    """The table, which may break the rules, and any two names that have changed places.

    `place` is a card that was misread, "waste" for its unknown uncovered card, "stock" for how many
    it holds, "pass", or one of the game's own.
    """
    game = game_of(position)
    table, matcher = unchecked(position), game.sense.matcher

    def knowing(*names: str) -> Any:
        return replace(table, assumed=tuple(one for one in table.assumed if one not in names))

    if place == "pass" and isinstance(value, int):
        return replace(knowing(ASSUMED_PASS), pass_number=value), ()
    cards = table.waste + table.stock
    if place == "stock" and isinstance(value, int):
        return _restocked(knowing(ASSUMED_STOCK, ASSUMED_IN_HAND), value), ()
    if isinstance(value, Card):
        misread = next((card for card in matcher.named(table) if str(card) == place), None)
        if misread:
            swap = (misread, value) * (misread != value)
            return matcher.renamed(table, swapping(misread, value)), swap
        hidden = matcher.hidden(table) & {value}
        table = matcher.renamed(table, lambda card: None if card in hidden else card)
        if place == "waste" and None in cards[: len(table.waste)][-1:]:
            return replace(table, waste=(*table.waste[:-1], value)), ()
    if found := game.sense.corrected(table, place, value):
        return found, ()
    raise KabalError(f"{place[:20]!r} is nothing that can be put right to {value}.")


def _restocked(table: Any, count: int) -> Any:
    """The uncovered waste card stays so, and unknown cards make up the difference."""
    waste, stock = list(table.waste), list(table.stock)
    while len(stock) > count and None in stock and waste:
        stock.remove(None)
        waste.insert(len(waste) - 1, None)
    while len(stock) < count and None in waste[:-1]:
        waste.remove(None)
        stock.append(None)
    if len(stock) != count:
        raise KabalError(f"The stock cannot hold {count}, by the cards that have been seen.")
    return with_talon(table, waste + stock, len(waste))
