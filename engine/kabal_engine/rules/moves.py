"""The four kinds of move, and how they are written."""

import re
from dataclasses import dataclass
from enum import StrEnum

from kabal_engine.errors import KabalError, quoted
from kabal_engine.rules.cards import Card

FOUNDATION, CELL, TO_WASTE = "F", "C", "W"

_TRANSFER = re.compile(r"([^@>]+)(?:@([1-9][0-9]?))?>([1-9][0-9]?|F|C|W)")


class Turn(StrEnum):
    DRAW = "draw"
    RECYCLE = "recycle"


@dataclass(frozen=True)
class Transfer:
    """A card and what lies on it."""

    card: Card
    target: int | str = FOUNDATION  # a column counted from 1, FOUNDATION, CELL or TO_WASTE
    source: int | None = None  # its column, given only in a game where the card has a double

    @property
    def column(self) -> int | None:
        return self.target if isinstance(self.target, int) else None

    def __str__(self) -> str:
        source = f"@{self.source}" if self.source else ""
        return f"{self.card}{source}>{self.target}"


@dataclass(frozen=True)
class Removal:
    cards: frozenset[Card]  # a pair, or a card that goes alone

    @property
    def by_rank(self) -> tuple[Card, ...]:
        return tuple(sorted(self.cards, key=lambda card: card.rank))

    def __str__(self) -> str:
        return "+".join(map(str, self.by_rank))


Move = Turn | Transfer | Removal


def removal(*cards: Card) -> Removal:
    return Removal(frozenset(cards))


def parse_move(text: str) -> Move:
    plain = "".join(text.upper().split())
    if plain.lower() in tuple(Turn):
        return Turn(plain.lower())
    if found := _TRANSFER.fullmatch(plain):
        card, source, target = found.groups()
        target = int(target) if target.isdecimal() else target
        return Transfer(Card.parse(card), target, int(source) if source else None)
    if plain and not set(plain) & set("@>"):
        cards = [Card.parse(word) for word in plain.split("+", 1)]
        if len(set(cards)) == len(cards):
            return removal(*cards)
    raise KabalError(
        "{text} is not a move. Write, for example, draw, 7S>3, AS>F or 6H+7S.", text=quoted(text)
    )
