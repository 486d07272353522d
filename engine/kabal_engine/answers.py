"""What the engine answers, as data. The app puts it into words."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from kabal_engine.cards import Card
from kabal_engine.moves import Move

Line = tuple[Move, ...]

RUNNERS_UP = 3  # in a hint, at most


class Reason(Enum):
    WON = auto()
    TURN_UP = auto()
    SHOW_WASTE = auto()
    STUCK = auto()
    LOST = auto()
    WINS = auto()
    LOOK_THROUGH = auto()
    NEW_CARD = auto()
    KNOWN_CARD = auto()
    BEST_GUESS = auto()
    # Klondike
    FAN_OUT = auto()
    SAFE = auto()
    UNCOVERS = auto()
    UNCOVERS_MOST = auto()
    FROM_WASTE = auto()
    # Pyramid
    ONLY_MOVE = auto()
    LONE_KING = auto()
    FREES_CARDS = auto()
    BEST_PAIR = auto()
    SAVES_PARTNER = auto()
    # Spider
    FINISHES_RUN = auto()
    EMPTIES_COLUMN = auto()
    JOINS_SUIT = auto()
    TURNS_CARD = auto()
    FILLS_GAPS = auto()
    TIDIES = auto()
    DEALS = auto()
    NO_PLAN = auto()  # none was found, which is no proof that there is none


@dataclass(frozen=True)
class Obstacle:
    """Pyramid cards of one rank that cannot all find a partner."""

    cards: tuple[Card, ...]
    under: tuple[Card, ...]  # partners that they cover, and so cannot take
    over: tuple[Card, ...]  # partners that cover them
    partners: int  # how many others are left


@dataclass(frozen=True)
class Choice:
    moves: Line
    win_chance: float


@dataclass(frozen=True)
class Advice:
    reason: Reason  # why the last of the moves is made; any before it prepare it
    win_chance: float
    moves: Line = ()
    turn_up: tuple[int, ...] = ()
    runners_up: tuple[Choice, ...] = ()
    obstacle: Obstacle | None = None
    evidence: tuple[float, ...] = ()  # what an estimated chance was worked out from

    @property
    def is_weighed(self) -> bool:
        """Whether the chance means anything."""
        return self.reason is not Reason.SHOW_WASTE

    @property
    def is_certain(self) -> bool:
        return self.reason in (Reason.WON, Reason.WINS, Reason.STUCK, Reason.LOST)


class Outcome(StrEnum):
    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    DEPENDS = "depends"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Tally:
    """Verdicts on many deals, or on many arrangements of the unknown cards."""

    won: int = 0
    lost: int = 0
    undecided: int = 0
    is_complete: bool = False  # every one was tried, so chance plays no part

    @property
    def total(self) -> int:
        return self.won + self.lost + self.undecided

    @property
    def share(self) -> float:
        return self.won / self.total

    def bounds(self, deviations: float = 1.96) -> tuple[float, float]:
        """Wilson's interval, with the undecided lost for its low end and won for its high end."""
        spread = 0 if self.is_complete else deviations**2

        def end(won: int, side: int) -> float:
            root = (spread * (won * (self.total - won) / self.total + spread / 4)) ** 0.5
            return float(min(max((won + spread / 2 + side * root) / (self.total + spread), 0), 1))

        return end(self.won, -1), end(self.won + self.undecided, 1)

    @property
    def margin(self) -> float:
        return max(abs(end - self.share) for end in self.bounds())


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    moves: Line = ()
    tally: Tally | None = None
    obstacle: Obstacle | None = None
    out_of_memory: bool = False  # the search reached its cap
    win_chance: float | None = None  # by the hints, where the tally says little
    is_machine_full: bool = False  # the computer had less memory than the cap
