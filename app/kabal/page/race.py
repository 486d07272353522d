"""A race for two: each plays Klondike with a deck of their own."""

import time
from collections.abc import Callable
from dataclasses import asdict

from kabal.companion import Companion
from kabal.page.seat import Seat
from kabal_engine.cards import DECK
from kabal_engine.errors import KabalError
from kabal_engine.following.record import Result
from kabal_engine.games import KlondikeRules
from kabal_engine.legacy import KLONDIKE

SIDES = ("left", "right")
HALVES = ((0.0, 0.54), (0.46, 1.0))  # they overlap, since nobody lays cards to the millimetre
LONGEST_NAME, MOST_MINUTES = 30, 120
COUNTDOWN = 3.0  # seconds


class Race:
    def __init__(
        self,
        names: list[str],
        rules: KlondikeRules,
        minutes: float | None,
        changed: Callable[[], None],
        *,
        shares_camera: bool,
    ) -> None:
        self.names = dict(zip(SIDES, (name.strip() for name in names), strict=False))
        if len(names) != len(SIDES) or not all(
            0 < len(n) <= LONGEST_NAME for n in self.names.values()
        ):
            raise KabalError(f"A race needs two names, of 1 to {LONGEST_NAME} characters each.")
        if minutes is not None and not 0 < minutes <= MOST_MINUTES:
            raise KabalError(f"The clock can run for {MOST_MINUTES} minutes at most.")
        self.rules, self.minutes, self.shares_camera = rules, minutes, shares_camera
        house_rules = {"game": KLONDIKE.name} | asdict(rules)
        self.seats = {
            side: Seat(
                Companion(house_rules, save=False, has_neighbour=True),
                changed,
                half if shares_camera else (0, 1),
            )
            for side, half in zip(SIDES, HALVES, strict=True)
        }
        self.want_hints: set[str] = set()
        self.gave_up: set[str] = set()
        self.start: float | None = None
        self.final: dict[str, int] | None = None  # the counts, once it is over

    @property
    def has_hints(self) -> bool:
        return self.want_hints == set(SIDES)

    @property
    def is_dealt(self) -> bool:
        return all(seat.companion.position for seat in self.seats.values())

    def begin(self) -> None:
        if not self.is_dealt:
            raise KabalError("Both games must be dealt and in view first.")
        self.start = self.start or time.monotonic() + COUNTDOWN

    @property
    def elapsed(self) -> float | None:
        """Negative during the countdown."""
        return None if self.start is None else time.monotonic() - self.start

    def counts(self) -> dict[str, int]:
        if self.final:
            return self.final
        return {side: _count(seat) for side, seat in self.seats.items()}

    def is_stuck(self, side: str) -> bool:
        record = self.seats[side].companion.follower.record
        return side in self.gave_up or bool(record and record.result is Result.STOPPED)

    def judge(self) -> bool:
        """Ends the race if it is over, and says whether it just did."""
        elapsed = self.elapsed
        if self.final or elapsed is None or elapsed < 0:
            return False
        counts = self.counts()
        is_late = self.minutes is not None and elapsed >= 60 * self.minutes
        if is_late or len(DECK) in counts.values() or all(map(self.is_stuck, SIDES)):
            self.final = counts
        return bool(self.final)

    @property
    def winners(self) -> list[str]:
        """Both, for a tie."""
        return [s for s in SIDES if self.final and self.final[s] == max(self.final.values())]

    def close(self) -> None:
        for seat in self.seats.values():
            seat.close()


def _count(seat: Seat) -> int:
    record = seat.companion.follower.record
    if record and record.result is Result.WON:
        return len(DECK)
    return sum(card.rank for card in record.position.foundations) if record else 0
