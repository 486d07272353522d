"""What is uncertain about a fitted table, apart from the names of its cards."""

from itertools import pairwise

import numpy as np

from kabal_engine.description import Suits
from kabal_engine.problems import Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.marks import Kind
from kabal_vision.cards.naming import NamedCard
from kabal_vision.layouts.klondike.fitting import Fit
from kabal_vision.piles.gathering import lying_by_ends
from kabal_vision.piles.plane import in_frame

CLEAR_END = 0.6
# In card widths
SAME_END = 0.2
IN_LANE = 0.4
ROOM_FOR_INDEX = 0.3

Doubt = tuple[Trouble, list[NamedCard]]


def _column_cards(fit: Fit) -> list[list[NamedCard]]:
    return [pile.run if pile else [] for pile in fit.columns.piles]


def _foundation_cards(fit: Fit) -> set[NamedCard]:
    return {pile.buried_first[-1] for pile in fit.sides.foundations}


def _waste_cards(fit: Fit) -> set[NamedCard]:
    return set(fit.sides.waste.buried_first[-1:] if fit.sides.waste else [])


def rival_fits(fits: list[Fit]) -> list[Doubt]:
    best = fits[0]
    for rival in fits[1:]:
        if _column_cards(rival) != _column_cards(best):
            return [(Trouble.WHICH_COLUMNS, [])]
        moved = _foundation_cards(rival) ^ _foundation_cards(best)
        moved |= _waste_cards(rival) ^ _waste_cards(best)
        if moved:
            return [(Trouble.WHICH_PILE, sorted(moved, key=lambda named: str(named.card)))]
    return []


def unclear_heaps(fit: Fit) -> list[Doubt]:
    piles = filter(None, (fit.sides.waste, *fit.sides.foundations))
    return [(Trouble.WHICH_UNCOVERED, [p.buried_first[-1], *p.rivals]) for p in piles if p.rivals]


def odd_foundations(fit: Fit) -> list[Doubt]:
    """Where the runs were built by the rules, two foundations of a suit are likelier a bad fit."""
    pairs = [pair for run in _column_cards(fit) for pair in pairwise(run)]
    if not all(Suits.ALTERNATE.fit(child.card, parent.card) for parent, child in pairs):
        return []
    if all(_column_cards(fit)) and (fit.sides.waste or not pairs):
        return []  # there is no other part for either
    highest = [pile.buried_first[-1] for pile in fit.sides.foundations]
    suits = [named.card.suit for named in highest]
    twins = [named for named in highest if suits.count(named.card.suit) > 1]
    return [(Trouble.WHICH_PILE, twins)] * bool(twins)


def unread_columns(fit: Fit, ends: Array) -> set[int]:
    """Columns in which the end of a face-up card shows, but no index was read to go with it."""
    unread = set()
    clear = ends[(ends["kind"] == Kind.FACE_END) & (ends["score"] > CLEAR_END)]
    for card in lying_by_ends(clear, fit.plane):
        for n, pile in enumerate(fit.columns.piles):
            x, head = fit.columns.place(n)
            x, last = pile.last.tolist() if pile else (x, head)
            inside = abs(card.x - x) < IN_LANE and head - IN_LANE < card.y < last + 2 * IN_LANE
            if inside and not (pile and any(abs(m.y - card.y) < SAME_END for m in pile.faces)):
                unread.add(n + 1)
    return unread


def cut_off_columns(fit: Fit, size: tuple[int, int]) -> list[int]:
    """Columns that could hold a card outside the picture."""
    half = np.array([0, fit.plane.card_length / 2 - ROOM_FOR_INDEX])
    cut = []
    for n, pile in enumerate(fit.columns.piles):
        spots = [(pile.x, pile.head) - half, pile.last + half] if pile else [fit.columns.place(n)]
        if not in_frame(fit.plane.to_picture(np.array(spots)), size):
            cut.append(n + 1)
    return cut
