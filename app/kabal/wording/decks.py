"""Spread decks in words."""

from collections.abc import Sequence

from kabal.wording.phrases import card_name, listed
from kabal_engine.cards import DECK, Card
from kabal_engine.rescues import Rescue

HOW_TO_DEAL = {
    "klondike": "Deal row by row, left to right, starting each row one column further on.",
    "pyramid": "Deal from the tip, row by row, left to right.",
}


def gathering_text(order: Sequence[Card]) -> str:
    first, last = card_name(order[0]), card_name(order[-1])
    what = "deck" if len(order) == len(DECK) else "stock"
    return (
        f"The {what} starts with {first} and ends with {last}. To gather it, push each row "
        f"together, and lay each on the one before it, starting with the row of {first}. "
        f"Turn the pile face down: {first} now comes first."
    )


def rescue_text(rescue: Rescue | None, *, is_stock: bool) -> str:
    if not rescue:
        return "I found no cut or swap of two cards that helps." + " Shuffle again." * (
            not is_stock
        )
    if rescue.swap:
        return f"It can be won if you swap {listed(map(card_name, rescue.swap))} in the spread."
    first, count = card_name(rescue.order[0]), rescue.cut
    cards = "first card" if count == 1 else f"first {count} cards"
    if is_stock:
        return f"It can be won if you move the {cards} to the end of the spread, so {first} leads."
    return f"It can be won if you cut it: put the {cards} under the rest, so {first} comes first."
