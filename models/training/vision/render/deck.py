"""An invented deck: one style of index, pip, court and back, drawn card by card."""

from typing import NamedTuple

import cv2
import numpy as np

from training.vision.render.assets import Assets
from training.vision.render.jokers import joker_corner
from training.vision.render.lettering import (
    INVENTED,
    Font,
    decorated,
    rank_masks,
    stacked_ten,
    word,
)
from training.vision.render.paint import (
    Array,
    Colour,
    Rng,
    colour,
    filled,
    inked,
    pick,
    resized,
    stamp,
)
from training.vision.render.patterns import (
    card_back,
    court_figure,
    drawn_back,
    english_court,
    ornament,
    portrait_court,
    poster,
)
from training.vision.render.pips import any_pips, restyled, shaded, slender_pips, strange_pip
from training.vision.render.styles import FaceDesign, Middle, Style

# Faces 0 to 51 are the engine's card numbers.
JOKER, BACK = 52, 53
# The darkest and the lightest of each ink, as blue, green and red.
OTHER_INKS = {
    "blue": ((130, 40, 0), (235, 140, 60)),
    "green": ((10, 105, 0), (100, 185, 70)),
    "yellow": ((0, 125, 215), (55, 195, 250)),
}

_CORNERS = [(x, y) for x in (-1, 1) for y in (-1.0, 1.0)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = _CORNERS + [(x, y / 3) for x, y in _CORNERS]
PIP_PLACES: dict[int, list[tuple[int, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -0.67), (0, 0.67)],
}


class IndexPlace(NamedTuple):
    x: float
    y: float
    upright: int  # 1, or -1 at the card's other end
    side: int  # 1 in its own left corner, -1 in its right
    glyph: float


class Deck:
    """All lengths are pixels of a card that is `width` wide."""

    is_one_headed = False

    def __init__(self, rng: Rng, assets: Assets, width: int, style: Style) -> None:
        self.rng, self.assets, self.style = rng, assets, style
        self._details = rng.spawn(1)[0]  # so that a seed keeps its proportions in every style
        self.width, self.height = width, round(width * rng.uniform(1.36, 1.62))
        self.paper = colour(rng.uniform(228, 250) - rng.uniform(0, 1, 3) * (14, 6, 4))
        self.black = colour(rng.uniform(8, 75) + rng.normal(0, 4, 3))
        red = rng.uniform((15, 10, 150), (75, 70, 240))
        if rng.random() < 0.25:  # as cheap cameras see it: orange, magenta or washed out
            red += pick(rng, [(0, 55, 20), (75, 0, 0), (90, 70, 20)]) * rng.uniform(0.5, 1.3, 3)
        self.red = colour(red)
        self.font = self._any_font()
        self.jumbo = rng.random() < 0.1 or style.is_for_screens
        # Continental: a thin frame runs outside the index, and a court's big pip stands beside it.
        self.continental = not self.jumbo and rng.random() < 0.35
        self.four_indices = rng.random() < (0.2 if self.jumbo else 0.5)
        self.four_indices &= not style.is_for_screens
        self.has_portraits = rng.random() < (0.85 if self.continental else 0.2)
        if style.design is FaceDesign.GERMAN:
            self.jumbo, self.four_indices = False, True
            self.continental, self.has_portraits = rng.random() < 0.4, rng.random() < 0.85
        self._design_inks()
        self._design_index(style.letters)
        self._design_pips()
        if style.design is FaceDesign.GERMAN:
            self._crowd_the_corners()
        self._design_panel()
        back = drawn_back if style.has_drawn_back else card_back
        self._drawn = {BACK: back(rng, assets, width, self.height, self.paper)}

    def _any_font(self) -> Font:
        families, needed = self.assets.font_families, set("".join(self.style.letters)) - {INVENTED}
        if self.style.is_decorative and self._details.random() < 0.6:
            families = self.assets.decorative_families or families
        able = [fonts for fonts in families if needed <= fonts[0].keys()]
        fonts = pick(
            self.rng, able or [f for f in self.assets.font_families if needed <= set(f[0])]
        )
        return pick(self.rng, [font for font in fonts if needed <= set(font)])

    def _design_inks(self) -> None:
        rng = self._details
        if self.style.is_in_a_program and rng.random() < 0.6:
            self.paper, self.black = (255.0, 255.0, 255.0), (0.0, 0.0, 0.0)
            self.red = colour(rng.uniform((0, 0, 190), (25, 25, 290)))
            if rng.random() < 0.25:
                self.black = colour(rng.uniform(0.4, 1) * rng.uniform(30, (110, 80, 55)))
        if self.style.is_dark:
            self.paper, self.black = self.black, self.paper
        elif self.assets.courts and rng.random() < 0.08:  # cream, or yellowed with age
            self.paper = colour(self.paper - rng.uniform(0.3, 1) * np.array([65, 28, 12]))
        inks = {name: colour(rng.uniform(*ends)) for name, ends in OTHER_INKS.items()}
        self.inks: list[Colour] = [
            (inks | {"black": self.black, "red": self.red})[name] for name in self.style.inks
        ]
        # The figures' blue is black in some decks, and everything is paler in others.
        self.palette = np.eye(3) * rng.uniform(0.7, 1.1) + rng.normal(0, 0.08, (3, 3))
        self.palette[0, 2] += rng.uniform(0, 1) * rng.integers(2)

    def _design_index(self, letters: tuple[str, ...]) -> None:
        rng, width = self.rng, self.width
        self.glyph = width * (rng.uniform(0.2, 0.3) if self.jumbo else rng.uniform(0.1, 0.2))
        if self.continental:
            self.glyph = width * rng.uniform(0.095, 0.15)
        masks = rank_masks(rng, self.font, letters, 0.1 if self.style.is_decorative else 0.35)
        if self.style.is_decorative and self._details.random() < 0.5:
            masks = decorated(self._details, masks)
        if self.style.has_stacked_ten:
            masks[9] = stacked_ten(rng, self.font, len(masks[7]))
        scale = self.glyph / masks[7].shape[0]
        widest = width * (0.25 if self.jumbo else rng.uniform(0.13, 0.18))
        self.ranks = [
            resized(m, min(m.shape[1] * scale, widest), m.shape[0] * scale) for m in masks
        ]
        half = max(self.ranks[7].shape[1], 0.8 * self.ranks[9].shape[1]) / 2
        self.index_x = half + width * rng.uniform(0.022, 0.065)
        self.index_y = self.glyph / 2 + width * rng.uniform(0.035, 0.1)
        self.outer_frame = round(width * rng.uniform(0.03, 0.06))
        if self.continental:
            self.index_x = half + self.outer_frame + width * rng.uniform(0.012, 0.045)
            self.index_y = self.glyph / 2 + self.outer_frame + width * rng.uniform(0.02, 0.07)
        if self.style.is_in_a_program and not self.continental and rng.random() < 0.4:
            self.index_x = half + width * rng.uniform(0.02, 0.045)
            self.index_y = self.glyph / 2 + width * rng.uniform(0.02, 0.045)
        self.index_end = self.index_x + half

    def _design_pips(self) -> None:
        rng, width = self.rng, self.width
        self.shapes = any_pips(rng, self.assets)
        # A small sign is often cut anew, plainer and squatter than the large one.
        small_shapes = any_pips(rng, self.assets) if rng.random() < 0.5 else self.shapes
        if self.assets.courts and (manner := self._details.random()) < 0.35:
            is_slender = manner < 0.13
            details = self._details
            self.shapes = slender_pips(details) if is_slender else restyled(details, self.shapes)
            small_shapes = pick(self._details, [small_shapes, self.shapes])
        if self.style.has_strange_suits:
            self.shapes = small_shapes = [strange_pip(rng, self.assets) for _ in range(4)]
        slim = rng.uniform(0.74, 1.02) * rng.uniform((1, 0.8, 0.95, 0.9), (1.1, 0.95, 1.05, 1.05))
        squat = slim * pick(rng, [1, rng.uniform(0.95, 1.3)])
        small = min(self.glyph * rng.uniform(0.5, 0.95), 2 * self.index_x - 0.03 * width)
        large = width * (rng.uniform(0.14, 0.19) if self.jumbo else rng.uniform(0.18, 0.31))
        self.small_pips, self.large_pips = (
            [resized(shape, size * s, size) for shape, s in zip(shapes, widths, strict=True)]
            for size, shapes, widths in ((small, small_shapes, squat), (large, self.shapes, slim))
        )
        if self.style.is_in_a_program and self._details.random() < 0.3:
            self.large_pips = shaded(self._details, self.large_pips)
        step = self.glyph * rng.uniform(0.58, 0.95) + small / 2
        beside = rng.random() < 0.025
        self.small_offset = (step, 0.0) if beside else (0.0, step)
        if self.style.is_for_screens:
            beside = True
            self.small_offset = (pick(rng, [step, width - 2 * self.index_x]), 0.0)
        clear = self.index_end + large * slim[0] / 2 + width * rng.uniform(-0.015, 0.05)
        self.pip_x = min(max(clear, 0.24 * width), 0.39 * width)
        low = self.jumbo or beside
        self.pip_y = width * (rng.uniform(0.36, 0.46) if low else rng.uniform(0.2, 0.36))
        if self.continental and not low:
            self.pip_y = self.index_y + large * rng.uniform(0.05, 0.4)

    def _crowd_the_corners(self) -> None:
        """The large pips touch the index, or stand under the rank in place of a small sign."""
        rng, (height, width) = self.rng, self.large_pips[0].shape
        self.pip_x = min(self.index_end + width * rng.uniform(0.35, 0.6), 0.36 * self.width)
        self.pip_y = max(self.index_y + height * rng.uniform(0, 0.6), 0.65 * height)
        if rng.random() < 0.3:
            size = min(self.glyph * rng.uniform(0.9, 1.4), 2.1 * self.index_x)
            self.small_pips = [resized(shape, 0.85 * size, size) for shape in self.shapes]
            self.small_offset = 0.0, 0.6 * self.glyph + size / 2
            self.pip_x = min(self.index_x + 0.45 * (size + width), 0.38 * self.width)

    def _design_panel(self) -> None:
        rng, width = self.rng, self.width
        inset = min(self.index_end + width * rng.uniform(0, 0.035), 0.3 * width)
        above = self.large_pips[0].shape[0] * rng.uniform(0.55, 0.7)
        self.frame = round(inset), round(max(self.pip_y - above, 0.05 * width))
        self.framed = rng.random() < 0.75 and not self.continental
        self.frame_colour = pick(rng, [self.black, self.black, self.red, (150.0, 90.0, 40.0)])
        self.faintness, self.framed_pips = rng.uniform(0.15, 0.7), rng.random() < 0.15
        self.courts_face = pick(rng, [1, 1, -1])
        self.court_pip_twice = rng.random() < 0.3
        self.blank = filled(width, self.height, self.paper)
        if rng.random() < (0.6 if self.jumbo else 0.1):
            tint = colour(np.array(self.paper) - rng.uniform((25, 5, 0), (110, 35, 10)))
            x, y = self.frame if self.jumbo or rng.random() < 0.3 else (round(0.04 * width),) * 2
            cv2.rectangle(self.blank, (x, y), (width - 1 - x, self.height - 1 - y), tint, -1)

    def index_places(self) -> list[IndexPlace]:
        left = IndexPlace(self.index_x, self.index_y, 1, 1, self.glyph)
        right = left._replace(x=self.width - left.x, side=-1)
        return self._with_other_end([left, right] if self.four_indices else [left])

    def _with_other_end(self, places: list[IndexPlace]) -> list[IndexPlace]:
        width, height = self.width, self.height
        return places + [p._replace(x=width - p.x, y=height - p.y, upright=-1) for p in places]

    def other_back(self) -> Array:
        """The second pack's: the same pattern in another colour."""
        return np.ascontiguousarray(self._drawn[BACK][..., ::-1])

    def face(self, number: int) -> Array:
        if number not in self._drawn:
            self._drawn[number] = self._joker() if number == JOKER else self._card(number)
        return self._drawn[number]

    def _card(self, number: int) -> Array:
        suit, rank = number // 13, number % 13 + 1
        card, ink = self.blank.copy(), np.zeros((self.height, self.width), np.uint8)
        self._print_indices(ink, self.ranks[rank - 1], self.small_pips[suit])
        if rank > 10:
            self._print_court(card, ink, self._figure(suit)[:, :: self.courts_face], suit)
        cv2.max(ink, cv2.flip(ink, -1), ink)
        if rank <= 10 and self.style.middle is not Middle.PIPS:
            self._print_middle(card, ink, rank, suit)
            return inked(card, ink, self.inks[suit])
        if rank == 1:
            self._print_ace(ink, suit)
        if self.continental and rank <= 10 and self.framed_pips:
            self._print_outer_frame(card)
        for across, along in PIP_PLACES.get(rank, []):
            pip = self.large_pips[suit]
            x = self.width / 2 + across * (self.width / 2 - self.pip_x)
            y = self.height / 2 + along * (self.height / 2 - self.pip_y)
            stamp(ink, pip[::-1] if along > 0 else pip, x, y)
        return inked(card, ink, self.inks[suit])

    def _figure(self, suit: int) -> Array:
        rng, assets = self._details, self.assets
        if not assets.courts or rng.random() < 0.05:
            return court_figure(self.rng)
        if self.style.middle is Middle.PICTURE:
            return pick(rng, assets.people + assets.things)
        if self.has_portraits:
            return portrait_court(rng, assets)
        figure = english_court(rng, assets, self.palette)
        if self.style.inks[suit] in OTHER_INKS and rng.random() < 0.5:
            shade = 255 - cv2.cvtColor(figure, cv2.COLOR_BGR2GRAY)
            return inked(np.full_like(figure, 255), cv2.add(shade, shade // 2), self.inks[suit])
        return figure

    def _print_middle(self, card: Array, ink: Array, rank: int, suit: int) -> None:
        width, middle = self.width, self.style.middle
        if middle is Middle.PICTURE and self.assets.things:
            is_poster = self.framed and self._details.random() < 0.7
            picture = poster(self._details, self.assets, 60, 90) if is_poster else None
            thing = pick(self._details, self.assets.things) if picture is None else picture
            self._print_figure(card, thing, *self.frame)
            return
        sign = self.ranks[rank - 1] if middle is Middle.NUMERAL else self.shapes[suit]
        size = width * (0.4 + 0.5 * self.faintness)
        sign = resized(sign, min(size * sign.shape[1] / len(sign), 0.62 * width), size)
        stamp(ink, sign, width / 2, self.height / 2)

    def _print_indices(self, ink: Array, glyph: Array, pip: Array) -> None:
        taller = max(0, len(glyph) - self.glyph)
        lower = taller * 0.8 * self.style.has_stacked_ten
        for x, y, upright, side, _ in self.index_places():
            if upright > 0:
                stamp(ink, glyph, x, y + taller / 3)
                stamp(ink, pip, x + side * self.small_offset[0], y + self.small_offset[1] + lower)

    def _print_figure(self, card: Array, figure: Array, x: int, y: int) -> None:
        area = card[y:-y, x:-x]
        figure = resized(figure, area.shape[1], area.shape[0])
        if self.style.is_dark:
            area[:] = cv2.add(area, cv2.bitwise_not(figure))
        else:
            area[:] = cv2.multiply(area, figure, scale=1 / 255)

    def _print_outer_frame(self, card: Array) -> None:
        edge = self.outer_frame
        far = self.width - 1 - edge, self.height - 1 - edge
        line = colour(self.paper + self.faintness * (np.array(self.frame_colour) - self.paper))
        cv2.rectangle(card, (edge, edge), far, line, 1, cv2.LINE_AA)

    def _print_court(self, card: Array, ink: Array, figure: Array, suit: int) -> None:
        x, y = self.frame
        if self.continental:
            self._print_outer_frame(card)
        if self.framed:
            self._print_figure(card, figure, x, y)
            far = self.width - 1 - x, self.height - 1 - y
            cv2.rectangle(card, (x, y), far, self.frame_colour, max(1, self.width // 130))
        else:
            self._print_figure(card, figure, round(0.8 * x), round(0.6 * y) + 1)
        if not self.assets.courts or self._details.random() < 0.9:
            pip = self.large_pips[suit]
            left, middle = x + 0.58 * pip.shape[1], y + 0.62 * pip.shape[0]
            sides = [left, self.width - left]
            for across in (
                sides
                if self.court_pip_twice
                else [pick(self.rng, [left] * (1 + 4 * self.continental) + sides)]
            ):
                stamp(ink, pip, across, middle)
                half_x, half_y = pip.shape[1] // 2, pip.shape[0] // 2 + 1
                row, column = round(middle), round(across)
                area = np.s_[max(row - half_y, 0) : row + half_y, column - half_x : column + half_x]
                card[area] = card[::-1, ::-1][area] = self.blank[area]

    def _print_ace(self, ink: Array, suit: int) -> None:
        rng, pip = self.rng, self.large_pips[suit]
        ornate = rng.random() < (0.3 if suit == 3 else 0.08)
        if ornate or rng.random() < 0.3:
            size = self.width * rng.uniform(0.35, 0.68)
            pip = resized(self.shapes[suit], size, size * 1.15)
        if ornate:
            pip = np.minimum(pip, 255 - ornament(rng, pip.shape[1], pip.shape[0]))
            maker = word(rng, self.font, 8, self.width * 0.06)
            stamp(ink, maker, self.width / 2, self.height * 0.8)
        stamp(ink, pip, self.width / 2, self.height / 2)

    def _joker(self) -> Array:
        card, ink = self.blank.copy(), np.zeros((self.height, self.width), np.uint8)
        people = self.assets.people
        figure = pick(self.rng, people) if people else court_figure(self.rng)
        self._print_figure(card, figure, *self.frame)
        glyph = min(self.glyph, 0.15 * self.width)
        corner = joker_corner(self.rng, self.assets, self.font, glyph)
        for place in self.index_places():
            if place.upright > 0:
                stamp(ink, corner, place.x, place.y + (len(corner) - glyph) / 2)
        if self.rng.random() < 0.3:
            banner = word(self.rng, self.font, 5, 0.1 * self.width)
            stamp(ink, banner, self.width / 2, 0.12 * self.height)
        ink = ink if self.is_one_headed else np.maximum(ink, ink[::-1, ::-1])
        return inked(card, ink, pick(self.rng, [self.red, self.black, *self.inks]))
