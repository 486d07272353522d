"""Gathers cards that overlap into piles, whatever the game. Lengths are in card widths."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import median

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards.marks import Kind
from kabal_vision.cards.naming import NamedCard
from kabal_vision.piles.plane import Plane

FAINTEST_END = 0.2
CLEAR_BACK = 0.9  # the summed scores of the ends of a face-down card that is surely there
FAINT_BACK = 0.3
OVERLAP_ACROSS = 0.6
OVERLAP_ALONG = 0.8  # of a card's length
BACK_REACH = np.array([0.4, 0.85])  # across and along, from one card of a fan to the next
FAN_REACH = np.array([0.74, 0.15])  # in a sideways fan, even with a card unread between
SAME_CARD = 0.3
LEVEL, A_ROW_ABOVE = 0.9, 1.25
FEWEST_FANS = 4
CLEARLY_UNCOVERED = 0.35  # the lead in openness over the next card of the pile
MISSED_FACES, MISSED_BACKS = 1.6, 2.6  # the longest gaps that they leave in a column


@dataclass(frozen=True, eq=False)
class Lying:
    """A face-up card, or one end of a face-down card, on the table's plane."""

    at: Array  # the card's middle
    shows: Array  # a unit vector towards the end that shows; zero when both do
    weight: float
    named: NamedCard | None = None
    # A face's y as its far end gives it, so that it can be held against those of backs.
    y_by_end: float = 0.0

    @cached_property
    def x(self) -> float:
        return float(self.at[0])

    @cached_property
    def y(self) -> float:
        return float(self.at[1])


class Pile:
    """Its members are in order of y, which grows towards the player."""

    def __init__(self, members: list[Lying]) -> None:
        self.members = sorted(members, key=lambda member: member.y)
        self.faces = [member for member in self.members if member.named]
        self.backs = [member for member in self.members if not member.named]
        best = max(member.weight for member in members)
        clear = [m for m in self.members if m.named or m.weight >= min(FAINT_BACK, best)]
        self.head, self.last = clear[0].y, (self.faces or clear)[-1].at
        # A long column may lean, so it is placed by where it starts.
        self.x = median(m.x for m in clear if m.y < self.head + 0.7)
        self.reach = float(self.last[1]) - self.head
        self.is_faint = not self.faces and sum(m.weight for m in clear) < CLEAR_BACK

    @cached_property
    def fanned_down(self) -> float:
        """Positive when the covered cards peep out on the side away from the player."""
        first, last = self.members[0].y + 0.12, self.members[-1].y - 0.12
        away = sum(m.weight * max(-m.shows[1], 0) for m in self.members if m.y < last)
        near = sum(m.weight * max(m.shows[1], 0) for m in self.members if m.y > first)
        return float(away - near)

    @cached_property
    def confidences(self) -> list[float]:
        return [member.named.confidence for member in self.faces if member.named]

    @cached_property
    def breadth(self) -> float:
        """How far the face-up cards are fanned sideways."""
        return max(member.x for member in self.faces) - min(member.x for member in self.faces)

    @cached_property
    def buried_first(self) -> list[NamedCard]:
        """The face-up cards taken as a heap or a fan, with the uncovered one last."""
        faces = [(member.named, member.at) for member in self.faces if member.named]
        if not faces:
            return []
        uncovered, spot = max(faces, key=lambda face: face[0].face.openness)
        faces.sort(key=lambda face: (face[0] is uncovered, -np.hypot(*(face[1] - spot))))
        return [named for named, _ in faces]

    @property
    def rivals(self) -> list[NamedCard]:
        """The buried cards of a heap that might be its uncovered one instead."""
        *buried, uncovered = self.buried_first
        lead = uncovered.face.openness - CLEARLY_UNCOVERED
        return [named for named in buried if named.face.openness > lead]

    @cached_property
    def run(self) -> list[NamedCard]:
        """The face-up cards taken as a column. Of two on one spot, the uncovered is the later."""
        faces = [(m.y + 0.08 * m.named.face.openness, m.named) for m in self.faces if m.named]
        return [named for _, named in sorted(faces, key=lambda face: face[0])]


def lying_by_ends(ends: Array, plane: Plane) -> list[Lying]:
    shows = plane.direction(ends["at"], ends["up"])
    middles = plane.from_picture(ends["at"]) - shows * plane.card_length / 2
    return list(map(Lying, middles, shows, ends["score"].tolist()))


def _lying_face_up(cards: list[NamedCard], plane: Plane) -> list[Lying]:
    faces = [named.face for named in cards]
    middles = np.reshape([face.middle for face in faces], (-1, 2))
    ups = plane.direction(middles, np.reshape([face.pose[0] for face in faces], (-1, 2)))
    lying = []
    for named, at, up in zip(cards, plane.from_picture(middles), ups, strict=True):
        face = named.face
        by_end = min(plane.from_picture(face.ends)[:, 1].tolist())
        y = by_end + plane.card_length / 2 if by_end < at[1] else at[1]
        lying.append(Lying(at, up * (not face.shows_both_ends), face.real, named, float(y)))
    return lying


