"""Cards spread face up in overlapping rows, to show their order. Lengths are in card widths."""

from dataclasses import dataclass

import numpy as np

from kabal_engine.cards import DECK, Card
from kabal_engine.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.naming import NamedCard
from kabal_vision.piles.gathering import linked
from kabal_vision.piles.plane import Plane

NEIGHBOURS = np.array([1.25, 0.4])  # across and along, even with a card unread between them
WIDEST_STEP, SLIP = 0.8, 0.1
SHORTEST_ROW = 4  # where there are other cards too, since three may be the waste
BESIDE_A_GAME = 20  # cards
MOST_OF_THEM = 0.85
GREATEST_TURN = 0.5  # the sine of a card's angle to the others
ROOM_FOR_TWO, SAME_SPOT = 1.6, 0.2  # as shares of the usual step


@dataclass(frozen=True)
class Spread:
    order: tuple[Card, ...]
    cards: list[NamedCard]
    doubts: list[Problem]
    problems: list[Problem]


def read_spread(cards: list[NamedCard], plane: Plane) -> Spread | None:
    """The first card is the most buried one of its row, and lies at the far left."""
    plane = plane.from_player()
    rows = _rows(cards, plane)
    count = sum(map(len, rows))
    if count < min(BESIDE_A_GAME, MOST_OF_THEM * len(cards)):
        return None
    if sum(row[0][1].face.openness - row[-1][1].face.openness for row in rows) > 0.2 * len(rows):
        rows = _rows(cards, plane.turned_round())
    order = [named for row in rows for _, named in row]
    names = [named.card for named in order]
    gaps = np.concatenate([[*np.diff([x for x, _ in row]), np.nan] for row in rows])
    gaps = np.nan_to_num(gaps / np.nanmedian(gaps), nan=1)
    doubts = [
        Problem(Trouble.WHICH_ORDER, tuple(names[n : n + 2]))
        for n in np.flatnonzero(gaps < SAME_SPOT).tolist()
    ]
    problems = [Problem(Trouble.DOUBLED_CARD, (card,)) for card in DECK if names.count(card) > 1]
    absent = [card for card in DECK if card not in [named.card for named in cards]]
    if len(absent) == 1 and not problems and gaps.max() > ROOM_FOR_TWO:
        after = int(gaps.argmax())
        names.insert(after + 1, absent[0])
        doubts.append(Problem(Trouble.WHICH_ORDER, tuple(names[after : after + 3])))
    if len(DECK) // 2 < len(names) != len(DECK):
        missing = tuple(card for card in DECK if card not in names)
        problems.append(Problem(Trouble.CARD_COUNT, missing, count=len(names)))
    return Spread(tuple(names), order, doubts, problems)


def _rows(cards: list[NamedCard], plane: Plane) -> list[list[tuple[float, NamedCard]]]:
    """Each card with the x of its leftmost index, which is better known than that of its middle."""
    middles = plane.from_picture(np.array([named.face.middle for named in cards]))
    rows: list[tuple[float, list[tuple[float, NamedCard]]]] = []
    for group in linked(middles, NEIGHBOURS):
        is_all = len(group) == len(cards) or len(cards) >= 2 * BESIDE_A_GAME
        across, along = np.ptp(middles[group], axis=0)
        if len(group) < (2 if is_all else SHORTEST_ROW) or along > across + SLIP:
            continue
        faces = [cards[n].face for n in group]
        lefts: Array = np.array([_left(face.indices, plane) for face in faces])
        spots, ups = np.swapaxes([(face.middle, face.pose[0]) for face in faces], 0, 1)
        turns = plane.direction(spots, ups)[:, 0]
        steps, drops = np.diff([np.sort(lefts), middles[group, 1][np.argsort(lefts)]])
        # Close columns link up too, but their cards overlap downwards.
        is_sideways = np.mean((steps < WIDEST_STEP) & (abs(drops) < steps + SLIP)) >= 0.5
        is_level = along < 0.5 * np.ptp(lefts) + SLIP
        if is_sideways and is_level and np.max(np.abs(turns)) < GREATEST_TURN:
            row = [(float(lefts[k]), cards[group[k]]) for k in np.argsort(lefts, kind="stable")]
            rows.append((float(middles[group, 1].mean()), row))
    return [row for _, row in sorted(rows, key=lambda one: one[0])]


def _left(indices: Array, plane: Plane) -> float:
    """A faint mark may be a neighbour's, joined to this card by mistake."""
    clear = indices[indices["score"] >= indices["score"].max() / 2]
    return float(plane.from_picture(clear["at"])[:, 0].min())
