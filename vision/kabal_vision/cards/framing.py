"""Which part of a frame the finder is shown, and how large."""

from dataclasses import dataclass

import numpy as np

from kabal_vision.arrays import Array
from kabal_vision.cards.marks import CLEAR_MARK, distances, usual
from kabal_vision.frames.pixels import Halves

BEST_WIDTH = 78.0  # of a card, in the finder's pixels
MOST_PIXELS = 2_500_000
OFF_SCALE = 1.25  # times too large or too small, at which the finder begins to miss cards
# In card widths: around the marks, and from a face-up card to a back of the same game.
MARGIN, REACH = 1.4, 7.0


@dataclass(frozen=True)
class Framing:
    box: Array  # two corners of the part that has the cards
    card_width: float

    @staticmethod
    def around(halves: Halves, marks: Array, witnesses: Array) -> "Framing":
        """The `witnesses` give the size of a card."""
        width = float(usual(witnesses["width"], witnesses))
        corners = np.array([marks["at"].min(axis=0), marks["at"].max(axis=0)])
        return Framing(halves.widened(corners, MARGIN * width), width)

    @property
    def scale(self) -> float:
        area = float(np.prod(self.box[1] - self.box[0]))
        return min(BEST_WIDTH / self.card_width, float(np.sqrt(MOST_PIXELS / area)))

    def bettered(self, halves: Halves, marks: Array, plain: Array) -> "Framing | None":
        """By the `marks` that it gave, of which the namer could read `plain`. None if it will do.

        At a glance, the pattern of a cloth can pass for cards of another size.
        """
        clear = marks[marks["score"] > CLEAR_MARK]
        away = distances(clear, plain) / plain["width"]
        better = Framing.around(halves, clear[away.min(axis=1) < REACH], plain)
        beyond = np.max((better.box - self.box) * [[-1], [1]]) / better.card_width
        is_off = abs(np.log(better.scale / self.scale)) > np.log(OFF_SCALE)
        return better if is_off or beyond > MARGIN / 2 else None
