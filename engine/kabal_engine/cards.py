"""Cards, and the order of a numbered deal."""

import random
from dataclasses import dataclass

from kabal_engine.errors import KabalError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13

_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f ")


@dataclass(frozen=True, slots=True)
class Card:
    rank: int  # ace is 1, king 13
    suit: str  # C, D, H or S

    def __post_init__(self) -> None:
        if self.rank not in range(ACE, KING + 1) or self.suit not in tuple(SUITS):
            raise KabalError(f"There is no card of rank {self.rank!r} and suit {self.suit!r}.")

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `TH`, `10h` or `10♥`."""
        plain = text.upper().translate(_SUIT_SIGNS).replace("10", "T")
        if len(plain) != 2 or plain[0] not in RANKS or plain[1] not in SUITS:
            raise KabalError(
                f"{text[:20]!r} is not a card. "
                f"Write a rank ({RANKS}) and a suit ({SUITS}), as in 7S."
            )
        return Card(RANKS.index(plain[0]) + 1, plain[1])

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


# A card's place in here is its number.
DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))

Pile = tuple[Card | None, ...]  # None is a card that nobody has seen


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
