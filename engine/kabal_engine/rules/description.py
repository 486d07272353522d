"""The terms in which a game and its house rules are described. The games are in `games`."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache, cached_property
from itertools import zip_longest
from typing import Any, ClassVar, Self, TypeVar, cast

from kabal_engine.errors import KabalError, quoted
from kabal_engine.rules.cards import DECK, Card, shuffled

Value = int | bool | None  # of a house rule
V = TypeVar("V", bound=Value)

Place = tuple[int, int]  # a row, and a place in it, from the tip and the left

UNLIMITED = "unlimited"


class Suits(Enum):
    """What two cards in a row must have in common, besides falling by one rank."""

    ALTERNATE = auto()
    SAME = auto()
    ONE_COLOUR = auto()
    ANY = auto()
    NEVER = auto()  # no card goes on another

    def fit(self, card: Card, parent: Card, steps: int = 1) -> bool:
        """Whether `card` may lie `steps` places after `parent`."""
        if parent.rank - card.rank != steps or self is Suits.NEVER:
            return False
        if self is Suits.ALTERNATE:
            return (card.is_red != parent.is_red) == steps % 2
        return self.kind(card) == self.kind(parent)

    def kind(self, card: Card) -> str | bool | None:
        """Equal for the cards that count as one suit."""
        if self is Suits.ANY:
            return None
        return card.is_red if self is Suits.ONE_COLOUR else card.suit


class Stock(Enum):
    NONE = auto()
    TO_WASTE = auto()
    TO_COLUMNS = auto()  # one card onto each


class Goal(Enum):
    BUILD_UP = auto()  # the foundations, card by card from the ace
    FINISH_RUNS = auto()  # a run from king to ace leaves its column at once
    PAIR_OFF = auto()  # the rows, by removing cards that make 13
    PLAY_OFF = auto()  # the table, card by card onto a waste card that is one rank away
    OUTRANK = auto()  # all but the aces, each removed by a higher card of its suit


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str
    also_called: tuple[str, ...] = ()
    is_rare: bool = False  # so it is not taken for granted where the player names no game
    decks: int = 1
    shuffle: Callable[[int, int], list[Card]] = shuffled
    last_deal: int | None = None  # if the numbers of its shuffle end
    columns: tuple[int, ...] = ()  # how many cards each is dealt
    extra: tuple[int, ...] = ()  # and how many more it then gets, face up
    # How far from the left each place lies, in half cards. The next row's two nearest cover it.
    rows: tuple[tuple[int, ...], ...] = ()
    hides: bool = False  # a card is dealt face down if another is dealt onto it, but for the extra
    has_cells: bool = False  # runs are then carried card by card, so they need room
    stock: Stock = Stock.NONE
    builds: Suits = Suits.ALTERNATE
    lifts_any: bool = False  # a face-up card moves with all that lies on it, in order or not
    fills_gaps: bool = True
    goal: Goal = Goal.BUILD_UP
    has_open_stock: bool = field(default=False, compare=False)  # see `Rules.game_as_laid`

    @property
    def pack(self) -> tuple[Card, ...]:
        return DECK * self.decks

    @cached_property
    def piles(self) -> tuple[str, ...]:
        """The fields of a table that the game uses. The first holds what is dealt."""
        is_used = {
            "columns": bool(self.columns),
            "rows": bool(self.rows),
            "cells": self.has_cells,
            "foundations": self.goal in (Goal.BUILD_UP, Goal.FINISH_RUNS),
            "removed": self.goal in (Goal.PAIR_OFF, Goal.OUTRANK),
            "stock": self.stock is not Stock.NONE,
            "waste": self.stock is Stock.TO_WASTE,
        }
        return tuple(name for name in is_used if is_used[name])

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return tuple((r, n) for r, row in enumerate(self.rows) for n in range(len(row)))

    @cached_property
    def over(self) -> dict[Place, tuple[Place, ...]]:
        """The places that lie right on each."""
        return {
            one: tuple(p for p in self.places if p[0] == one[0] + 1 and self.lies_under(one, p))
            for one in self.places
        }

    def lies_under(self, place: Place, other: Place) -> bool:
        """Whether `other` must go before `place` is free."""
        (r, n), (later, k) = place, other
        return later > r and abs(self.rows[later][k] - self.rows[r][n]) <= later - r

    @cached_property
    def dealt_columns(self) -> tuple[int, ...]:
        """With the extra cards."""
        return tuple(map(sum, zip_longest(self.columns, self.extra, fillvalue=0)))

    @cached_property
    def dealt_rows(self) -> tuple[int, ...]:
        """How many cards each round of the deal lays on the table."""
        across = (
            sum(size > depth for size in sizes)
            for sizes in (self.columns, self.extra)
            for depth in range(max(sizes, default=0))
        )
        return (*across, *map(len, self.rows))

    @property
    def dealt_waste(self) -> int:
        return int(self.goal is Goal.PLAY_OFF)

    @property
    def dealt_stock(self) -> int:
        return len(self.pack) - sum(self.dealt_rows) - self.dealt_waste

    @property
    def most_in_talon(self) -> int:
        """The stock and waste together."""
        return len(self.pack) if self.goal is Goal.PLAY_OFF else self.dealt_stock

    @property
    def shows_only_runs(self) -> bool:
        """Whether the face-up cards of a column can only have come there by building."""
        return self.hides and not (self.rows or self.extra or self.stock is Stock.TO_COLUMNS)


def peaks(count: int, depth: int) -> tuple[tuple[int, ...], ...]:
    """The rows of pyramids that stand side by side, and share the ends of their last row."""
    tips = [(depth - 1) * (2 * n + 1) for n in range(count)]
    rows = ({tip + x for tip in tips for x in range(-r, r + 1, 2)} for r in range(depth))
    return tuple(tuple(sorted(row)) for row in rows)


@dataclass(frozen=True)
class HouseRule:
    name: str
    default: Value
    choices: tuple[Value, ...]
    is_open: bool  # any count from 1 is allowed too, and None is unlimited

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def check(self, value: object) -> None:
        is_count = self.is_open and type(value) is int and value >= 1
        if is_count or any(type(value) is type(one) and value == one for one in self.choices):
            return
        values = {"name": self.name, "value": quoted(value)}
        if self.is_switch:
            raise KabalError("{name} must be true or false, not {value}.", **values)
        if self.is_open:
            raise KabalError("{name} must be 1 or more, or unlimited, not {value}.", **values)
        raise KabalError(
            "{name} must be {others} or {last}, not {value}.",
            others=", ".join(map(str, self.choices[:-1])),
            last=self.choices[-1],
            **values,
        )


def house_rule(default: V, choices: tuple[V, ...] | None = None, *, is_open: bool = False) -> V:
    """Declares a field of a game's rules. With no `choices` it is a switch."""
    declared = choices or (False, True), is_open
    return field(default=default, metadata={"declared": declared})


