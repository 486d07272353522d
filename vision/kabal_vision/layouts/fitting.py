"""Fits each game's geometry to the piles. A fit's cost is against the cards' being no game."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from kabal_engine.description import Game
from kabal_vision.layouts.columns import Columns
from kabal_vision.layouts.lattice import lattices
from kabal_vision.layouts.layout import Ground
from kabal_vision.layouts.side_piles import (
    Geometry,
    SidePiles,
    as_side_pile,
    as_stray,
    capacity,
    possible_side_piles,
)
from kabal_vision.layouts.spacing import level_piles, possible_rows, spacings
from kabal_vision.layouts.weights import Cost, Share
from kabal_vision.piles.gathering import Lying, Pile, gather_piles
from kabal_vision.piles.piles import Piles
from kabal_vision.piles.plane import Plane

MOST_PILES = 26


@dataclass(frozen=True)
class Fit:
    game: Game
    plane: Plane
    geometry: Geometry
    sides: SidePiles
    cost: float


@dataclass(frozen=True)
class _Start:
    """A choice of columns or a lattice, which has yet to be numbered and given side piles."""

    least: float  # no fit from it costs less
    cost: float  # so far
    game: Game
    plane: Plane
    middle: tuple[Pile, ...] | Geometry
    others: list[Pile]


def best_fits(piles: Piles, games: list[Game]) -> list[Fit]:
    """The best and its close rivals, or none. Only what could still win is worked out."""
    starts: list[_Start] = []
    first_cost = Cost.ANY_GAME + (Cost.ASKED_FOR if len(games) == 1 else 0)
    for plane, lying in piles.views():
        cost = first_cost + Cost.CAMERA_OPPOSITE * plane.facing
        for game in (game for game in games if game.rows):
            starts += _lattice_starts(game, plane, lying, cost + _as_pack(piles, game))
        gathered = gather_piles(lying)
        clear = [pile for pile in gathered if not pile.is_faint]
        levels = level_piles(clear) if len(clear) <= MOST_PILES else []
        for game in (game for game in games if game.columns):
            as_pack = 0 if piles.has_neighbour else _as_pack(piles, game)
            starts += _column_starts(game, plane, gathered, levels, cost + as_pack, piles)
    fits, most = list[Fit](), 0.0
    for start in sorted(starts, key=lambda start: start.least):
        if start.least >= most:
            break
        for geometry, cost in _geometries(start, piles, most):
            margin = 0 if isinstance(geometry, Columns) else Cost.WORTH_TRYING
            others = _own(start.others, geometry, piles)
            for sides, more in possible_side_piles(
                start.game, geometry, others, {}, most + margin - cost
            ):
                fits.append(Fit(start.game, start.plane, geometry, sides, cost + more))
                most = min(most, cost + more + Cost.CLOSE)
    fits.sort(key=lambda fit: fit.cost)
    if not fits or fits[0].cost >= 0:
        return []
    margin = Cost.WORTH_TRYING if fits[0].game.rows else Cost.CLOSE
    return [fit for fit in fits if fit.cost < fits[0].cost + margin]


def refits(piles: Piles, ground: Ground) -> list[Fit]:
    """For a game whose geometry is known from earlier frames, the likeliest first."""
    geometry, others = ground.geometry.refilled(piles.lying_on(ground.plane), ground.sides)
    others = _own(others, geometry, piles)
    ways = possible_side_piles(ground.game, geometry, others, ground.sides, math.inf)
    fits = [Fit(ground.game, ground.plane, geometry, *way) for way in ways]
    fits.sort(key=lambda fit: fit.cost)
    return [fit for fit in fits if fit.cost < fits[0].cost + Cost.WORTH_TRYING]


def _own(others: list[Pile], geometry: Geometry, piles: Piles) -> list[Pile]:
    """Beside a neighbour, a game is no wider than its columns."""
    if piles.has_neighbour and isinstance(geometry, Columns):
        return [pile for pile in others if geometry.outside(pile) < Share.IN_LANE]
    return others


def _as_pack(piles: Piles, game: Game) -> float:
    """The cost of the names that show twice, or with two decks, of there being so few such."""
    count = len(piles.on_table)
    doubles = count - len({named.card for named in piles.on_table})
    if game.decks == 1:
        return Cost.DOUBLED * doubles
    return Cost.SECOND_DECK + max(count**2 / (2 * len(game.pack)) - 2 * doubles, 0)


def _lattice_starts(game: Game, plane: Plane, lying: list[Lying], cost: float) -> Iterator[_Start]:
    at_best = 2 * Cost.PLACED_PILE + Cost.PLACED_STOCK
    for lattice in lattices([one for one in lying if one.named], game.rows):
        if (so_far := cost + Cost.LATTICE + lattice.cost) + at_best < 0:
            yield _Start(so_far + at_best, so_far, game, plane, lattice, lattice.others(lying))


def _column_starts(
    game: Game,
    plane: Plane,
    gathered: list[Pile],
    levels: list[list[Pile]],
    cost: float,
    piles: Piles,
) -> Iterator[_Start]:
    as_column = cache(lambda pile: _as_column(pile, game))
    left_out = {pile: 0.0 if piles.has_neighbour else as_stray(pile) for pile in gathered}
    gains = {pile: min(as_side_pile(pile, game) - left_out[pile], 0) for pile in gathered}
    order, room = sorted(gathered, key=gains.__getitem__), capacity(game) + 1
    for row in possible_rows(levels, len(game.columns)):
        so_far = (
            cost + sum(map(as_column, row)) + Cost.EMPTY_COLUMN * (len(game.columns) - len(row))
        )
        others = [pile for pile in order if pile not in row]
        at_best = sum(map(left_out.__getitem__, others)) + sum(
            map(gains.__getitem__, others[:room])
        )
        if so_far + at_best < 0:
            yield _Start(so_far + at_best, so_far, game, plane, row, others)


def _as_column(pile: Pile, game: Game) -> float:
    cost = Cost.PLACED_PILE + Cost.PLACED_COVERED * (len(pile.faces[1:]) + pile.clear_backs)
    cost += Cost.FANNED_BACKWARDS * max(-pile.fanned_down, 0)
    cost += Cost.ASKEW * max(pile.askew - Share.ASKEW, 0)
    cost += Cost.STRAY * sum(abs(a.x - b.x) > Share.IN_LANE for a, b in pairwise(pile.faces))
    if not game.hides:
        return cost + Cost.NEEDLESS_BACK * pile.clear_backs + (0 if pile.faces else Cost.STRAY)
    pairs = pairwise(pile.run) if game.shows_only_runs else ()
    return cost + Cost.BROKEN_RUN * sum(not game.builds.fit(b.card, a.card) for a, b in pairs)


def _geometries(start: _Start, piles: Piles, most: float) -> Iterator[tuple[Geometry, float]]:
    if not isinstance(start.middle, tuple):
        yield start.middle, start.cost
        return
    plane, size = start.plane, piles.cards.size
    for columns, cost in spacings(start.middle, start.game):
        if start.least + cost < most:
            empty = [columns.place(n) for n, pile in enumerate(columns.piles) if not pile]
            cost += Cost.OUT_OF_FRAME * sum(not plane.shows([spot], size) for spot in empty)
            if piles.has_neighbour:
                off = (columns.xs[0] + columns.xs[-1]) / 2 - plane.centre(size)[0]
                cost += Cost.OFF_CENTRE * abs(off)
            yield columns, start.cost + cost
