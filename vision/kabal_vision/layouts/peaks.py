"""Finds rows whose covered cards lie face down, and which may have several tips."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from kabal_engine.rules.description import Game
from kabal_vision.arrays import Array
from kabal_vision.layouts.lattice import USUAL_STRIDE, Lattice, covering, nearest, with_backs
from kabal_vision.layouts.weights import Length, Share
from kabal_vision.piles.clusters import Lying
from kabal_vision.piles.weights import EndScore

MOST_STARTS, MOST_KEPT = 4, 3
REACHES = (3, 7, 13, 20)  # in places from the first tip, as the map is fitted further out
STIFFNESS = 0.5  # against bending the map to fit a few cards


def peak_lattices(lying: list[Lying], game: Game, *, has_lone: bool) -> list[Lattice]:
    """The likeliest first. Without `has_lone`, some face-down card must have another on it."""
    cards = [
        one for one in lying if one.named or (one.peeps > 0 and one.weight > EndScore.FAINT_BACK)
    ]
    points = np.array([one.at for one in cards]).reshape(-1, 2)
    gaps, covers = covering(points)
    covers &= (gaps[..., 1] < Length.OVERLAPS) & np.array([not one.named for one in cards], bool)[
        :, None
    ]
    tips = np.array(covers.any(axis=1) & ~covers.any(axis=0))
    starts = [(points[n], np.median(abs(gaps[covers]), axis=0)) for n in _farthest(points, tips)]
    if has_lone:
        faces = np.array([bool(one.named) for one in cards], bool)
        starts += [(points[n], np.array(USUAL_STRIDE)) for n in _farthest(points, faces)]
    found = []
    for (start, stride), tip in product(starts, game.rows[0]):
        spots = dict(
            zip(
                game.places,
                map(tuple, _mapped(game, points, start, stride, tip).tolist()),
                strict=True,
            )
        )
        step = float(stride[0]), float(stride[1])
        filled = nearest(spots, [one for one in cards if one.named], step)
        found.append(with_backs(Lattice(game, spots, filled, step), lying))
    kinds = {(*one.filled.items(), one.backs): one for one in found}
    return sorted(kinds.values(), key=lambda one: one.cost)[: len(kinds) if has_lone else MOST_KEPT]


def _farthest(points: Array, among: Array) -> Iterator[int]:
    numbers = np.flatnonzero(among)
    yield from numbers[np.argsort(points[numbers, 1], kind="stable")][:MOST_STARTS].tolist()


def _mapped(game: Game, points: Array, start: Array, stride: Array, tip: int) -> Array:
    """Where each place lies, if that tip is at `start`: an affine map, fitted to the cards."""
    places = np.array([(game.rows[r][n] - tip, r, 1) for r, n in game.places], float)
    matrix = usual = np.vstack([np.diag(stride), start])
    for reach in REACHES:
        misses = np.linalg.norm(((places @ matrix)[:, None] - points) / stride, axis=2)
        is_held = (misses.min(axis=1) < Share.REACH) & (abs(places[:, 0]) <= reach)
        given, seen = places[is_held], points[misses.argmin(axis=1)[is_held]]
        stiff = STIFFNESS * np.eye(3)
        matrix = np.linalg.solve(given.T @ given + stiff, given.T @ seen + stiff @ usual)
    spots: Array = places @ matrix
    return spots
