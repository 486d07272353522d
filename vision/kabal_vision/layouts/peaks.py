"""Finds rows whose covered cards lie face down, and which may have several tips."""

import numpy as np

from kabal_engine.rules.description import Game
from kabal_vision.arrays import Array
from kabal_vision.layouts.lattice import USUAL_STRIDE, Lattice, covering, nearest, with_backs
from kabal_vision.layouts.weights import Length, Share
from kabal_vision.piles.clusters import Lying
from kabal_vision.piles.weights import EndScore

MOST_STARTS, MOST_FITTED = 3, 6
REACHES = (3, 7, 13, 20)  # in places from the start, as the map is fitted further out
MOST_SHEAR = 0.4  # of the offset between rows. With more, columns could pass for them.
STIFFNESS = 0.5  # against bending the map to fit a few cards


def peak_lattices(lying: list[Lying], game: Game, *, has_lone: bool) -> list[Lattice]:
    """The likeliest first. Without `has_lone`, some face-down card must have another on it."""
    faces = [one for one in lying if one.named]
    backs = [
        one for one in lying if not one.named and one.peeps > 0 and one.weight > EndScore.FAINT_BACK
    ]
    points = np.array([one.at for one in faces + backs]).reshape(-1, 2)
    gaps, covers = covering(points)
    covers[: len(faces)] = False
    covers &= gaps[..., 1] < Length.OVERLAPS
    if not (faces and (has_lone or covers.any())):
        return []
    stride = np.median(abs(gaps[covers]), axis=0) if covers.any() else np.array(USUAL_STRIDE)
    places = np.array([(game.rows[r][n], r) for r, n in game.places], float)
    # Each start is a face-up card, which may lie at any place. The far ones are in the rows.
    starts = points[np.argsort(points[: len(faces), 1], kind="stable")[:MOST_STARTS]]
    tried = [(start, places - place) for start in starts for place in places]
    tried.sort(key=lambda one: -_support(one[1] + (one[0] - points[:, None]) / stride, len(faces)))
    found, step = {}, (float(stride[0]), float(stride[1]))
    for start, around in tried[: MOST_FITTED * len(starts)]:
        matrix = _map(around, points, start, stride)
        mapped = (around @ matrix[:2] + matrix[2]).tolist()
        spots = {place: (x, y) for place, (x, y) in zip(game.places, mapped, strict=True)}
        filled = nearest(spots, faces, step)
        is_upright = abs(matrix[1, 0]) < MOST_SHEAR * stride[0]
        if is_upright and (key := tuple(sorted(filled))) not in found:
            found[key] = with_backs(Lattice(game, spots, filled, step), lying)
    return sorted(found.values(), key=lambda one: one.cost)


def _support(misses: Array, faces: int) -> float:
    """`misses` is from each card to each place. Of equal fits, the one nearest the tips is best."""
    away = np.hypot(misses[..., 0], misses[..., 1])
    is_near = away.min(axis=1) < Share.REACH
    return float(is_near.sum() + is_near[:faces].sum() - away[0].argmin() / away.shape[1])


def _map(around: Array, points: Array, start: Array, stride: Array) -> Array:
    """The affine map to where each place lies from how it lies `around` the start, by the cards."""
    places = np.column_stack([around, np.ones(len(around))])
    matrix = usual = np.vstack([np.diag(stride), start])
    for reach in REACHES:
        misses = np.linalg.norm(((places @ matrix)[:, None] - points) / stride, axis=2)
        is_held = (misses.min(axis=1) < Share.REACH) & (abs(places[:, 0]) <= reach)
        given, seen = places[is_held], points[misses.argmin(axis=1)[is_held]]
        stiff = STIFFNESS * np.eye(3)
        matrix = np.linalg.solve(given.T @ given + stiff, given.T @ seen + stiff @ usual)
    return matrix
