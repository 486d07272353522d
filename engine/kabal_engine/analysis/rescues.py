"""Orders of cards that can be won, by the smallest change to one that cannot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

from kabal_engine.records.decks import cut
from kabal_engine.rules.cards import Card
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Outcome
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for

RANDOM_DEALS = 1_000_000
TRY_SHARE = 0.03  # of the time, for each change


@dataclass(frozen=True)
class Rescue:
    order: tuple[Card, ...]  # after the change
    cut: int = 0  # how many cards go from the start to the end, after any swap
    swap: tuple[Card, ...] = ()


def _changes(order: Sequence[Card]) -> Iterator[Rescue]:
    """Cuts, then swaps with the nearest cards first, then a swap and a cut together."""
    size = len(order)
    cuts = sorted(range(1, size), key=lambda depth: min(depth, size - depth))
    pairs = [(n, n + apart) for apart in range(1, size) for n in range(size - apart)]
    yield from (Rescue(tuple(cut(order, depth)), depth) for depth in cuts)
    for depth, (one, other) in chain(product([0], pairs), ((c, p) for p in pairs for c in cuts)):
        cards = list(order)
        cards[one], cards[other] = cards[other], cards[one]
        yield Rescue(tuple(cut(cards, depth)), depth, (order[one], order[other]))


def rescue(
    order: Sequence[Card], dealt: Callable[[list[Card]], Table], budget: Budget
) -> Rescue | None:
    """The first change after which the deal is proved winnable, if there is time to find it."""
    for change in _changes(order):
        if budget.is_spent:
            break
        table, each = dealt(list(change.order)), replace(budget.part(TRY_SHARE), threads=1)
        if solver_for(table.rules).solve(table, each, write=False).outcome is Outcome.WINNABLE:
            return change
    return None
