"""How much a search may spend."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from kabal_engine.errors import KabalError, quoted

MEGABYTE = 10**6
LEAST_MEMORY, USUAL_MEMORY = 10 * MEGABYTE, 1000 * MEGABYTE
STATES_PER_SECOND = 5_000_000  # on two cores of an ordinary laptop
SOLVING_SHARE = 0.7  # of a hint's time, where a proof is possible


class CalledOff(Exception):
    """Nobody wants the answer any more."""


@dataclass
class _StateClock:
    """Advances with the states that are searched, so every machine gives the same answer."""

    states: int = 0

    def __call__(self) -> float:
        return self.states / STATES_PER_SECOND


@dataclass(frozen=True)
class Budget:
    seconds: float = 1.0
    memory: int = USUAL_MEMORY  # bytes, for the states that were met
    threads: int = 2
    start: float = field(default_factory=time.perf_counter)
    called_off: Event | None = None  # once this is set, the search ends with CalledOff
    clock: Callable[[], float] = time.perf_counter

    def __post_init__(self) -> None:
        if not isinstance(self.seconds, int | float) or not 0 <= self.seconds < math.inf:
            raise KabalError(
                "The time must be a number of seconds, not {value}.", value=quoted(self.seconds)
            )
        if self.memory < LEAST_MEMORY:
            raise KabalError("A search needs at least {count} MB.", count=LEAST_MEMORY // MEGABYTE)

    @staticmethod
    def of_states(states: int, memory: int = USUAL_MEMORY) -> "Budget":
        return Budget(states / STATES_PER_SECOND, memory, threads=1, start=0, clock=_StateClock())

    def spend(self, states: int) -> None:
        self._stop_if_called_off()
        if isinstance(self.clock, _StateClock):
            self.clock.states += states

    @property
    def left(self) -> float:
        self._stop_if_called_off()
        return self.start + self.seconds - self.clock()

    def _stop_if_called_off(self) -> None:
        if self.called_off and self.called_off.is_set():
            raise CalledOff

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

    def anew(self, times: float = 1) -> "Budget":
        """A budget that starts now, and lasts `times` as long as this one."""
        return replace(self, seconds=times * self.seconds, start=self.clock())

    def part(self, share: float, threads: int | None = None) -> "Budget":
        """A budget that starts now, with that share of this one's time, or all that is left."""
        seconds = max(0, min(share * self.seconds, self.left))
        return replace(self, seconds=seconds, threads=threads or self.threads, start=self.clock())
