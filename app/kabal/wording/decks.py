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
    steps = [f"swap {listed(map(card_name, rescue.swap))} in the spread"] * bool(rescue.swap)
    if rescue.cut:
        cards = "first card" if rescue.cut == 1 else f"first {rescue.cut} cards"
        move = (
            f"move the {cards} to the end of the spread"
            if is_stock
            else f"cut the gathered deck, putting its {cards} under the rest"
        )
        steps.append(f"{move}, so that {card_name(rescue.order[0])} comes first")
    return f"It can be won if you {', and then '.join(steps)}."