@dataclass(frozen=True)
class Rules:
    """A game under a choice of house rules, each of which is a field of its subclass."""

    game: ClassVar[Game]
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {}

    # What holds in a game that does not make it a house rule.
    draw = 1
    passes = cast("int | None", 1)
    take_back = False
    any_in_gap = True
    deal_on_empty = False
    cells = 0
    table_first = False
    must_match = False
    covering_pair = False
    open_stock = False
    wrap = False

    def __post_init__(self) -> None:
        for rule in self.declared():
            rule.check(getattr(self, rule.name))

    @property
    def moves_together(self) -> Suits:
        return self.game.builds

    @property
    def game_as_laid(self) -> Game:
        """With the one house rule that a picture cannot be understood without."""
        return replace(self.game, has_open_stock=True) if self.open_stock else self.game

    @property
    def other_packs(self) -> tuple[tuple[Card, ...], ...]:
        """Those that make the same game as ordinary decks do."""
        return ()

    @classmethod
    @cache
    def declared(cls) -> tuple[HouseRule, ...]:
        return tuple(
            HouseRule(one.name, cast(Value, one.default), *one.metadata["declared"])
            for one in fields(cls)
        )

    @classmethod
    def has(cls, name: str) -> bool:
        return any(rule.name == name for rule in cls.declared())

    @classmethod
    def own(cls, given: Mapping[str, Any]) -> dict[str, Value]:
        """Of these values by name, those that are this game's house rules."""
        return {
            rule.name: None if rule.is_open and given[rule.name] == UNLIMITED else given[rule.name]
            for rule in cls.declared()
            if rule.name in given
        }

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        return cls(**cls.own(given))

    def variations(self, fixed: Container[str] = ()) -> list[Self]:
        """With each choice of one house rule, other than those that are fixed, the last first."""
        free = (rule for rule in self.declared() if rule.name not in fixed)
        return [self.changed(**{one.name: choice}) for one in free for choice in one.choices[::-1]]

    def for_pack(self, pack: tuple[Card, ...], fixed: Container[str]) -> Self:
        """A pack of only spades can only be one-suit Spider."""
        return next((r for r in (self, *self.variations(fixed)) if pack in r.other_packs), self)

    def changed(self, **changes: Value) -> Self:
        return self.of(vars(self) | changes)

    def to_json(self) -> dict[str, Value]:
        return {rule.name: getattr(self, rule.name) for rule in self.declared()}
