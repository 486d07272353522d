"""The colour inside the ends of face-down cards, which tells them from the table's own pattern."""

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards.marks import Kind

INSIDE_END = np.array([(x, y) for x in np.linspace(-0.3, 0.3, 7) for y in (0.09, 0.115, 0.14)])
TABLE_SAMPLES = 40  # along each side of the picture
UNLIKE_TABLE = 35  # grey levels
LIKELY_END, FEWEST_BACKS = 0.3, 3
NEARER_TABLE = 0.4  # the distance to the table's colour, over that to the backs'


def inside(frame: Array, ends: Array) -> Array:
    """For each end, the colours of a strip just inside it."""
    axes = np.stack([ends["across"], -ends["up"]], axis=1) * ends["width"][:, None, None]
    spots = np.clip(ends["at"][:, None] + INSIDE_END @ axes, 0, np.array(frame.shape[1::-1]) - 1)
    x, y = spots.astype(int).transpose(2, 0, 1)
    colours: Array = frame[y, x]
    return colours


def without_grain(frame: Array, ends: Array) -> Array:
    """Wood and cloth have lines like a card's edge, but no back's colour beside them."""
    is_back = ends["kind"] == Kind.BACK_END
    colours = inside(frame, ends).mean(axis=1)
    step = max(1, min(frame.shape[:2]) // TABLE_SAMPLES)
    table = np.median(frame[::step, ::step], axis=(0, 1))
    from_table = np.linalg.norm(colours - table, axis=1)
    is_likely = is_back & (ends["score"] > LIKELY_END)
    is_unlike = is_likely & (from_table > UNLIKE_TABLE)
    # Backs of the table's own colour cannot be told this way.
    weights = ends["score"] ** 3
    if is_unlike.sum() < FEWEST_BACKS or weights[is_unlike].sum() < weights[is_likely].sum() / 2:
        return ends
    from_backs = np.linalg.norm(colours - np.median(colours[is_unlike], axis=0), axis=1)
    kept: Array = ends[~is_back | (from_table > NEARER_TABLE * from_backs)]
    return kept
