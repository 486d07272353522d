"""Cards, and the order of a numbered deal."""

import random
from collections.abc import Container, Iterator
from dataclasses import dataclass

from kabal_engine.errors import KabalError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13

_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f ")
_RANK_SIGNS = {sign: n for n, sign in enumerate(RANKS, 1)} | {"10": 10}
_RANK_SIGNS |= {"E": ACE, "ES": ACE, "ESS": ACE, "B": 11, "KN": 11, "D": 12}
_SUIT_SIGNS = {suit: suit for suit in SUITS} | {"K": "C", "R": "D"}  # kløver and ruter


@dataclass(frozen=True, slots=True)
class Card:
    rank: int  # ace is 1, king 13
    suit: str  # C, D, H or S

    def __post_init__(self) -> None:
        if self.rank not in range(ACE, KING + 1) or self.suit not in tuple(SUITS):
            raise KabalError(f"There is no card of rank {self.rank!r} and suit {self.suit!r}.")

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `TH`, `10h`, `10♥` or Nordic `KnR`. Only a suit's symbol may come first."""
        is_reversed = text[:1].translate(_PLAIN) not in (text[:1], "")
        plain = text.upper().translate(_PLAIN)
        rank, suit = (plain[1:], plain[:1]) if is_reversed else (plain[:-1], plain[-1:])
        if rank not in _RANK_SIGNS or suit not in _SUIT_SIGNS:
            raise KabalError(
                f"{text[:20]!r} is not a card. "
                f"Write a rank ({RANKS}) and a suit ({SUITS}), as in 7S."
            )
        return Card(_RANK_SIGNS[rank], _SUIT_SIGNS[suit])

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    def looks_like(self, other: "Card | None") -> bool:
        """With the suit sign hidden."""
        return other is not None and (self.rank, self.is_red) == (other.rank, other.is_red)

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


# A card's place in here is its number.
DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))

Pile = tuple[Card | None, ...]  # None is a card that nobody has seen


def masked(pile: Pile, seen: Container[Card | None]) -> Pile:
    return tuple(card if card in seen else None for card in pile)


def filled_in(pile: Pile, supply: Iterator[Card]) -> Pile:
    return tuple(card or next(supply) for card in pile)


def shuffled(deal: int) -> list[Card]:
    """The deck for a numbered deal.

    The shuffle is spelled out, as the numbers must outlive any change to `random.shuffle`.
    """
    if deal < 0:
        raise KabalError("Deals are numbered from 0.")
    bits, deck = random.Random(deal).getrandbits, list(DECK)
    for last in range(len(deck) - 1, 0, -1):
        while (other := bits((last + 1).bit_length())) > last:
            pass
        deck[last], deck[other] = deck[other], deck[last]
    return deck
