"""Tells the stock, the waste and the foundations apart, wherever the player put them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise, product

from kabal_engine.cards import ACE, SUITS, Card
from kabal_vision.layouts.klondike.columns import Columns
from kabal_vision.piles.gathering import Pile

MOST_PILES = 6
FANNED = 0.45
STRAY = 7.0
STRAY_BACKS, STRAY_FAINT_BACK = 3.0, 0.8
BESIDE_FOUNDATIONS = 2.0
FAR_ABOVE, FAR_BELOW = 4.0, 6.0  # the columns' line
OVERLAPS_COLUMNS = 1.3
NEXT_TO, IN_ONE_ROW = 1.65, 1.35  # in column pitches. Foundations lie closer than most piles.
TOUCHING = 0.9  # card widths. So near the waste, a card has come loose from its fan.
BROKEN_RULE, ACE_ON_WASTE = 0.9, 1.5
BELOW_COLUMNS, BESIDE_COLUMNS = 0.25, 2.3


@dataclass(frozen=True)
class SidePiles:
    stock: Pile | None
    waste: Pile | None
    foundations: tuple[Pile, ...]
    strays: tuple[Pile, ...]
    cost: float


def possible_side_piles(
    piles: list[Pile], columns: Columns, most_cost: float = math.inf
) -> Iterator[SidePiles]:
    others = sorted((pile for pile in piles if pile not in columns.piles), key=lambda pile: pile.x)
    oddness = {pile: _placing(pile, columns) for pile in others}
    likeliest = sorted(others, key=lambda pile: oddness[pile] - _as_stray(pile))
    face_up = sorted([pile for pile in likeliest if pile.faces][:MOST_PILES], key=others.index)
    stocks = [pile for pile in likeliest if not pile.faces][:2]
    in_columns = [named.card for pile in columns.piles if pile for named in pile.run]
    near = face_up + stocks
    apart = {(one, other): _apart(one, other) / columns.pitch for one in near for other in near}
    as_stray = {pile: _as_stray(pile) for pile in others}
    as_foundations = cache(lambda foundations: _as_foundations(foundations, in_columns))
    for waste in [None, *face_up]:
        rest = [pile for pile in face_up if pile is not waste]
        most = min(len(rest), len(SUITS))
        for count in range(max(most - 2, 0), most + 1):
            for foundations, stock in product(combinations(rest, count), [None, *stocks]):
                used = (stock, waste, *foundations)
                cost = sum((oddness if pile in used else as_stray)[pile] for pile in others)
                if cost < most_cost:
                    cost += as_foundations(foundations)
                    cost += _arrangement(stock, waste, foundations, columns, apart)
                    strays = tuple(pile for pile in others if pile not in used)
                    yield SidePiles(stock, waste, foundations, strays, cost)


def least_costs_beside(piles: list[Pile], rows: list[tuple[Pile, ...]]) -> Iterator[float]:
    """For each row, the same as `least_cost`, however its columns are spaced and numbered."""
    costs = {pile: min(_fanning(pile), _as_stray(pile)) for pile in piles}
    extras = {pile: _as_stray(pile) - costs[pile] for pile in piles if pile.faces}
    for row in rows:
        beside = sorted(extra for pile, extra in extras.items() if pile not in row)
        yield sum(costs[pile] for pile in piles if pile not in row) + sum(beside[: -len(SUITS) - 1])


def least_cost(piles: list[Pile], columns: Columns) -> float:
    """No way to take the piles beside `columns` costs less than this."""
    others = [pile for pile in piles if pile not in columns.piles]
    return sum(min(_placing(pile, columns), _as_stray(pile)) for pile in others)


def _apart(one: Pile, other: Pile) -> float:
    """The shortest step between two piles, which is naturally longer along the cards."""
    spots = [[(m.x, m.y) for m in pile.faces] or [pile.last.tolist()] for pile in (one, other)]
    return min(math.hypot(a[0] - b[0], (a[1] - b[1]) / 1.4) for a in spots[0] for b in spots[1])


def _as_stray(pile: Pile) -> float:
    if not pile.faces:
        return STRAY_FAINT_BACK if pile.is_faint else STRAY_BACKS
    return STRAY * min(sum(pile.confidences), 2) + 2 * (pile.reach > FANNED)


def _fanning(pile: Pile) -> float:
    return 2.5 * max(pile.reach - FANNED, 0)


def _placing(pile: Pile, columns: Columns) -> float:
    """How odd it is for any side pile to lie where, and as, this one does."""
    below, slot = columns.below_line(pile), columns.slot(pile)
    outside = max(-0.3 - slot, slot - 6.3, 0)
    cost = _fanning(pile) + 1.5 * max(-FAR_ABOVE - below, below - FAR_BELOW, 0)
    cost -= math.log(max(pile.confidences, default=1))
    if abs(below) < (1 if outside else OVERLAPS_COLUMNS):
        return cost + BESIDE_COLUMNS + (0 if outside > 0.3 else 2 * STRAY)
    return cost + min(1.5 * outside, 1.5 + 0.3 * outside) + BELOW_COLUMNS * (below > 0)


def _as_foundations(foundations: tuple[Pile, ...], in_columns: list[Card]) -> float:
    piles = [[named.card for named in pile.buried_first] for pile in foundations]
    highest = [pile[-1] for pile in piles]
    twins = len(highest) - len({card.suit for card in highest})
    impossible = sum(
        any(other.suit == card.suit and other.rank < card.rank for other in in_columns)
        for card in highest
    )
    mixed = sum(other.suit != pile[-1].suit for pile in piles for other in pile[:-1])
    # Foundations rise together, and as the columns empty.
    ranks = sorted([ACE, ACE, *(card.rank for card in highest)])
    towering = min(0.3 * (ranks[-1] - ranks[-2]), 2.5)
    fanned = sum(pile.breadth > FANNED for pile in foundations)
    return float(BROKEN_RULE * (twins + impossible) + 1.5 * (mixed + fanned) + towering)


def _arrangement(
    stock: Pile | None,
    waste: Pile | None,
    foundations: tuple[Pile, ...],
    columns: Columns,
    apart: dict[tuple[Pile, Pile], float],
) -> float:
    """The waste lies by the stock, and the foundations lie together, away from both."""
    cost = sum(min(1.2 * max(apart[pair] - NEXT_TO, 0), 3) for pair in pairwise(foundations))
    if stock:
        cost += 2.5 * any(apart[stock, pile] < NEXT_TO for pile in foundations)
    else:
        cost += sum(0.5 * (columns.slot(pile) < 1.5) for pile in foundations)
    if stock and waste:
        cost += min(2.5 * max(apart[stock, waste] - NEXT_TO, 0), 5)
    elif waste:
        cost += 0.4 + 0.3 * min(max(columns.slot(waste) - 1.3, 0), 4)
    if waste:
        cost += BESIDE_FOUNDATIONS * sum(apart[waste, pile] < IN_ONE_ROW for pile in foundations)
        cost += STRAY * sum(apart[waste, pile] * columns.pitch < TOUCHING for pile in foundations)
        # An ace does not stay on the waste for long.
        cost += ACE_ON_WASTE * is_lone_ace(waste)
    return cost


def is_lone_ace(pile: Pile) -> bool:
    return [named.card.rank for named in pile.buried_first] == [ACE]
