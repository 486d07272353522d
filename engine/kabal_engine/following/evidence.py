"""What a look says, and what earlier looks said. A cost is minus the logarithm of a chance."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from kabal_engine.cards import Card

MISREAD = 12.0  # a clear card that is something else, or not there at all
MISREMEMBERED = 9.0
SUIT_HIDDEN = 1.0  # a tight run or fan may show no more of a card than its rank and colour
UNEXPLAINED = 5.0  # a card that costs more than this is not accounted for
POSSIBLE = 0.02
SURE, CLEAR = 0.93, 0.98
# Looks at one card err alike, so old evidence fades and new counts for less than it claims.
OLD_WEIGHT, NEW_WEIGHT = 0.7, 0.6

Chances = Mapping[Card, float]


def cost_of(chance: float, most: float) -> float:
    return min(-math.log(chance), most) if chance > 0 else most


@dataclass(frozen=True)
class Glimpse:
    chances: Chances  # of each name
    real: float = 1.0  # the chance that it is a card at all


@dataclass(frozen=True, eq=False)
class Look:
    """One way to take a frame. Its cards go by the names that they were read as."""

    game: str
    seen: Any  # that game's observation
    glimpses: Mapping[Card, Glimpse] = field(default_factory=dict)  # a card left out is clear
    cost: float = 0.0  # of taking the frame this way
    stands_alone: bool = True  # it was fitted with no help from earlier looks

    def chances(self, read: Card) -> Chances:
        return self.glimpses[read].chances if read in self.glimpses else {read: 1.0}

    def names(self, read: Card) -> list[Card]:
        return [card for card, chance in self.chances(read).items() if chance > POSSIBLE]

    def as_card(self, read: Card, card: Card) -> float:
        return cost_of(self.chances(read).get(card, 0), MISREAD)

    def as_nothing(self, read: Card) -> float:
        return cost_of(1 - self.glimpses[read].real if read in self.glimpses else 0, MISREAD)


class Memory:
    """How far each remembered name can be trusted, and what the camera tends not to see."""

    def __init__(self) -> None:
        self._chances: dict[Card, Chances] = {}
        self._told: set[Card] = set()
        self._clear: set[Card] = set()  # at some time, the looks at it left no doubt
        self.sightings = Counter[Card]()
        self.faint: frozenset[Card] = frozenset()  # still there, though lately unread
        self.stock_shows = False
        self.waste_shows = 1.0  # in about what share of the latest looks
        self.uncovered: Card | None = None  # of the waste, at the last look

    def chances(self, card: Card) -> Chances:
        return self._chances.get(card, {card: 1.0})

    def as_other(self, card: Card, other: Card) -> float:
        """The cost of what is remembered as `card` being `other`."""
        if card in self._told:
            return math.inf
        return cost_of(self.chances(card).get(other, 0), MISREMEMBERED)

    def as_anything_else(self, card: Card) -> float:
        return cost_of(1 - self.chances(card).get(card, 0), MISREMEMBERED)

    def is_well_known(self, card: Card) -> bool:
        return card in self._clear

    def is_told(self, card: Card) -> bool:
        return card in self._told

    def tell(self, card: Card) -> None:
        self._told.add(card)
        self._chances.pop(card, None)

    def swap(self, one: Card, other: Card) -> None:
        """Each keeps its evidence under its new name."""
        self._clear -= {one, other}
        held = {other: self._chances.pop(one, None), one: self._chances.pop(other, None)}
        self._chances.update({card: chances for card, chances in held.items() if chances})

    def forget(self, cards: Iterable[Card]) -> None:
        for card in cards:
            self._chances.pop(card, None)
            self._told.discard(card)
            self._clear.discard(card)
            del self.sightings[card]

    def weigh(self, card: Card, new: Chances) -> None:
        self.sightings[card] += 1
        if card in self._told:
            return
        old = self._chances.get(card)
        self._chances[card] = new if old is None else _blended(old, new)
        if self._chances[card].get(card, 0) > CLEAR:
            self._clear.add(card)


def _blended(old: Chances, new: Chances) -> Chances:
    odds = {
        name: math.exp(
            -OLD_WEIGHT * cost_of(old.get(name, 0), MISREMEMBERED)
            - NEW_WEIGHT * cost_of(new.get(name, 0), MISREMEMBERED)
        )
        for name in {**old, **new}
    }
    total = sum(odds.values())
    return {name: share / total for name, share in odds.items()}