def gather_piles(cards: list[NamedCard], ends: Array, plane: Plane) -> list[Pile]:
    """Face-up cards make the piles. Backs are less certain, so they join but never bridge them."""
    faces = _lying_face_up(cards, plane)
    ends = ends[(ends["kind"] == Kind.BACK_END) & (ends["score"] > FAINTEST_END)]
    # A long side is sometimes taken for an end.
    backs = [back for back in lying_by_ends(ends, plane) if abs(back.shows[1]) > 0.6]
    overlap = np.array([OVERLAP_ACROSS, OVERLAP_ALONG * plane.card_length])

    whole = _whole_backs(backs, faces, overlap)
    groups = _clusters(faces, overlap, FAN_REACH) + _clusters(whole, overlap)
    left = _grow(groups, [back for back in backs if back not in whole])
    groups += [g for g in _clusters(left, BACK_REACH) if max(m.weight for m in g) > FAINT_BACK]
    return _parted(_rejoined([Pile(group) for group in groups]))


def _rejoined(piles: list[Pile]) -> list[Pile]:
    """Mend columns that came apart where a card in them was missed."""
    fans = [pile.head for pile in piles if pile.faces and pile.fanned_down > CLEAR_BACK]
    mended: list[Pile] = []
    for pile in sorted(piles, key=lambda pile: pile.head):
        above = [one for one in mended if abs(one.last[0] - pile.x) < BACK_REACH[0]]
        # What starts well above the fans is the stock or a foundation.
        if above and pile.faces and fans and above[-1].head > median(fans) - LEVEL:
            upper = above[-1]
            is_fan = pile.fanned_down > CLEAR_BACK
            longest = MISSED_FACES * is_fan if upper.faces else MISSED_BACKS
            if pile.head - upper.last[1] < longest:
                mended.remove(upper)
                pile = Pile(upper.members + pile.members)
        mended.append(pile)
    return mended


def _parted(piles: list[Pile]) -> list[Pile]:
    """Cut the stock off a column that it almost touches: no column starts far above the others."""
    fans = [pile.head for pile in piles if pile.faces and pile.reach > SAME_CARD / 2]
    line = median(fans) if len(fans) >= FEWEST_FANS else -np.inf
    parted = []
    for pile in piles:
        is_joined = pile.faces and pile.head < line - A_ROW_ABOVE < line - LEVEL < pile.faces[0].y
        cut = line - LEVEL / 2 if is_joined else -np.inf
        above = [member for member in pile.backs if member.y < cut]
        parted += (
            [Pile(above), Pile([m for m in pile.members if m not in above])] if above else [pile]
        )
    return parted


def _whole_backs(backs: list[Lying], faces: list[Lying], overlap: Array) -> list[Lying]:
    """The ends of face-down cards that show from end to end, and so lie under nothing."""
    across, along = overlap.tolist()
    free = [
        back
        for back in backs
        if not any(abs(back.x - f.x) < across and abs(back.y - f.y) < along for f in faces)
    ]
    pairs = [
        (one, other)
        for one, other in combinations(free, 2)
        if math.hypot(one.x - other.x, one.y - other.y) < SAME_CARD
        and one.shows @ other.shows < 0
        and one.weight + other.weight > CLEAR_BACK
    ]
    return list(dict.fromkeys(back for pair in pairs for back in pair))


def linked(spots: Array, *reaches: Array) -> list[list[int]]:
    """The spots in groups, each within one of the reaches of another in its group."""
    apart = abs(spots[:, None] - spots)
    touching = np.any([np.all(apart < reach, axis=2) for reach in reaches], axis=0)
    label = np.arange(len(spots))
    while np.any((lowest := np.where(touching, label, len(spots)).min(axis=1)) != label):
        label = lowest
    return [np.flatnonzero(label == one).tolist() for one in np.unique(label)]


def _clusters(lying: list[Lying], *reaches: Array) -> list[list[Lying]]:
    groups = linked(np.array([member.at for member in lying]), *reaches) if lying else []
    return [[lying[n] for n in group] for group in groups]


def _grow(groups: list[list[Lying]], backs: list[Lying]) -> list[Lying]:
    """Add each back to the group that reaches it first. Returns those that none reaches."""
    spots = np.array([back.at for back in backs]).reshape(-1, 2)
    distance, owner = np.full(len(backs), np.inf), np.zeros(len(backs), int)
    waiting = np.ones(len(backs), bool)

    def reach_from(member: Lying, group: int) -> None:
        # A faint end makes a poor stepping stone.
        steps = np.hypot(*((spots - member.at) / BACK_REACH).T) / min(1, 0.3 + 2 * member.weight)
        nearer = waiting & (steps < distance)
        distance[nearer], owner[nearer] = steps[nearer], group

    for number, group in enumerate(groups):
        for member in group:
            reach_from(member, number)
    while np.any(distance < 1):
        n = int(distance.argmin())
        distance[n], waiting[n] = np.inf, False
        groups[owner[n]].append(backs[n])
        reach_from(backs[n], int(owner[n]))
    return [back for back, waits in zip(backs, waiting, strict=True) if waits]
