"""What all the looks at one card say of its name."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from kabal_engine.following.costs import TUNED, cost_of
from kabal_engine.observation.observations import ObservedCard
from kabal_engine.rules.cards import DECK, Card

CLEAR = 0.98  # a chance of a name
REMEMBERED = 10  # looks. Older ones fade.
# What a look weighs if a hand is at the pile, and if another card lies on this one.
BY_HAND, BURIED = 0.3, 0.1
# Looks at one card err alike, so many tell little more than one: at most twice as much.
GROWTH, MOST_GROWTH = 0.4, 2.0

Chances = Mapping[Card, float]


@dataclass
class _Mean:
    """The mean cost of each name, over looks of one kind."""

    costs: dict[Card, float] = field(default_factory=dict)
    weight: float = 0.0

    def of(self, name: Card) -> float:
        return self.costs.get(name, TUNED.misremembered)

    def add(self, chances: Chances, weight: float) -> None:
        share = weight / (self.weight + weight)
        self.costs = {
            name: (1 - share) * self.of(name)
            + share * cost_of(chances.get(name, 0), TUNED.misremembered)
            for name in {**self.costs, **chances}
        }
        self.weight = min(self.weight + weight, REMEMBERED)


@dataclass(eq=False)
class Sighting:
    """A card that no look has shown is trusted to be what it is called."""

    card: Card
    looks: int = 0
    is_in_view: bool = False  # at the last look
    seen_in_pass: int = 0
    _chances: Chances = field(default_factory=dict)
    # Kept apart, so that no number of looks at a corner outweighs those at the whole card.
    _whole: _Mean = field(default_factory=_Mean)
    _buried: _Mean = field(default_factory=_Mean)

    @property
    def has_shown_whole(self) -> bool:
        return bool(self._whole.weight)

    @property
    def is_settled(self) -> bool:
        return self.has_shown_whole and self.chance(self.card) > CLEAR

    def chance(self, name: Card) -> float:
        return self._chances.get(name, 0) if self._chances else float(name == self.card)

    def cost_as(self, name: Card) -> float:
        """Of its having that name, and not its present one. It is a gain if that is likelier."""
        # Looks that leave one name in doubt may be wrong about all the others too.
        own, most = self.chance(self.card), TUNED.misremembered
        chance = max(self.chance(name), (1 - own) / len(DECK))
        return max(cost_of(chance, most) - cost_of(own, most), -1)

    def other_names(self) -> list[Card]:
        others = [name for name in self._chances if name != self.card and self.chance(name) > 0.01]
        return sorted(others, key=self.chance, reverse=True)[:3]

    def weigh(self, read: ObservedCard, *, is_buried: bool, is_by_hand: bool) -> None:
        weight = read.real * (BY_HAND if is_by_hand else 1)
        (self._buried if is_buried else self._whole).add(read.chances, weight)
        self._combine()

    def rename(self, name: Card) -> None:
        """If the play has proved the looks wrong, they are taken to have meant that name."""
        if self.chance(name) < self.chance(self.card):
            for mean in (self._whole, self._buried):
                mean.costs |= {name: mean.of(self.card), self.card: mean.of(name)}
                mean.weight = min(mean.weight, 1)
            self._combine()
        self.card = name

    def _combine(self) -> None:
        whole, buried = self._whole, self._buried
        if not (total := whole.weight + BURIED * buried.weight):
            return
        share = whole.weight / total
        growth = min(max(whole.weight + buried.weight, 1) ** GROWTH, MOST_GROWTH)
        odds = {
            name: math.exp(-growth * (share * whole.of(name) + (1 - share) * buried.of(name)))
            for name in {**whole.costs, **buried.costs}
        }
        total = sum(odds.values())
        self._chances = {name: one / total for name, one in odds.items()}
