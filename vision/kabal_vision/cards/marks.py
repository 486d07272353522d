"""Marks: the spots on cards that the finder points out, and that training labels."""

from enum import IntEnum

import numpy as np

from kabal_vision.arrays import Array

CLEAR_MARK, CLEAR_END = 0.4, 0.55
FEW_STRAYS = 20  # faint marks, away from any clear one


class MarkKind(IntEnum):
    INDEX = 0  # the middle of the rank sign in a corner
    BACK_END = 1  # the middle of a short edge of a face-down card
    FACE_END = 2  # the same on a face-up card


ON_HAND = len(MarkKind)  # the kind of a mark that is only a spot on a hand or sleeve, with no score


# Places and sizes are in pixels. `up` points out of the card at the mark's own end, so it is the
# way up of an index, and `across` points to that index's right.
MARK = np.dtype(
    [
        ("kind", "i1"),
        ("score", "f4"),
        ("at", "f4", 2),
        ("up", "f4", 2),
        ("across", "f4", 2),
        ("glyph", "f4"),  # the height of the rank sign
        ("width", "f4"),
        ("length", "f4"),
        ("side", "f4"),  # 1 for an index in its own left corner, -1 in its right, between in doubt
        ("uncovered", "f4"),  # the chance that nothing lies on the card
        # How much further an index lies from its corner than `usual_inset` says, in card widths
        # and card lengths. Large print may have the suit sign in the corner, before the rank.
        ("inset", "f4", 2),
        ("carried", "f4"),  # the chance that the card is in a hand
    ]
)


def usual_inset(glyph: Array, width: Array, length: Array) -> Array:
    """From a card's side and from its end to the middle of a rank sign, on most decks."""
    return np.stack([0.045 * width + 0.36 * glyph, 0.045 * length + 0.5 * glyph], axis=-1)


def usual(values: Array, marks: Array) -> Array:
    """The median over the marks, in which a few clear ones outweigh many faint ones."""
    # NumPy's weighted quantile takes ten times as long, and this is asked in every look.
    order = np.argsort(values, axis=0)
    below = np.cumsum(marks["score"][order] ** 4, axis=0, dtype=float)
    middle = np.argmax(below >= below[-1] / 2, axis=0, keepdims=True)
    median: Array = np.take_along_axis(np.sort(values, axis=0), middle, axis=0)[0]
    return median


def clear_face_ends(ends: Array) -> Array:
    clear: Array = ends[(ends["kind"] == MarkKind.FACE_END) & (ends["score"] > CLEAR_END)]
    return clear


def speckles(marks: Array) -> Array:
    """Which are faint and far from any clear mark, if there are so many that they are the table."""
    clear = marks[marks["score"] > min(CLEAR_END, 0.7 * marks["score"].max(initial=0))]
    is_near = distances(marks, clear) < clear["length"]
    # A cloth often passes for backs, so they speak only for their own kind.
    is_near &= (clear["kind"] != MarkKind.BACK_END) | (marks["kind"][:, None] == clear["kind"])
    strays: Array = ~is_near.any(axis=1) & (marks["kind"] != ON_HAND)
    return strays if strays.sum() > FEW_STRAYS else np.zeros_like(strays)


def distances(marks: Array, others: Array) -> Array:
    """From each mark to each of the others, in pixels. Complex numbers are the quickest way."""
    apart: Array = abs((marks["at"] @ (1, 1j))[:, None] - others["at"] @ (1, 1j))
    return apart


def middles(indices: Array) -> Array:
    """Where each index puts the middle of its card."""
    sizes = np.column_stack([indices["width"], indices["length"]])
    from_corner = usual_inset(indices["glyph"], *sizes.T) + indices["inset"] * sizes
    inwards, downwards = (sizes / 2 - from_corner).T
    inwards *= np.where(indices["side"] < 0, -1, 1)
    middle: Array = (
        indices["at"] + indices["across"] * inwards[:, None] - indices["up"] * downwards[:, None]
    )
    return middle
