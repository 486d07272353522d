"""Cards, lists and numbers in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Literal

from kabal.wording.language import gettext, ngettext, npgettext, pgettext
from kabal_engine.rules.cards import SUITS, Card
from kabal_engine.rules.description import Rules

_printed: ContextVar[Mapping[int, str]] = ContextVar("letters", default=MappingProxyType({}))


@contextmanager
def deck_letters(letters: Mapping[int, str]) -> Iterator[None]:
    """What the player's own deck prints for each rank, as far as that has been seen."""
    token = _printed.set(letters)
    try:
        yield
    finally:
        _printed.reset(token)


def indices() -> list[str]:
    """What the decks of the language's country print for each rank, from the ace up."""
    ace, jack, queen, king = pgettext("letters on the ace, jack, queen and king", "A J Q K").split()
    return [ace, *map(str, range(2, 11)), jack, queen, king]


def _index(rank: int) -> str:
    return _printed.get().get(rank) or indices()[rank - 1]


def rank_names(count: int = 1) -> list[str]:
    """From the ace up."""
    return [
        npgettext("rank", "ace", "aces", count),
        npgettext("rank", "two", "twos", count),
        npgettext("rank", "three", "threes", count),
        npgettext("rank", "four", "fours", count),
        npgettext("rank", "five", "fives", count),
        npgettext("rank", "six", "sixes", count),
        npgettext("rank", "seven", "sevens", count),
        npgettext("rank", "eight", "eights", count),
        npgettext("rank", "nine", "nines", count),
        npgettext("rank", "ten", "tens", count),
        npgettext("rank", "jack", "jacks", count),
        npgettext("rank", "queen", "queens", count),
        npgettext("rank", "king", "kings", count),
    ]


def suit_names() -> list[str]:
    """In the order of `SUITS`."""
    return [
        pgettext("suit", "clubs"),
        pgettext("suit", "diamonds"),
        pgettext("suit", "hearts"),
        pgettext("suit", "spades"),
    ]


def card_name(card: Card) -> str:
    """Adds the deck's own letter if it is not the usual one, as in "the jack of clubs (B)"."""
    suit, index = suit_names()[SUITS.index(card.suit)], _index(card.rank)
    name = gettext("the {rank} of {suit}").format(rank=rank_name(card.rank), suit=suit)
    return name if index == indices()[card.rank - 1] else f"{name} ({index})"


def lettered_name(card: Card) -> str:
    """Adds the letters that the card's corner may show, for a question about that card."""
    # Translators: Where decks differ, give each letter that is in use, as in J/Kn.
    choices = pgettext("all letters in use on the ace, jack and queen", "A J Q").split()
    letters = dict(zip((1, 11, 12), choices, strict=True)).get(card.rank, "")
    is_open = "/" in letters and card.rank not in _printed.get()
    return f"{card_name(card)} ({letters})" if is_open else card_name(card)


def card_sign(card: Card) -> str:
    return _index(card.rank) + "♣♦♥♠"[SUITS.index(card.suit)]


def rank_name(rank: int, count: int = 1) -> str:
    return rank_names(count)[rank - 1]


def count_name(count: int) -> str:
    return pgettext("counts of cards", "no one two three four").split()[count]


def listed(items: Iterable[object], word: Literal["and", "or"] = "and") -> str:
    *first, last = [str(item) for item in items] or [""]
    conjunction = gettext("and") if word == "and" else gettext("or")
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def columns_text(numbers: Sequence[int]) -> str:
    return ngettext("column {numbers}", "columns {numbers}", len(numbers)).format(
        numbers=listed(numbers)
    )


def percent(share: float, decimals: int = 0) -> str:
    number = f"{100 * share:.{decimals}f}".replace(".", pgettext("decimal mark", "."))
    return pgettext("percentage", "{number}%").format(number=number)


def estimate(share: float) -> str:
    if share < 0.01:
        return gettext("under {share}").format(share=percent(0.01))
    return gettext("about {share}").format(share=percent(min(share, 0.99)))


def game_name(game: str) -> str:
    names = {
        "klondike": gettext("Klondike"),
        "pyramid": gettext("Pyramid"),
        "freecell": gettext("FreeCell"),
        "spider": gettext("Spider"),
        "golf": gettext("Golf"),
        "tripeaks": gettext("TriPeaks"),
        "yukon": gettext("Yukon"),
        "acesup": gettext("Aces Up"),
    }
    return names.get(game, game.title())


def preset_name(preset: str) -> str:
    return {
        "classic": gettext("Classic"),
        "vegas": gettext("Vegas"),
        "vegas_3": gettext("Vegas, draw 3"),
        "danish": gettext("The Danish game"),
        "relaxed": gettext("Relaxed"),
        "microsoft": gettext("Microsoft's game"),
    }[preset]


def rule_label(name: str) -> str:
    """The rule's label in the page's form."""
    return {
        "draw": gettext("Cards turned at a time"),
        "passes": gettext("Passes"),
        "take_back": gettext("A card may come back from its foundation"),
        "any_in_gap": gettext("Any card may fill an empty column"),
        "table_first": gettext("Pairs in the pyramid come before the stock"),
        "must_match": gettext("Turning stops at a match"),
        "covering_pair": gettext("A card may pair with one that it alone covers"),
        "open_stock": gettext("The stock's next card lies face up, and plays"),
        "wrap": gettext("King and ace are neighbours"),
        "cells": gettext("Free cells"),
        "suits": gettext("Suits"),
        "deal_on_empty": gettext("The stock may be dealt while a column is empty"),
    }[name]


def rule_text(name: str, value: object, pass_number: int | None = None) -> str:
    if isinstance(value, bool):
        on, off = {
            "take_back": (gettext("take-back"), gettext("no take-back")),
            "table_first": (gettext("the table comes first"), gettext("the stock may come first")),
            "must_match": (gettext("turning stops at a match"), gettext("a match may be passed")),
            "any_in_gap": (gettext("any card fills a gap"), gettext("only a king fills a gap")),
            "covering_pair": (
                gettext("a card may pair with the one it covers"),
                gettext("only free cards pair"),
            ),
            "open_stock": (gettext("an open stock"), gettext("a closed stock")),
            "wrap": (
                gettext("king and ace are neighbours"),
                gettext("king and ace are no neighbours"),
            ),
            "deal_on_empty": (
                gettext("dealing with a column empty"),
                gettext("no dealing with a column empty"),
            ),
        }[name]
        return on if value else off
    if not isinstance(value, int):  # no limit
        return {"passes": gettext("unlimited passes")}[name]
    if name == "passes" and pass_number:
        return gettext("pass {number} of {count}").format(number=pass_number, count=value)
    texts = {
        "draw": gettext("draw {count}"),
        "passes": ngettext("one pass", "{count} passes", value),
        "cells": ngettext("one free cell", "{count} free cells", value),
        "suits": ngettext("one suit", "{count} suits", value),
    }
    return texts[name].format(count=value)


def rules_text(rules: Rules, pass_number: int | None = None) -> str:
    """The rare house rules are named only when they are on, which keeps a title short."""
    rare = ("any_in_gap", "covering_pair", "open_stock")
    named = ((name, value) for name, value in rules.to_json().items() if value or name not in rare)
    texts = [rule_text(name, value, pass_number) for name, value in named]
    return ", ".join(texts) or gettext("the usual rules")
