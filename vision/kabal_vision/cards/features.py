"""What the fitted odds are told about an index, and about a pair of them."""

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards import namer
from kabal_vision.cards.marks import MarkKind, middles
from kabal_vision.odds import logit

ALIKE = 0.15  # the logarithm of the ratio of two sizes that pass for equal
AT_ITS_END = 0.5, 0.12  # card widths, across and along, between a card's end and where it should be
FURTHEST_MIDDLES = 1.2  # card widths, as by two indices of a card when one's corner is mistaken
FAINTEST = 0.001  # the nets' chances say no more beyond this


def index_features(indices: Array, outputs: Array, ends: Array) -> Array:
    """How clear each is, how like the others in size, and whether a card's end lies by it."""
    signs = namer.chances(outputs[:, namer.RANK])
    clarity = indices["score"] * (1 - signs[:, namer.NO_INDEX])
    sizes = indices["width"], indices["glyph"], indices["glyph"] / indices["length"]
    columns = [
        logit(indices["score"], FAINTEST),
        logit(signs[:, namer.NO_INDEX], FAINTEST),
        np.log(signs[:, : namer.NO_INDEX].max(axis=1) + FAINTEST),
        *(likeness_in_size(size, clarity) for size in sizes),
        *(_end_score(indices, ends[ends["kind"] == kind]) for kind in tuple(MarkKind)[1:]),
    ]
    return np.column_stack(columns)


def likeness_in_size(sizes: Array, clarity: Array) -> Array:
    """For each mark, the logarithm of the share of the clear others that have its size."""
    peers = clarity**2 * (1 - np.eye(len(sizes)))
    alike = np.exp(-((np.log(sizes[:, None] / sizes) / ALIKE) ** 2) / 2)
    likeness: Array = np.log(((alike * peers).sum(axis=1) + 0.1) / (peers.sum(axis=1) + 0.1))
    return likeness


def _end_score(indices: Array, ends: Array) -> Array:
    """Of the clearest of those ends that could be of the index's own card."""
    expected = middles(indices) + indices["up"] * indices["length"][:, None] / 2
    misses = in_frames_of(indices[:, None], ends["at"] - expected[:, None]) / AT_ITS_END
    nearness = np.exp(-(misses**2).sum(axis=2) / 2) * (indices["up"] @ ends["up"].T > 0.8)
    score: Array = (nearness * ends["score"]).max(axis=1, initial=0)
    return score


def pair_features(indices: Array) -> tuple[Array, Array]:
    """The pairs that lie near enough to be on one card, in both orders, and the features of each.

    Names are left out, as what equal ones prove depends on the pack.
    """
    spots = middles(indices)
    apart = np.linalg.norm(spots[:, None] - spots, axis=2)
    is_near = apart < FURTHEST_MIDDLES * (indices["width"][:, None] + indices["width"]) / 2
    pairs = np.argwhere(is_near & ~np.eye(len(indices), dtype=bool))
    one, other = indices[pairs.T]
    # Mirrored for an index in a right corner, so that one case serves for both.
    hand = np.where(one["side"] < 0, -1, 1)
    across, along = in_frames_of(one, other["at"] - one["at"]).T
    gap_across, gap_along = in_frames_of(one, spots[pairs[:, 1]] - spots[pairs[:, 0]]).T
    alignment = np.vecdot(one["up"], other["up"])
    clear = indices["score"] ** 2
    columns = [
        across * hand,
        along * one["width"] / one["length"],
        *(np.log(abs(gap) + 0.02) for gap in (across, along, gap_across, gap_along)),
        gap_across * hand,
        gap_along,
        alignment,
        np.log(1.001 - np.minimum(abs(alignment), 1)),
        one["side"] * hand,
        other["side"] * hand,
        *(np.log(one[size] / other[size]) for size in ("glyph", "width")),
        one["glyph"] / one["width"],
        *(mark[field] for mark in (one, other) for field in ("score", "uncovered")),
        np.full(len(pairs), clear @ (indices["side"] < 0) / (clear.sum() + 0.1)),
    ]
    return pairs, np.column_stack(columns)


def in_frames_of(marks: Array, steps: Array) -> Array:
    """Steps in the picture, as card widths across each mark's card and up it."""
    (a, b), (c, d), (x, y) = (
        (one[..., 0], one[..., 1]) for one in (marks["across"], marks["up"], steps)
    )
    area = np.maximum(abs(a * d - b * c), 0.1) * np.where(a * d < b * c, -1, 1) * marks["width"]
    return np.stack([(x * d - y * c) / area, (y * a - x * b) / area], axis=-1)
