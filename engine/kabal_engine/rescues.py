"""The smallest change to an order of cards that makes its deal winnable."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kabal_engine.answers import Outcome
from kabal_engine.budget import Budget
from kabal_engine.cards import Card
from kabal_engine.following.decks import cut
from kabal_engine.games import game_of

TRY_SHARE = 0.03  # of the time, for each change


@dataclass(frozen=True)
class Rescue:
    order: tuple[Card, ...]  # after the change
    cut: int = 0  # how many cards go from the start to the end
    swap: tuple[Card, ...] = ()


def _changes(order: Sequence[Card]) -> Iterator[Rescue]:
    """Cuts, which keep the order of the deck, and then swaps, the nearest cards first."""
    size = len(order)
    for count in sorted(range(1, size), key=lambda count: min(count, size - count)):
        yield Rescue(tuple(cut(order, count)), count)
    for apart in range(1, size):
        for n in range(size - apart):
            cards = list(order)
            cards[n], cards[n + apart] = cards[n + apart], cards[n]
            yield Rescue(tuple(cards), swap=(order[n], order[n + apart]))


def rescue(
    order: Sequence[Card], dealt: Callable[[list[Card]], Any], budget: Budget
) -> Rescue | None:
    """One cut or one swap after which the deal is proved winnable, if there is time to find it."""
    for change in _changes(order):
        if budget.is_spent:
            break
        table, each = dealt(list(change.order)), replace(budget.part(TRY_SHARE), threads=1)
        if game_of(table).brain().solve(table, each, write=False).outcome is Outcome.WINNABLE:
            return change
    return None
