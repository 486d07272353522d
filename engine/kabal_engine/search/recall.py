"""Keeps the latest decisions, so that a hint asked for again comes at once, and is the same."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Decision = TypeVar("Decision")

MOST_DECISIONS = 256


class Recall(Generic[Decision]):
    def __init__(self) -> None:
        self._decisions: dict[Hashable, Decision] = {}

    def recall(self, key: Hashable, decide: Callable[[], Decision]) -> Decision:
        decision = self._decisions.get(key)
        if decision is None:
            decision = decide()
            if len(self._decisions) >= MOST_DECISIONS:
                self._decisions = {}
            self._decisions[key] = decision
        return decision
