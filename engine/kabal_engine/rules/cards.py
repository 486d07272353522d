"""Cards, and the order of a numbered deal."""

import random
import re
import unicodedata
from dataclasses import dataclass

from kabal_engine.errors import KabalError, quoted

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13
LAST_FREECELL_DEAL = 2**33 - 1  # where FreeCell Pro's numbers end

_SYMBOLS = "♣♦♥♠"
_PLAIN = str.maketrans(_SYMBOLS, SUITS, " ")
# What Unicode and the chats call the signs that people use for each suit.
_SYMBOL_NAMES = ("CLUB|CLOVER|SHAMROCK", "DIAMOND", "HEART", "SPADE")
_EMOJI = re.compile(r"([^\w\x00-\xff])[\ufe0e\ufe0f]?|:(clubs|diamonds|hearts?|spades):")
_RANK_SIGNS = {sign: n for n, sign in enumerate(RANKS, 1)} | {"10": 10, "1": ACE}
_RANK_SIGNS |= {"E": ACE, "ES": ACE, "ESS": ACE, "B": 11, "KN": 11, "D": 12}
_SUIT_SIGNS = {suit: suit for suit in SUITS} | {"K": "C", "R": "D"}  # kløver and ruter


@dataclass(frozen=True, slots=True)
class Card:
    rank: int  # ace is 1, king 13
    suit: str  # C, D, H or S

    def __post_init__(self) -> None:
        if self.rank not in range(ACE, KING + 1) or self.suit not in tuple(SUITS):
            raise KabalError(
                "There is no card of rank {rank} and suit {suit}.",
                rank=quoted(self.rank),
                suit=quoted(self.suit),
            )

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `TH`, `10h`, `10♥`, Nordic `KnR`, or `H10`. If both orders fit, rank is first."""
        if card := _RANK_FIRST.get(str(text)):  # as a saved game has thousands of them
            return card
        rank_first, suit_first = readings(str(text))
        if card := rank_first or suit_first:
            return card
        raise KabalError(
            "{word} is not a card. Write a rank (A, 2 to 10, J, Q or K) and a suit (C, D, H or S), "
            "as in 7S.",
            word=repr(str(text)[:20]),
        )

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    def looks_like(self, other: "Card | None") -> bool:
        """With the suit sign hidden."""
        return other is not None and (self.rank, self.is_red) == (other.rank, other.is_red)

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


class UnsuitedCard(Card):
    """A card whose rank is deduced. It plays as a card of its `suit`, but may have another."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and (self.rank, self.suit) == (other.rank, other.suit)

    __hash__ = Card.__hash__

    def __str__(self) -> str:
        return f"{RANKS[self.rank - 1]}?"


# A card's place in here is its number.
DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))

Pile = tuple[Card | None, ...]  # None is a card that nobody has seen

_RANK_FIRST = {
    rank + suit: Card(_RANK_SIGNS[rank], _SUIT_SIGNS[suit])
    for rank in _RANK_SIGNS
    for suit in _SUIT_SIGNS
}


def with_plain_suits(text: str) -> str:
    """With ♣ ♦ ♥ or ♠ for any emoji of that shape, and for a chat's name such as :spades:."""

    def plain(sign: re.Match[str]) -> str:
        name = sign[2] or unicodedata.name(sign[1], "")
        pairs = zip(_SYMBOLS, _SYMBOL_NAMES, strict=True)
        return next((s for s, word in pairs if re.search(rf"(?i)\b({word})S?\b", name)), sign[0])

    return _EMOJI.sub(plain, text)


def readings(text: str) -> tuple[Card | None, Card | None]:
    """The card that `text` names with its rank first, and with its suit first."""
    text = with_plain_suits(text)
    plain = text.upper().translate(_PLAIN)
    starts_with_symbol = text[:1].translate(_PLAIN) not in (text[:1], "")
    rank_first = None if starts_with_symbol else _RANK_FIRST.get(plain)
    return rank_first, _RANK_FIRST.get(plain[1:] + plain[:1])


def shuffled(deal: int, decks: int = 1) -> list[Card]:
    """The pack for a numbered deal.

    The shuffle is spelled out, as the numbers must outlive any change to `random.shuffle`.
    """
    bits, pack = random.Random(deal).getrandbits, list(DECK * decks)
    for last in range(len(pack) - 1, 0, -1):
        while (other := bits((last + 1).bit_length())) > last:
            pass
        pack[last], pack[other] = pack[other], pack[last]
    return pack


_BY_RANK = sorted(DECK, key=lambda card: card.rank)


def shuffled_as_microsoft(deal: int, decks: int = 1) -> list[Card]:
    """The pack for one of Microsoft's deal numbers, by the generator of its C library.

    Those repeat from 2**31, so from there FreeCell Pro takes other bits of the same generator.
    """
    left, pack, seed = [*_BY_RANK * decks], [], deal
    while left:
        seed = (214013 * seed + 2531011) & 0xFFFFFFFF
        if deal < 2**31:
            drawn = seed >> 16 & 0x7FFF
        elif deal < 2**32:
            drawn = seed >> 16 | 0x8000
        else:
            drawn = (seed >> 16) + 1
        pick = drawn % len(left)
        pack.append(left[pick])
        left[pick] = left[-1]
        del left[-1]
    return pack
