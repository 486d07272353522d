"""What the engine answers, as data. The app puts it into words."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from kabal_engine.rules.cards import Card
from kabal_engine.rules.moves import Move

Line = tuple[Move, ...]

RUNNERS_UP = 3  # in a hint, at most


class HintStyle(StrEnum):
    NATURAL = "natural"  # as a good player plays, who does not turn the stock more than is needed
    STRONGEST = "strongest"


class HintAim(StrEnum):
    WIN = "win"
    CARDS = "cards"  # a game that cannot be won is played on, for the most cards out


class Reason(Enum):
    WON = auto()
    TURN_UP = auto()
    SHOW_WASTE = auto()
    SHOW_STOCK = auto()
    STUCK = auto()
    LOST = auto()
    WINS = auto()
    LOOK_THROUGH = auto()
    NEW_CARD = auto()
    KNOWN_CARD = auto()
    BEST_GUESS = auto()
    MOST_CARDS = auto()  # in a game that is proved lost
    LONG_SHOT = auto()  # the same, where no win was found but none is ruled out
    # Klondike
    FAN_OUT = auto()
    SAFE = auto()
    UNCOVERS = auto()
    UNCOVERS_MOST = auto()
    CLEARLY_BEST = auto()
    ONLY_WAY = auto()  # to uncover a card
    FEWEST_TURNS = auto()  # of the ways that are about as good
    GAP_FOR_KING = auto()
    TAKES_BACK = auto()
    FROM_WASTE = auto()
    LAST_CHANCE = auto()  # the waste card will not come round again
    SHIFTS_PACKETS = auto()
    IN_PASSING = auto()  # the waste card is in nobody's way, and saves turns later
    # FreeCell
    SPARE = auto()  # this plan puts nothing on the card, though another might
    FREES_CELL = auto()
    MAKES_GAP = auto()
    FREES_CARD = auto()  # which soon goes home
    NEEDED_LATER = auto()  # it uncovers a card that goes home later
    DIGS = auto()  # towards a card that then goes home
    CLEARS_COLUMN = auto()  # as one of several moves
    MAKES_PLACE = auto()  # for a card, on a parent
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


_UNWEIGHED = Reason.SHOW_WASTE, Reason.SHOW_STOCK, Reason.NO_PLAN


class Drawback(Enum):
    """What one line of moves gives up, beside a better one. The most telling comes first."""

    PASSES_BY = auto()
    RUSHES = auto()  # a card goes up that could still carry another
    NO_KING = auto()
    HIDES_FEWER = auto()
    TAKES_PLACE = auto()
    FILLS_GAP = auto()
    UNCOVERS_NONE = auto()
    FREES_FEWER = auto()
    USES_PARTNER = auto()
    SPENDS_PAIR = auto()
    OFF_SUIT = auto()
    BURIES = auto()
    TAKES_CELL = auto()
    BLIND = auto()  # it is chosen before the stock has been seen
    UNPROVED = auto()  # beside a certain win
    UNNAMED = auto()  # the search found it worse, but for none of these reasons


class Refusal(Enum):
    """Why a move is not legal."""

    GAME_IS_WON = auto()
    OTHER_GAME = auto()  # this game has no move of that kind
    NOT_SHOWING = auto()
    NOT_IN_COLUMN = auto()
    HAS_GONE = auto()
    COVERED = auto()
    NO_TAKE_BACK = auto()
    NO_RUN = auto()
    MIXED_RUN = auto()  # the ranks follow, but the suit changes
    WHICH_COLUMN = auto()
    NO_COLUMN = auto()
    ALREADY_THERE = auto()
    UNTURNED = auto()
    ONLY_KING = auto()
    WRONG_RANK = auto()
    WRONG_COLOUR = auto()
    TOO_LONG = auto()
    NOT_DUE = auto()
    WHOLE_RUNS = auto()
    CELLS_FULL = auto()
    NO_BUILDING = auto()
    NOT_NEIGHBOUR = auto()
    NOT_OUTRANKED = auto()
    REMOVE_FIRST = auto()
    NOT_13 = auto()
    NEEDS_PARTNER = auto()
    TABLE_FIRST = auto()
    MUST_MATCH = auto()
    STOCK_EMPTY = auto()
    STOCK_LEFT = auto()
    NO_PASS = auto()
    GAP_AT_DEAL = auto()


@dataclass(frozen=True)
class Remark:
    """A reason, a drawback or a refusal, with the cards and numbers that its sentence names."""

    kind: Reason | Drawback | Refusal
    card: Card | None = None
    other: Card | None = None
    column: int | None = None
    count: int = 1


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
    is_close: bool = False  # within the noise of the choice that it was compared with


@dataclass(frozen=True, kw_only=True)
class Answer:
    """An answer carries its table's assumptions, as it is a proof only if there are none."""

    assumed: tuple[str, ...] = ()

    @property
    def is_certain(self) -> bool:
        """Whether it is certain for the table as it was given, assumptions and all."""
        raise NotImplementedError

    @property
    def is_proved(self) -> bool:
        return self.is_certain and not self.assumed

    @property
    def is_conditional(self) -> bool:
        """Certain, if the assumptions are right."""
        return self.is_certain and not self.is_proved


@dataclass(frozen=True)
class Advice(Answer):
    reason: Reason  # why the last of the moves is made; any before it prepare it
    win_chance: float
    moves: Line = ()
    turn_up: tuple[int, ...] = ()
    runners_up: tuple[Choice, ...] = ()
    obstacle: Obstacle | None = None
    evidence: tuple[float, ...] = ()  # what an estimated chance was worked out from
    purposes: tuple[Remark | None, ...] = ()  # what each of the first moves is for
    is_hopeless: bool = False  # next to no game that was tried was won, which is no proof
    can_play_on: bool = False  # it cannot be won, but more cards can be got out
    is_undecided: bool = False  # no verdict in time. The chance is that of such tables in general.

    @property
    def is_weighed(self) -> bool:
        """Whether the chance says enough about this table to be compared with another."""
        return not self.is_undecided and self.reason not in _UNWEIGHED

    @property
    def is_certain(self) -> bool:
        return self.is_lost or self.reason in (Reason.WON, Reason.WINS)

    @property
    def is_lost(self) -> bool:
        return self.reason in (Reason.STUCK, Reason.LOST, Reason.MOST_CARDS)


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
class SearchResult(Answer):
    outcome: Outcome
    moves: Line = ()
    tally: Tally | None = None
    obstacle: Obstacle | None = None
    out_of_memory: bool = False  # the search reached its cap
    win_chance: float | None = None  # by the hints, where it depends on unknown cards
    is_machine_full: bool = False  # the computer had less memory than the cap

    @property
    def is_certain(self) -> bool:
        if self.tally:
            return self.tally.is_complete and not self.tally.undecided
        return self.outcome is not Outcome.UNDECIDED

    @property
    def shares(self) -> tuple[float, float, float]:
        """The share of the arrangements that can be won, between its bounds. It needs a tally.

        Whatever a player wins can be won, so none of the three is below the player's chance.
        """
        assert self.tally
        (low, high), least = self.tally.bounds(), self.win_chance or 0
        return max(low, least), max(self.tally.share, least), max(high, least)

    @property
    def claim(self) -> Outcome:
        """The outcome as it may be stated, since "unwinnable" always means a proof."""
        is_unproved_loss = self.outcome is Outcome.UNWINNABLE and self.is_conditional
        return Outcome.DEPENDS if is_unproved_loss else self.outcome
