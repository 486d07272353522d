"""Solves and plays many numbered deals, on all cores."""

import multiprocessing
import os
import signal
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

from kabal_engine.analysis.selfplay import by_hints
from kabal_engine.rules.deals import deal
from kabal_engine.rules.description import Rules
from kabal_engine.search.answers import Outcome, Reason
from kabal_engine.search.budget import LEAST_MEMORY, Budget
from kabal_engine.solvers.registry import advisor_for, solver_for


@dataclass(frozen=True)
class Survey:
    rules: Rules
    deals: range
    played: range  # the deals that are also played by the hints
    seconds: float  # for each verdict
    hint_seconds: float
    memory: int  # bytes, for all cores together

    def results(self) -> Generator[tuple[Outcome, bool | None], None, None]:
        """In the order of the deals, so that a survey cut short is still a fair sample."""
        deal(self.deals[-1], self.rules)  # a number past the game's last is refused at once
        load = advisor_for if self.played else solver_for
        load(self.rules)  # compiled once, and not by every process
        cores = min(_cores(), len(self.deals))
        job = partial(self._result, max(LEAST_MEMORY, self.memory // cores))
        with multiprocessing.get_context("spawn").Pool(cores, _leave_ctrl_c_to_the_parent) as pool:
            yield from pool.imap(job, self.deals)

    def _result(self, memory: int, number: int) -> tuple[Outcome, bool | None]:
        position, solve = deal(number, self.rules), solver_for(self.rules).solve
        outcome = solve(position, Budget(self.seconds, memory, threads=1), write=False).outcome
        if number not in self.played:
            return outcome, None
        if outcome is Outcome.UNWINNABLE:
            return outcome, False
        *_, (_, last) = by_hints(position, Budget(self.hint_seconds, memory, threads=1))
        return outcome, last.reason is Reason.WON


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
