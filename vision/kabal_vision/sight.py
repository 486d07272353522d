"""Everything that one frame shows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kabal_engine.cards import Card
from kabal_engine.problems import Problem, Trouble
from kabal_vision.eyes import Sighting
from kabal_vision.faces import join_faces
from kabal_vision.klondike.reading import TableSight, read_table
from kabal_vision.marks import Array
from kabal_vision.naming import NamedCard, corrected, name_faces
from kabal_vision.quality import is_grey, picture_problems
from kabal_vision.settling import WHOLE_FRAME

LEAST_REAL = 0.5
LEAST_CONFIDENCE = 0.2
SURE = 0.93


@dataclass(frozen=True)
class Sight:
    cards: list[NamedCard]
    table: TableSight | None
    doubts: list[Problem]
    problems: list[Problem]

    def extent(self, frame: Array) -> Array:
        """Two corners of the part of `frame` that the game takes up, as shares of its size."""
        if not self.table:
            return WHOLE_FRAME
        places = self.table.places
        spots = np.array(
            [*places.columns, places.stock, places.waste, *(n.face.middle for n in self.cards)]
        )
        margin = max(named.face.indices["length"][0] for named in self.cards) * 0.7
        corners: Array = np.array([spots.min(axis=0) - margin, spots.max(axis=0) + margin])
        return corners / frame.shape[1::-1]


def understand(frame: Array, sighting: Sighting, corrections: Mapping[Card, Card]) -> Sight:
    """`corrections` go from a card as it was read to what the player says that it is."""
    faces = [face for face in join_faces(sighting) if face.real > LEAST_REAL]
    # The namer goes by colour first, and would call every card of a grey picture black.
    if faces and is_grey(frame):
        return Sight([], None, [], [Problem(Trouble.NO_COLOUR)])
    size = frame.shape[1], frame.shape[0]
    legible = [f for f in faces if not f.joker and f.real * f.chances.max() > LEAST_CONFIDENCE]
    cards = name_faces(legible)
    table = read_table(cards, sighting.ends, size)
    if corrections:
        cards = name_faces(corrected(table.cards if table else cards, corrections))
        table = read_table(cards, sighting.ends, size)

    if table:
        cards, doubts, problems = table.cards, table.doubts.copy(), table.problems.copy()
    else:
        doubts, problems = [], [Problem(Trouble.NO_TABLE if cards else Trouble.NO_CARDS)]
    doubts += [
        Problem(Trouble.WHICH_CARD, (n.card, *n.others)) for n in cards if n.confidence < SURE
    ]
    problems += [Problem(Trouble.JOKER)] * any(face.joker for face in faces)
    # A picture that was read without trouble is good enough, however it measures.
    if doubts or not table:
        indices = np.concatenate([sighting.indices[:0], *(named.face.indices for named in cards)])
        problems = picture_problems(frame, indices) + problems
    return Sight(cards, table, doubts, problems)
