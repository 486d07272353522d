"""Gives each pile its part in a Klondike table whose columns are known from earlier frames."""

from dataclasses import dataclass, replace

import numpy as np

from kabal_engine.cards import Card
from kabal_vision.layouts.klondike.columns import IN_LINE, Columns
from kabal_vision.layouts.klondike.fitting import Fit
from kabal_vision.layouts.klondike.places import FOUNDATION
from kabal_vision.layouts.klondike.side_piles import (
    ACE_ON_WASTE,
    IN_ONE_ROW,
    SidePiles,
    is_lone_ace,
    possible_side_piles,
)
from kabal_vision.layouts.layout import SAME_PLACE, STOCK, WASTE, Ground, Spots, familiarity
from kabal_vision.piles.gathering import MISSED_BACKS, Pile

FEWEST_FOR_LINE = 3
ABOVE_LINE = 1.1  # card widths
IN_LANE = 0.55  # of the pitch
WORTH_TRYING = 9.0
APART_FROM_FOUNDATIONS = 2.0


@dataclass(frozen=True)
class Lanes:
    columns: Columns
    xs: tuple[float, ...]  # of each column, which a player does not space quite evenly
    held: tuple[frozenset[Card], ...]

    @staticmethod
    def of(columns: Columns, before: "Lanes | None") -> "Lanes":
        usual = before.xs if before else [columns.place(n)[0] for n in range(len(columns.piles))]
        pairs = list(zip(usual, columns.piles, strict=True))
        xs = tuple((x + pile.x) / 2 if pile and pile.faces else x for x, pile in pairs)
        held = (
            frozenset(named.card for named in pile.run) if pile else frozenset()
            for _, pile in pairs
        )
        heads = np.array([(pile.x, pile.head) for pile in columns.piles if pile and pile.faces])
        if before and len(heads) >= FEWEST_FOR_LINE:
            # The map is never exact after a bump, so the line follows the columns.
            columns = replace(columns, slant=0.0, line=float(np.median(heads[:, 1])))
        return Lanes(replace(columns, piles=(None,) * len(xs)), xs, tuple(held))


def refit_tables(piles: list[Pile], ground: Ground) -> list[Fit]:
    """The likeliest first."""
    lanes: Lanes = ground.lattice
    parts: list[list[Pile]] = [[] for _ in lanes.xs]
    others: list[Pile] = []
    for pile in sorted(piles, key=lambda pile: pile.head):
        n = int(np.argmin(abs(np.array(lanes.xs) - pile.x)))
        (parts[n] if _is_in_column(pile, n, parts[n], ground) else others).append(pile)
    joined = tuple(
        Pile([m for pile in part for m in pile.members]) if part else None for part in parts
    )
    columns = replace(lanes.columns, piles=joined)
    fits = [
        Fit(
            ground.plane,
            columns,
            sides,
            sides.cost + _strangeness(sides, ground.sides, columns.pitch),
        )
        for sides in possible_side_piles(others, columns)
    ]
    best = min(fit.cost for fit in fits)
    return sorted((fit for fit in fits if fit.cost < best + WORTH_TRYING), key=lambda fit: fit.cost)


def _is_in_column(pile: Pile, n: int, above: list[Pile], ground: Ground) -> bool:
    """An arm may cut a column in two, or hide where it starts."""
    lanes: Lanes = ground.lattice
    below = lanes.columns.below_line(pile)
    if abs(pile.x - lanes.xs[n]) > IN_LANE * lanes.columns.pitch or below < -ABOVE_LINE:
        return False
    if below < IN_LINE:
        return not pile.is_faint or bool(lanes.held[n])
    if not pile.faces or any(
        np.hypot(*(pile.last - s)) < SAME_PLACE for s in ground.sides.values()
    ):
        return False
    is_known = any(named.card in lanes.held[n] for named in pile.run)
    if above and above[-1].faces:
        return is_known or pile.head - above[-1].last[1] < ground.plane.card_length
    return is_known or below < MISSED_BACKS


def _strangeness(sides: SidePiles, known: Spots, pitch: float) -> float:
    roles = [(sides.waste, WASTE), *((pile, FOUNDATION) for pile in sides.foundations)]
    cost = sum(familiarity([m.at for m in p.faces], role, known) for p, role in roles if p)
    # The finder can put a fanned waste's first card on the wrong side of its index.
    at_stock = (np.hypot(*(pile.last - known.get(STOCK, np.inf))) for pile in sides.foundations)
    cost += WORTH_TRYING * any(distance < SAME_PLACE for distance in at_stock)
    started = [spot for name, spot in known.items() if name.startswith(FOUNDATION)]
    for pile in sides.foundations if started and WASTE not in known else ():
        nearest = min(float(np.hypot(*(pile.last - spot))) for spot in started)
        cost += APART_FROM_FOUNDATIONS * (nearest > IN_ONE_ROW * pitch)
    # One photo seldom catches an ace on the waste, but a follower sees every one.
    return cost - ACE_ON_WASTE * bool(sides.waste and is_lone_ace(sides.waste))
