"""Holds tables against one look. Each game adds its own piles and moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from kabal_engine.cards import Card
from kabal_engine.following.evidence import POSSIBLE, Look, Memory, cost_of
from kabal_engine.problems import Problem, Trouble

MOVE = 0.7
NEW_CARD = 2.0  # that an unknown card is the one that was seen
OTHER_RULE = 3.0
RENAMING = 0.3

Renaming = Callable[[Card], Card | None]


@dataclass(frozen=True)
class Step:
    """A run of turns, or one other move, or something learned; and the table after it."""

    table: Any
    cost: float
    moves: tuple[str, ...] = ()
    trouble: Problem | None = None  # so it is not believed until it lasts
    remark: Problem | None = None  # believed at once, but worth saying
    swapped: tuple[Card, ...] = ()  # two names that have changed places
    is_mend: bool = False  # no play leads here: the memory was wrong


Way = tuple[Step, ...]


@dataclass(frozen=True)
class Fit:
    cost: float = 0.0
    pull: float = 0.0  # more than the cost can say of how far there is to go
    pairs: tuple[tuple[Card, Card | None], ...] = ()  # a card as read, and as the table has it
    odd: tuple[Card, ...] = ()  # seen, but not accounted for
    missing: tuple[Card, ...] = ()  # should show, and may have gone
    is_obstructed: bool = False  # something that cannot have gone does not show
    half_hidden: tuple[Card, ...] = ()  # known from when they showed better than they now can

    def __add__(self, other: "Fit") -> "Fit":
        return Fit(
            self.cost + other.cost,
            self.pull + other.pull,
            self.pairs + other.pairs,
            self.odd + other.odd,
            self.missing + other.missing,
            self.is_obstructed or other.is_obstructed,
            self.half_hidden + other.half_hidden,
        )


class Matcher(ABC):
    GENTLER_RULES: ClassVar[Mapping[str, object]]

    def __init__(self, look: Look, memory: Memory, *, has_lasted: bool = False) -> None:
        self.look, self.memory, self.has_lasted = look, memory, has_lasted

    @abstractmethod
    def fit(self, table: Any) -> Fit:
        """How well `table` agrees with the look, its stock and waste aside."""

    @abstractmethod
    def ways_on(self, table: Any, fit: Fit) -> Iterable[Way]:
        """Whatever could have happened next, and would bring `table` nearer to the look."""

    def faint_cards(self, table: Any, fit: Fit) -> set[Card]:
        """Those that are plainly still there, though the camera cannot read them."""
        return set()

    @abstractmethod
    def is_legal(self, table: Any, move: Any) -> bool: ...

    @staticmethod
    @abstractmethod
    def named(table: Any) -> set[Card]:
        """Every card that `table` has a place for."""

    @staticmethod
    @abstractmethod
    def hidden(table: Any) -> set[Card]:
        """Those that lie face down or buried in the waste."""

    @staticmethod
    @abstractmethod
    def renamed(table: Any, name: Renaming) -> Any: ...

    def allowing(self, table: Any, move: Any) -> Step | None:
        """`table` under the nearest rules that allow `move`, which is not yet made."""
        if self.is_legal(table, move):
            return Step(table, 0)
        rules = self.GENTLER_RULES
        for change in [*({name: value} for name, value in rules.items()), rules]:
            gentler = replace(table, rules=replace(table.rules, **change))
            if self.is_legal(gentler, move):
                trouble = Problem(Trouble.OTHER_RULE, rules=tuple(change.items()))
                return Step(gentler, OTHER_RULE, trouble=trouble)
        return None

    def freed(self, table: Any, card: Card) -> Step | None:
        """`table` with no place for `card`, so that it can turn up elsewhere."""
        if card not in self.named(table):
            return Step(table, NEW_CARD)
        if card not in self.hidden(table) or self.memory.is_told(card):
            return None
        cost = NEW_CARD + self.memory.as_anything_else(card)
        return Step(self.renamed(table, lambda other: None if other == card else other), cost)

    def renamings(self, table: Any, pairs: Iterable[tuple[Card, Card | None]]) -> Iterator[Way]:
        """It may be the memory that misread."""
        for read, card in pairs:
            if card and card != read:
                cost = RENAMING + self.memory.as_other(card, read)
                is_surprise = cost > RENAMING + cost_of(POSSIBLE, cost)
                cost -= cost_of(self.memory.chances(card).get(card, 0), cost - RENAMING / 2)
                if read in self.named(table):
                    cost += self.memory.as_other(read, card) / 2
                trouble = Problem(Trouble.WHICH_CARD, (card, read)) if is_surprise else None
                table_then = self.renamed(table, swapping(card, read))
                yield (Step(table_then, cost, trouble=trouble, swapped=(card, read)),)


def swapping(one: Card, other: Card) -> Callable[[Card], Card]:
    return lambda card: other if card == one else one if card == other else card
