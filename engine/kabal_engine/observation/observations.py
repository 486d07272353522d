"""What one picture shows of any game, and what the player tells of the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Game, Place

ASSUMED_PASS = "pass"
ASSUMED_STOCK = "stock"  # how the stock and waste divide
ASSUMED_IN_HAND = "stock_in_hand"  # that there is a stock at all, as none is in view
ASSUMED_DOWN = "down:"  # followed by a column's number
ASSUMED_FINISHED = "finished_runs"  # how many have been put out of view, and their suits
ASSUMED_READING = "reading"  # that the cards in doubt were read right
ASSUMED_ORDER = "order"  # where the stock cards lie that went by unseen
ASSUMED_PACKETS = "packets"  # that threes, once turned in reverse, will be flipped as one

SURE = 0.93  # a name that is less likely than this is asked about
# Costs of a miscount, as minus the logarithm of its chance
GUESSED, CERTAIN = 3.0, 7.0


@dataclass(frozen=True, eq=False)
class ObservedCard:
    """One face-up card."""

    card: Card  # its likeliest name
    chances: Mapping[Card, float]  # of each name
    real: float = 1.0  # the chance that it is a card at all

    @staticmethod
    def clear(card: Card) -> "ObservedCard":
        return ObservedCard(card, {card: 1.0})

    @property
    def is_plain(self) -> bool:
        return self.real * self.chances.get(self.card, 0) > SURE


@dataclass(frozen=True)
class SeenColumn:
    up: tuple[
        ObservedCard | None, ...
    ] = ()  # the buried one first. None is a card that was not read.
    backs: int = 0
    miscount: tuple[float, float] = (CERTAIN, CERTAIN)  # the cost of one back fewer, and one more

    @property
    def is_counted(self) -> bool:
        return min(self.miscount) > GUESSED


@dataclass(frozen=True)
class Observation:
    """It may break every rule. The kinds of pile that its game lacks stay empty."""

    game: Game
    columns: tuple[SeenColumn, ...] = ()
    rows: tuple[tuple[ObservedCard | None, ...], ...] = ()  # None where no card was seen
    backs: frozenset[Place] = frozenset()  # the places in the rows that show a face-down card
    cells: tuple[ObservedCard, ...] = ()
    foundations: tuple[ObservedCard, ...] = ()
    waste: tuple[ObservedCard, ...] = ()  # as much of it as shows, the buried card first
    removed: tuple[ObservedCard, ...] = ()  # face up beside the game
    opened: ObservedCard | None = None  # the card on an open stock
    is_fanned: bool = False  # so the waste's cards are neighbours, and not odd corners of a heap
    stock_in_view: bool = False
    pack: tuple[Card, ...] = ()  # that the cards seem to be from, if that is known


@dataclass(frozen=True)
class Told:
    """What the player says, which beats what was seen or assumed."""

    down: Mapping[int, int] = field(default_factory=dict)  # face-down cards by column number
    stock: int | None = None
    pass_number: int | None = None
    cards: Mapping[Card, Card] = field(default_factory=dict)  # from what was read to what it is
