"""The stage's result: the cards in a frame, before they are taken as any game."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from kabal_engine.rules.cards import Card
from kabal_engine.rules.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.assignment import NamedCard, mistrusted, name_faces
from kabal_vision.cards.detector import Detections
from kabal_vision.cards.ends import rescored
from kabal_vision.cards.faces import Face, join_faces, of_their_size
from kabal_vision.cards.knowledge import DeckKnowledge
from kabal_vision.cards.second_deck import second_deck
from kabal_vision.frames.quality import is_grey

LEAST_REAL = 0.5
LEAST_CONFIDENCE = 0.2
LIKELY_JOKER = 2 / 3  # more than even, as they are rarer on tables than in training
UNKNOWN_DECK = DeckKnowledge()


@dataclass(frozen=True)
class Cards:
    named: list[NamedCard]
    ends: Array
    size: tuple[int, int]
    problems: list[Problem]
    is_mirrored: bool = False
    spares: tuple[Face, ...] = ()  # too weak to be named, unless the pack turns out to need them
    hands: Array = field(default_factory=lambda: np.zeros((0, 2)))  # spots that lie on one


def cards_in(
    frame: Array,
    detections: Detections,
    misread: Mapping[Card, Card],
    knowledge: DeckKnowledge = UNKNOWN_DECK,
) -> Cards:
    """`misread` is what the player has said of earlier frames."""
    found = [knowledge.applied(face) for face in join_faces(detections)]
    faces = [face for face in found if face.real > LEAST_REAL]
    size = frame.shape[1], frame.shape[0]
    # The namer goes by colour first, and would call every card of a grey picture black.
    if faces and is_grey(frame):
        return Cards([], detections.ends[:0], size, [Problem(Trouble.NO_COLOUR)])
    legible = [f for f in faces if not f.joker and f.real * f.chances.max() > LEAST_CONFIDENCE]
    jokers = [Problem(Trouble.JOKER)] * any(face.joker_chance > LIKELY_JOKER for face in faces)
    named = name_faces(legible)
    if misread:
        named = name_faces(mistrusted(named, misread))
    upright = frame[:, ::-1] if detections.is_mirrored else frame
    ends = of_their_size(rescored(upright, detections.ends), legible)
    problems = jokers + second_deck(upright, named, ends)
    spares = tuple(face for face in found if not face.joker and face not in legible)
    return Cards(
        named, ends, size, problems, detections.is_mirrored, spares, detections.hands["at"]
    )
