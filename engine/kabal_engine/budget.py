"""How much a search may spend."""

import math
import time
from dataclasses import dataclass, field, replace
from threading import Event

from kabal_engine.errors import KabalError

MEGABYTE = 10**6
LEAST_MEMORY, USUAL_MEMORY = 10 * MEGABYTE, 1000 * MEGABYTE
SOLVING_SHARE = 0.7  # of a hint's time, where a proof is possible


class CalledOff(Exception):
    """Nobody wants the answer any more."""


@dataclass(frozen=True)
class Budget:
    seconds: float = 1.0
    memory: int = USUAL_MEMORY  # bytes, for the states that were met
    threads: int = 2
    start: float = field(default_factory=time.perf_counter)
    called_off: Event | None = None  # once this is set, the search ends with CalledOff

    def __post_init__(self) -> None:
        if not isinstance(self.seconds, int | float) or not 0 <= self.seconds < math.inf:
            raise KabalError(f"The time must be a number of seconds, not {self.seconds!r}.")
        if self.memory < LEAST_MEMORY:
            raise KabalError(f"A search needs at least {LEAST_MEMORY // MEGABYTE} MB.")

    @property
    def left(self) -> float:
        if self.called_off and self.called_off.is_set():
            raise CalledOff
        return self.start + self.seconds - time.perf_counter()

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

    def anew(self, times: float = 1) -> "Budget":
        """That many times the whole time, from now."""
        return replace(self, seconds=times * self.seconds, start=time.perf_counter())

    def part(self, share: float) -> "Budget":
        """That share of the whole time, from now, as far as it lasts."""
        seconds = max(0, min(share * self.seconds, self.left))
        return replace(self, seconds=seconds, start=time.perf_counter())
