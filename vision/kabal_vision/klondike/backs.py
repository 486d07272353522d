"""Counts the face-down cards of fanned columns.

A back's ornament can look like an edge, and a borderless back's edge can be invisible. But one
player fans every column by about the same step, so the edges are chosen to fit one step.
"""

import numpy as np

from kabal_vision.marks import Array
from kabal_vision.piles import Pile

STEPS = np.geomspace(0.1, 0.75, 24)  # in card widths
EVEN_ODDS = 0.27  # the score at which a mark is as likely an edge as not
UNEVENNESS = 0.28  # of the logarithm of a step
ODD_STEP = 2.5  # the most that a step of the wrong size costs
UNSEEN_EDGE = 1.2
CLEAR_EDGE = 0.45
SLIVER = 0.04


def count_backs(piles: list[Pile]) -> dict[Pile, int]:
    fits = {pile: _best_fans(pile) for pile in piles}
    step = int(np.argmax(np.sum([gain for gain, _ in fits.values()], axis=0)))
    counts = {}
    for pile, (_, count) in fits.items():
        peeps_out = any(
            back.weight > CLEAR_EDGE and back.y < pile.faces[0].y + SLIVER
            for back in pile.backs
            if pile.faces
        )
        counts[pile] = max(int(count[step]), peeps_out) + (not pile.faces)
    return counts


def _best_fans(pile: Pile) -> tuple[Array, Array]:
    """For each step: how well the best chain of edges fits it, and how many cards that makes."""
    start = pile.faces[0].y if pile.faces else float(pile.last[1])
    edges = [back for back in pile.backs[::-1] if back.shows[1] < 0 and back.y < start - SLIVER]
    places = np.array([start, *(edge.y for edge in edges)])
    gains, counts = np.zeros((2, len(places), len(STEPS)))
    each_step = np.arange(len(STEPS))
    for n, edge in enumerate(edges, 1):
        gaps = np.maximum(places[:n] - edge.y, 1e-3)[:, None] / STEPS
        cards = np.maximum(np.round(gaps - 0.1), 1)
        uneven = (np.log(gaps / cards) / UNEVENNESS) ** 2 / 2
        # Only the gap to the face-up card may be a sliver: elsewhere that is one edge seen twice.
        uneven[0] = np.minimum(uneven[0], ODD_STEP)
        options = gains[:n] - uneven - UNSEEN_EDGE * (cards - 1)
        before = options.argmax(axis=0)
        gains[n] = options[before, each_step] + 3 * np.log(edge.weight / EVEN_ODDS)
        counts[n] = (counts[:n] + cards)[before, each_step]
    return gains.max(axis=0), counts[gains.argmax(axis=0), each_step]
