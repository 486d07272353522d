"""Finds the pyramid among the cards. Lengths are in card widths, and y grows towards its base."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kabal_engine.pyramid import ROWS
from kabal_engine.table import Place
from kabal_vision.arrays import Array

HALF_PITCH = 0.36, 0.85  # from a card to one that lies on it, across
STEP = 0.28, 1.35  # and along
REACH = 0.62  # as a share of those two, from where a card should be
HOLE = 1.2  # in cards, for a place that is empty though a card lies on it
MOST_TIPS = 8
PLACES = [(row, n) for row in range(ROWS) for n in range(row + 1)]


@dataclass(frozen=True)
class Lattice:
    spots: dict[Place, Array]  # every place, filled or not
    filled: dict[Place, int]  # which of the points lies there
    stride: Array  # half the pitch, and the step

    @cached_property
    def holes(self) -> list[Place]:
        return [
            (row, n)
            for row, n in PLACES
            if (row, n) not in self.filled
            and any(0 <= k - n <= r - row for r, k in self.filled if r > row)
        ]

    @property
    def worth(self) -> float:
        return len(self.filled) - HOLE * len(self.holes)

    def refilled(self, points: Array) -> "Lattice":
        """The same pyramid in a later frame, where its cards may have been nudged."""
        before = np.array(list(self.spots.values()))
        filled = _nearest(list(self.spots), before, points, self.stride, set())
        spots = self.spots | {p: (self.spots[p] + points[n]) / 2 for p, n in filled.items()}
        return Lattice(spots, filled, self.stride)


def best_lattice(points: Array) -> Lattice:
    lattices = (_grown(points, tip, stride) for tip, stride in _beginnings(points))
    lone = _grown(points, points[points[:, 1].argmin()], np.array([0.56, 0.7]))
    return max((lone, *lattices), key=lambda lattice: lattice.worth)


def _beginnings(points: Array) -> Iterator[tuple[Array, Array]]:
    """Cards that something lies on, but which lie on nothing: and the tip, if that was missed."""
    gaps = points - points[:, None]
    across, along = abs(gaps[..., 0]), gaps[..., 1]
    covers = (across > HALF_PITCH[0]) & (across < HALF_PITCH[1])
    covers &= (along > STEP[0]) & (along < STEP[1])
    tips = np.flatnonzero(covers.any(axis=1) & ~covers.any(axis=0))
    for n in tips[np.argsort(points[tips, 1], kind="stable")][:MOST_TIPS]:
        steps = abs(gaps[n, covers[n]])
        stride = steps[steps[:, 1] < 1.5 * steps[:, 1].min()].mean(axis=0)
        yield points[n], stride
        if len(tips) > 1:
            yield points[n] - stride * (-1, 1), stride


def _grown(points: Array, tip: Array, stride: Array) -> Lattice:
    """Row by row, each from the one before, so that a slanting or widening pyramid is followed."""
    spots, filled = dict[Place, Array](), dict[Place, int]()
    strides, count, line = stride, 1, np.array([tip])
    for row in range(ROWS):
        places = [(row, n) for n in range(row + 1)]
        found = _nearest(places, line, points, stride, set(filled.values())) if len(points) else {}
        for (_, k), n in found.items():
            line[k] = (line[k] + 2 * points[n]) / 3
            for above in filled.keys() & {(row - 1, k - 1), (row - 1, k)}:
                strides, count = strides + abs(points[n] - points[filled[above]]), count + 1
        spots.update(zip(places, line, strict=True))
        filled |= found
        stride = strides / count
        line = _row_below(line, stride)
        if not found and row:
            points = points[:0]  # nothing further down can belong to it
    return Lattice(spots, filled, stride)


def _row_below(line: Array, stride: Array) -> Array:
    left, right = line + stride * (-1, 1), line + stride
    return np.concatenate([left[:1], (right[:-1] + left[1:]) / 2, right[-1:]])


def _nearest(
    places: list[Place], spots: Array, points: Array, stride: Array, used: set[int]
) -> dict[Place, int]:
    misses = np.hypot(*((spots[:, None] - points) / stride).T)
    near = np.nonzero(misses < REACH)
    filled: dict[Place, int] = {}
    for _, n, place in sorted(zip(*(part.tolist() for part in (misses[near], *near)), strict=True)):
        if places[place] not in filled and n not in used and n not in filled.values():
            filled[places[place]] = n
    return filled
