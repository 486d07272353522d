"""Everything that one frame shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kabal_engine.cards import Card
from kabal_engine.following.evidence import SURE
from kabal_engine.legacy import KLONDIKE, PYRAMID
from kabal_engine.moves import Turn
from kabal_engine.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.colours import without_grain
from kabal_vision.cards.detector import Detections
from kabal_vision.cards.faces import join_faces
from kabal_vision.cards.naming import NamedCard, corrected, mistrusted, name_faces
from kabal_vision.cards.second_deck import second_deck
from kabal_vision.frames.pixels import WHOLE_FRAME
from kabal_vision.layouts.klondike import reading as klondike
from kabal_vision.layouts.layout import STOCK, WASTE, Layout, Size
from kabal_vision.layouts.pyramid import reading as pyramid
from kabal_vision.layouts.spreads import Spread, read_spread
from kabal_vision.piles.plane import Plane, fit_plane
from kabal_vision.quality import is_grey, picture_problems

LEAST_REAL = 0.5
LEAST_CONFIDENCE = 0.2
STEEPEST = 50  # degrees
# Each has `read_afresh` and `read_again`. The first that finds its game has it.
GEOMETRIES: dict[str, Any] = {PYRAMID.name: pyramid, KLONDIKE.name: klondike}


@dataclass(frozen=True)
class Cards:
    """The cards in a frame, before they are taken as any game."""

    named: list[NamedCard]
    ends: Array
    size: Size
    problems: list[Problem]
    is_mirrored: bool = False

    @cached_property
    def plane(self) -> Plane:
        return fit_plane(np.concatenate([named.face.indices for named in self.named]))

    @cached_property
    def spread(self) -> Spread | None:
        return read_spread(self.named, self.plane) if self.named else None

    @cached_property
    def on_table(self) -> list[NamedCard]:
        return [named for named in self.named if not self.spread or named not in self.spread.cards]

    def tables(self, game: str | None) -> Iterator[Layout]:
        """Ways to take them as that game, or with None as any, the likeliest first."""
        for name, geometry in GEOMETRIES.items():
            if self.on_table and game in (None, name):
                found = geometry.read_afresh(
                    self.on_table, self.ends, self.plane, self.size, is_asked_for=bool(game)
                )
                if first := next(found, None):
                    yield first
                    yield from found
                    return


@dataclass(frozen=True)
class Sight:
    cards: list[NamedCard]
    table: Layout | None
    spread: Spread | None
    doubts: list[Problem]
    problems: list[Problem]
    is_mirrored: bool = False  # so every pixel in here is one of the frame flipped
    size: Size = (0, 0)

    def in_frame(self, pixels: Array) -> Array:
        return pixels * (-1, 1) + (self.size[0] - 1, 0) if self.is_mirrored else pixels

    def extent(self) -> Array:
        """Two corners of the part of the frame that the game takes up, as shares of its size."""
        if not self.table or not self.cards:
            return WHOLE_FRAME
        spots = np.array([*self.table.places.values(), *(n.face.middle for n in self.cards)])
        spots = self.in_frame(spots)
        margin = max(named.face.indices["length"][0] for named in self.cards) * 0.7
        corners: Array = np.array([spots.min(axis=0) - margin, spots.max(axis=0) + margin])
        return corners / self.size

    def pointing(self, move: str) -> tuple[list[Array], tuple[Array, Array] | None]:
        """The cards to ring for a move, or else the two ends of its arrow."""
        if not self.table:
            return [], None
        places, faces = self.table.places, {str(one.card): one.face for one in self.cards}
        if move in tuple(Turn):
            ends = places[STOCK], places[WASTE]
            return [], ends if move == Turn.DRAW else (ends[1], ends[0])
        card, is_shift, target = move.partition(">")
        if not is_shift:
            return [faces[name].middle for name in move.split("+") if name in faces], None
        if not (face := faces.get(card)):
            return [], None
        end = places[target] if target in places else places[target + card[-1]]
        return [], (face.middle if face.shows_both_ends else face.showing, end)


def cards_in(frame: Array, detections: Detections, misread: Mapping[Card, Card]) -> Cards:
    """`misread` is what the player has said of earlier frames."""
    faces = [face for face in join_faces(detections) if face.real > LEAST_REAL]
    size = frame.shape[1], frame.shape[0]
    # The namer goes by colour first, and would call every card of a grey picture black.
    if faces and is_grey(frame):
        return Cards([], detections.ends[:0], size, [Problem(Trouble.NO_COLOUR)])
    legible = [f for f in faces if not f.joker and f.real * f.chances.max() > LEAST_CONFIDENCE]
    jokers = [Problem(Trouble.JOKER)] * any(face.joker for face in faces)
    named = name_faces(legible)
    if misread:
        named = name_faces(mistrusted(named, misread))
    upright = frame[:, ::-1] if detections.is_mirrored else frame
    ends = without_grain(upright, detections.ends)
    problems = jokers + second_deck(upright, named, ends)
    return Cards(named, ends, size, problems, detections.is_mirrored)


def understand(
    frame: Array, detections: Detections, game: str | None, corrections: Mapping[Card, Card]
) -> Sight:
    """`corrections` go from a card as it was read to what the player says that it is."""
    cards = cards_in(frame, detections, {})
    sight = sight_of(frame, cards, next(cards.tables(game), None))
    if corrections:
        cards = replace(cards, named=name_faces(corrected(sight.cards, corrections)))
        sight = sight_of(frame, cards, next(cards.tables(game), None))
    return sight


def sight_of(frame: Array, cards: Cards, table: Layout | None) -> Sight:
    spread = cards.spread
    parts = [part for part in (table, spread) if part]
    named = (table.cards if table else cards.on_table) + (spread.cards if spread else [])
    doubts = [doubt for part in parts for doubt in part.doubts]
    doubts += [
        Problem(Trouble.WHICH_CARD, (n.card, *n.others)) for n in named if n.confidence < SURE
    ]
    problems = [problem for part in parts for problem in part.problems] + cards.problems
    if Problem(Trouble.NO_COLOUR) in problems:
        return Sight([], None, None, [], problems)
    if not parts:
        problems.insert(0, Problem(Trouble.NO_TABLE if named else Trouble.NO_CARDS))
    elif not table and cards.on_table:
        problems.append(Problem(Trouble.STRAY_CARD, tuple(one.card for one in cards.on_table)))
    # A picture that was read without trouble is good enough, however it measures.
    if doubts or not parts:
        indices = np.concatenate([cards.ends[:0], *(one.face.indices for one in named)])
        is_steep = bool(named) and cards.plane.tilt > STEEPEST
        problems = (
            picture_problems(frame, indices) + [Problem(Trouble.TOO_STEEP)] * is_steep + problems
        )
    return Sight(named, table, spread, doubts, problems, cards.is_mirrored, cards.size)
