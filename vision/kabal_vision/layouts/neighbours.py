"""Leaves out the edge of a second Klondike game that lies beside the one that is followed."""

from dataclasses import replace

import numpy as np

from kabal_engine.klondike import COLUMNS
from kabal_vision.arrays import Array
from kabal_vision.cards.detector import CLEAR_MARK, Detections
from kabal_vision.cards.faces import middles
from kabal_vision.layouts.layout import Ground
from kabal_vision.piles.gathering import linked
from kabal_vision.piles.plane import Plane, fit_plane

# In card widths
BEYOND_COLUMNS = 0.8
SAME_LANE = np.array([0.3, 0.9])
IN_LINE = 0.6
FEWEST_MARKS = 10
UNEVENNESS = 4.0  # the cost of uneven gaps, against that of lying off the picture's middle


def without_neighbours(
    detections: Detections, width: int, height: int, known: Ground | None
) -> Detections:
    """A game is as wide as its columns, which at the deal are the seven most in the middle."""
    clear = detections.indices[detections.indices["score"] > CLEAR_MARK]
    if known:
        plane, (left, *_, right) = known.plane, known.lattice.xs
    elif len(clear) >= FEWEST_MARKS:
        plane = fit_plane(clear)
        centre = plane.from_picture(np.array([width, height]) / 2)[0]
        lanes = _lanes(detections, plane)
        windows = [lanes[n : n + COLUMNS] for n in range(len(lanes) - COLUMNS + 1)]
        if not windows:
            return detections
        left, *_, right = min(
            windows, key=lambda xs: abs(xs.mean() - centre) + UNEVENNESS * np.ptp(np.diff(xs))
        )
    else:
        return detections

    def is_own(pixels: Array) -> Array:
        xs = plane.from_picture(pixels)[:, 0]
        inside: Array = (xs > left - BEYOND_COLUMNS) & (xs < right + BEYOND_COLUMNS)
        return inside

    own = is_own(middles(detections.indices))
    ends = detections.ends[is_own(detections.ends["at"])]
    indices, ranks, suits = detections.indices[own], detections.ranks[own], detections.suits[own]
    return replace(detections, indices=indices, ends=ends, ranks=ranks, suits=suits)


def _lanes(detections: Detections, plane: Plane) -> Array:
    """The x of each column, in order. A pile above or below one counts with it."""
    clear = detections.indices[detections.indices["score"] > CLEAR_MARK]
    spots = plane.from_picture(middles(clear))
    piles = sorted(float(spots[group, 0].mean()) for group in linked(spots, SAME_LANE))
    lanes = np.split(np.array(piles), np.flatnonzero(np.diff(piles) > IN_LINE) + 1)
    return np.array([lane.mean() for lane in lanes])
