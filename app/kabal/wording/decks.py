"""Spread decks in words."""

from collections.abc import Sequence

from kabal.wording.language import gettext, ngettext
from kabal.wording.phrases import card_name, columns_text, listed
from kabal_engine.analysis.deck_verdicts import DeckVerdict
from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.games import GAMES


def deal_instruction(name: str) -> str:
    game = GAMES[name].game
    if game.rows:
        sentences = [gettext("Deal from the tip, row by row, left to right.")]
    elif len(set(game.columns)) == len(game.columns):
        sentences = [
            gettext("Deal row by row, left to right, starting each row one column further on.")
        ]
    else:
        sentences = [
            gettext("Deal {cards} cards into {count} columns, row by row, left to right.").format(
                count=len(game.columns), cards=sum(game.columns)
            )
        ]
    if game.hides and game.rows:
        sentences.append(gettext("Only the last row lies face up."))
    elif game.hides:
        sentences.append(gettext("Only the last card of each column lies face up."))
    if game.extra:
        text = gettext("Then deal the rest face up onto {columns}, row by row.")
        numbers = [n for n, count in enumerate(game.extra, 1) if count]
        sentences.append(text.format(columns=columns_text(numbers)))
    if game.dealt_waste:
        sentences.append(gettext("The next card starts the waste."))
    if game.dealt_stock:
        sentences.append(gettext("The rest is the stock."))
    return " ".join(sentences)


def pickup_instruction(order: Sequence[Card]) -> str:
    is_deck = len(order) >= len(DECK)
    opening = (
        gettext("The deck starts with {first} and ends with {last}.")
        if is_deck
        else gettext("The stock starts with {first} and ends with {last}.")
    )
    gathering = gettext(
        "To gather it, push each row together, and lay each on the one before it, starting "
        "with the row of {first}. Turn the pile face down: {first} now comes first."
    )
    return f"{opening} {gathering}".format(first=card_name(order[0]), last=card_name(order[-1]))


def rescue_text(deck: DeckVerdict) -> str:
    """How to change an order that cannot be won."""
    rescue, is_stock = deck.rescue, deck.is_stock
    if not deck.is_lost:
        return ""
    if not rescue:
        text = gettext("I found no cut or swap of two cards that helps.")
        return text if is_stock else text + " " + gettext("Shuffle again.")
    swap = gettext("swap {cards} in the spread").format(cards=listed(map(card_name, rescue.swap)))
    first = card_name(rescue.order[0])
    if is_stock:
        cut = ngettext(
            "move the first card to the end of the spread, so that {first} comes first",
            "move the first {count} cards to the end of the spread, so that {first} comes first",
            rescue.cut,
        ).format(count=rescue.cut, first=first)
    else:
        cut = ngettext(
            "cut the gathered deck, putting its first card under the rest, so that {first} "
            "comes first",
            "cut the gathered deck, putting its first {count} cards under the rest, so that "
            "{first} comes first",
            rescue.cut,
        ).format(count=rescue.cut, first=first)
    change = cut if rescue.cut else swap
    if rescue.swap and rescue.cut:
        change = gettext("{first}, and then {second}").format(first=swap, second=cut)
    return gettext("It can be won if you {change}.").format(change=change)
