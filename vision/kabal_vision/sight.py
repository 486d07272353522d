"""Everything that one frame shows: the results of all the stages, and what to say about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from kabal_engine.rules.cards import DECK, Card
from kabal_engine.rules.description import Game
from kabal_engine.rules.moves import FOUNDATION, Removal, Turn, parse_move
from kabal_engine.rules.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.cards.assignment import NamedCard, corrected, name_faces
from kabal_vision.cards.cards import cards_in
from kabal_vision.cards.detector import Detections
from kabal_vision.cards.marks import MARK
from kabal_vision.certainty import doubts_of
from kabal_vision.frames.pixels import WHOLE_FRAME
from kabal_vision.frames.quality import picture_problems
from kabal_vision.layouts.candidates import fit_layouts
from kabal_vision.layouts.layout import Layout
from kabal_vision.layouts.side_piles import STOCK, WASTE
from kabal_vision.piles.piles import LaidCards
from kabal_vision.piles.plane import Size
from kabal_vision.piles.spreads import SeenSpread

FEW_CARDS = 6  # so few loose ones do not tell how the table is seen


@dataclass(frozen=True)
class Sight:
    cards: list[NamedCard]
    table: Layout | None
    spread: SeenSpread | None
    doubts: list[Problem]
    problems: list[Problem]
    is_mirrored: bool = False  # so every pixel in here is one of the frame flipped
    size: Size = (0, 0)
    hands: Array = field(default_factory=lambda: np.zeros((0, 2)))  # spots that lie on one

    def in_frame(self, pixels: Array) -> Array:
        return pixels * (-1, 1) + (self.size[0] - 1, 0) if self.is_mirrored else pixels

    @property
    def letters(self) -> dict[int, str]:
        """What this deck prints on its aces and courts. The clearest card of each rank says."""
        letters = {}
        for named in sorted(self.cards, key=lambda named: named.face.chances.max()):
            rank = DECK[int(named.face.chances.argmax())].rank
            if named.face.letter and rank == named.card.rank and not 2 <= rank <= 10:
                letters[rank] = named.face.letter
        return letters

    def extent(self) -> Array:
        """Two corners of the part of the frame that the game takes up, as shares of its size."""
        if not self.table or not self.cards:
            return WHOLE_FRAME
        spots = np.array([*self.table.places.values(), *(n.face.middle for n in self.cards)])
        spots = self.in_frame(spots)
        margin = max(named.face.indices["length"][0] for named in self.cards) * 0.7
        corners: Array = np.array([spots.min(axis=0) - margin, spots.max(axis=0) + margin])
        return corners / self.size

    def waste_extent(self) -> Array:
        """The same for the middle of the waste, or no corners if there is none."""
        if not (self.table and self.cards and WASTE in self.table.ground.game.piles):
            return np.zeros((0, 2))
        reach = self.cards[0].face.indices["width"][0] * np.array([[-0.25], [0.25]])
        corners: Array = (self.in_frame(self.table.places[WASTE]) + reach) / self.size
        return corners

    def hand_spots(self) -> Array:
        """As shares of the frame's size."""
        spots: Array = self.in_frame(self.hands) / self.size
        return spots

    def pointing(self, move: str) -> tuple[list[Array], tuple[Array, Array] | None]:
        """The cards to ring for a move, or else the two ends of its arrow."""
        if not self.table:
            return [], None
        places, parsed = self.table.places, parse_move(move)
        if isinstance(parsed, Turn):
            ends = places[STOCK], places[WASTE if WASTE in self.table.ground.game.piles else "1"]
            return [], ends if parsed is Turn.DRAW else (ends[1], ends[0])
        if isinstance(parsed, Removal):
            return [one.face.middle for one in self.cards if one.card in parsed.cards], None
        cards = self.table.runs[parsed.source - 1] if parsed.source else self.cards
        if not (face := {one.card: one.face for one in cards}.get(parsed.card)):
            return [], None
        end = places[f"{parsed.target}{parsed.card.suit if parsed.target == FOUNDATION else ''}"]
        return [], (face.middle if face.shows_both_ends else face.showing, end)


def understand(
    frame: Array, detections: Detections, games: list[Game], corrections: Mapping[Card, Card]
) -> Sight:
    """`corrections` go from a card as it was read to what the player says that it is."""
    piles = LaidCards(cards_in(frame, detections, {}))
    sight = sight_of(frame, piles, next(fit_layouts(piles, games), None))
    if corrections:
        piles = LaidCards(
            replace(piles.cards, named=name_faces(corrected(sight.cards, corrections)))
        )
        sight = sight_of(frame, piles, next(fit_layouts(piles, games), None))
    return sight


def sight_of(frame: Array, piles: LaidCards, layout: Layout | None) -> Sight:
    cards, spread = piles.cards, piles.spread
    if Problem(Trouble.NO_COLOUR) in cards.problems:
        return Sight([], None, None, [], cards.problems)
    parts = [part for part in (layout, spread) if part]
    named = (layout.cards if layout else piles.on_table) + (spread.cards if spread else [])
    problems = [problem for part in parts for problem in part.problems]
    doubts = doubts_of(piles, layout) if parts else []
    if not parts:
        problems.append(Problem(Trouble.NO_TABLE if named else Trouble.NO_CARDS))
    else:
        has_two_decks = piles.has_neighbour or (layout and layout.ground.game.decks > 1)
        problems += [p for p in cards.problems if p.kind is Trouble.JOKER or not has_two_decks]
    if spread and not layout and piles.on_table:
        problems.append(Problem(Trouble.STRAY_CARD, tuple(one.card for one in piles.on_table)))
    # A picture that was read without trouble is good enough, however it measures.
    if doubts or problems:
        indices = np.concatenate([cards.ends[:0], *(one.face.indices for one in named)], dtype=MARK)
        tilt = piles.plane.tilt(indices["at"]) if len(named) > (0 if layout else FEW_CARDS) else 0
        problems = picture_problems(frame, indices, tilt) + problems
    return Sight(
        named, layout, spread, doubts, problems, cards.is_mirrored, cards.size, cards.hands
    )
